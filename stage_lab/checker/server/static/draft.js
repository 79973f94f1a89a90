// The draft stays in this browser, and all of its tabs share it.
// Each sheet has a record of its own, so a tab only ever writes what was changed in it.

const PREFIX = "stage-lab-";
const SHEET = `${PREFIX}sheet-`;
const VIEW = `${PREFIX}view`;
const FIRST_FORMAT = `${PREFIX}draft-1`;
// By name, because a browser that forbids storage throws when a store is first touched.
const STORES = ["sessionStorage", "localStorage"];

/** What `work` gives, or null if the browser refuses it. */
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

const read = (store, key) => attempt(() => JSON.parse(window[store].getItem(key)));
const write = (store, key, value) => attempt(() => window[store].setItem(key, JSON.stringify(value)) ?? true);
const keys = (store, prefix) => attempt(() => Object.keys(window[store]).filter((key) => key.startsWith(prefix))) ?? [];

function remove(prefix) {
  for (const store of STORES) for (const key of keys(store, prefix)) window[store].removeItem(key);
}

export const loadRecord = (id) => read("localStorage", SHEET + id);
export const loadRecords = () => keys("localStorage", SHEET).flatMap((key) => read("localStorage", key) ?? []);
export const removeRecord = (id) => remove(SHEET + id);
export const removeDraft = () => remove(PREFIX);

/** Whether it was saved. Where room is short, the text matters more than its undo steps. */
export function saveRecord(record) {
  const versions = [record, { ...record, steps: undefined }];
  return versions.some((version) => write("localStorage", SHEET + record.id, version));
}

/** The sheet in front and the statement limit: this tab's own, or else the latest. */
export const loadView = () => read("sessionStorage", VIEW) ?? read("localStorage", VIEW) ?? {};
export const saveView = (view) => STORES.map((store) => write(store, VIEW, view));

/** Format 1 kept all sheets in one value: once for this tab, and once for the tab that was used last. */
export function loadFirstFormat() {
  return STORES.flatMap((store) => {
    const { sheets = [], current, limit } = read(store, FIRST_FORMAT) ?? {};
    return sheets.map(({ accepted, ...sheet }, index) => ({
      ...sheet,
      choices: { accepted },
      inFront: index === current,
      limit,
    }));
  });
}

export const removeFirstFormat = () => remove(FIRST_FORMAT);
