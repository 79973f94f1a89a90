// Files on their way into the page. None takes the place of another, or of the writer's edits.

import { choices } from "./choices.js";
import { byId, config, fill, language, words } from "./dom.js";
import { storedState } from "./editor.js";
import { keepOriginal } from "./originals.js";
import { post, Refusal } from "./server.js";
import { addSheet, current, events, followOtherTabs, label, sheets, switchTo } from "./sheets.js";
import { showProblem, tell } from "./status.js";

export let fileJobs = 0;

/** Runs the jobs in turn. One that is refused leaves its message and does not stop the others. */
export async function withFiles(...jobs) {
  const refusals = [];
  showProblem("file", "");
  fileJobs += 1;
  events.dispatchEvent(new Event("busy"));
  for (const job of jobs) await job().catch((error) => refusals.push(error.message));
  fileJobs -= 1;
  showProblem("file", refusals.join("\n"));
  events.dispatchEvent(new Event("busy"));
}

function open(files) {
  let { id, state } = current;
  const opening = (file) => async () => {
    const [sheet, message] = sheetFor(await read(file));
    // A writer who has gone on with her work meanwhile stays where she is.
    const hasWaited = current.id === id && current.state.doc === state.doc;
    if (hasWaited) {
      switchTo(sheet);
      ({ id, state } = current);
    }
    tell(fill(message ?? (hasWaited ? "" : words.opened_late), { name: label(sheet) }));
  };
  withFiles(...files.map(opening));
}

export async function read(file, wholePage = false) {
  const { name } = file;
  if (file.size > config.maxFileBytes) throw new Refusal(`${name}: ${words.too_large}`);
  const data = await file.arrayBuffer().catch(() => {
    throw new Refusal(`${name}: ${words.unreadable}`);
  });
  const query = new URLSearchParams({ name, language, whole_page: wholePage });
  const { digest, can_write_back: canWriteBack, ...content } = await post(`page/read?${query}`, data);
  if (canWriteBack) await keepOriginal(digest, data);
  return { ...content, name, file: { digest, canWriteBack, wholePage } };
}

/** With a message, if it is not simply a new one. */
function sheetFor(read) {
  followOtherTabs();
  const namesakes = sheets.filter(({ name }) => name === read.name);
  const same = namesakes.find(({ file }) => [file?.digest, file?.openedAs].includes(read.file.digest));
  if (same) return [same, words.already_open];
  // Drafts of format 1 hold a file's text without the file.
  const bare = namesakes.find(({ file }) => !file);
  const isUnedited = bare?.state.doc.toString().trimEnd() === read.text.trimEnd();
  if (bare && (isUnedited || confirm(fill(words.confirm_original, read)))) {
    const isPartial = ({ notices }) => notices.some(({ reason }) => reason === "page_furniture");
    const wholePage = isPartial(read) && !isPartial(bare);
    return [addSheet({ ...bare, ...storedState(bare.state), file: { ...read.file, wholePage } }), words.already_open];
  }
  // Terms and rules go along to the next text, and accepted sentences to a file's next version.
  const accepted = namesakes.at(-1)?.state.field(choices).accepted ?? [];
  const sheet = addSheet({ ...read, choices: { ...current.state.field(choices), accepted } });
  return [sheet, namesakes.length ? words.same_name : null];
}

export function watchForFiles() {
  byId("open").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    open([...target.files]);
    target.value = ""; // So that the same file can be chosen again once it is edited.
  };
  for (const type of ["dragover", "dragleave", "drop"]) {
    const handle = (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // The editor would paste the file into the text.
      document.documentElement.classList.toggle("dragging", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    };
    document.addEventListener(type, handle, true);
  }
}
