// Each typed text and each opened file is a sheet of its own, with one editor for all.

import { choices } from "./choices.js";
import { byId, config, words } from "./dom.js";
import * as draft from "./draft.js";
import { editorState, newEditor, storedState } from "./editor.js";
import { removeOriginal, removeOriginals } from "./originals.js";
import { showProblem, tell } from "./status.js";

const SAVE_AFTER_MS = 300;

export const view = newEditor(byId("editor"));
export let sheets = [];
export let current;
/** "switch" tells that the editor has another state, and "update" brings CodeMirror's update as `detail`. */
export const events = new EventTarget();

let lastTime = 0;
let saveTimer;

/** Ids sort by age. */
function newId() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return `${lastTime}-${Math.random().toFixed(8).slice(2)}`;
}

/** Typed text has no `name`. `revision` is that of the record which the sheet was read from or written to. */
function newSheet({ id = newId(), name = "", notices = [], edited = false, file = null, revision, ...content }) {
  return { id, name, notices, edited, file, revision, state: editorState({ ...content, file }, onUpdate) };
}

function onUpdate(update) {
  const { state, startState, docChanged } = update;
  current.state = state;
  if (docChanged || state.field(choices) !== startState.field(choices)) {
    Object.assign(current, { edited: true, isUnsaved: true });
    saveTimer ??= setTimeout(save, SAVE_AFTER_MS);
  }
  events.dispatchEvent(new CustomEvent("update", { detail: update }));
}

/** Sheets of the same name are numbered. */
export function label(sheet) {
  const number = sheets.filter(({ name }) => name === sheet.name).indexOf(sheet) + 1;
  return (sheet.name || words.your_text) + (number > 1 ? ` (${number})` : "");
}

export const settings = () => ({ max_statements: Number(byId("limit").value) });

export function rememberView() {
  const limit = Number(byId("limit").value) === config.maxStatements ? undefined : byId("limit").value;
  draft.saveView({ current: current.id, limit });
}

function show(sheet) {
  if (sheet.state !== view.state) view.setState(sheet.state);
  current = sheet;
  events.dispatchEvent(new Event("switch"));
}

export function switchTo(sheet) {
  show(sheet);
  rememberView();
}

/** With the `id` and `revision` of an open sheet, it takes that one's place. */
export function addSheet(content) {
  const sheet = { ...newSheet(content), isUnsaved: true };
  arrange([...sheets.filter(({ id }) => id !== sheet.id), sheet]);
  save();
  return sheet;
}

/** There is always a sheet to type in, but a blank one makes way for one with text. */
function arrange(list, wanted = current?.id) {
  const isBlank = ({ name, revision, isUnsaved }) => !name && !revision && !isUnsaved;
  const typed = list.filter(({ name }) => !name);
  sheets = typed.every(isBlank) ? list : list.filter((sheet) => !isBlank(sheet));
  if (!typed.length) sheets.push(newSheet({}));
  sheets.sort((a, b) => Boolean(a.name) - Boolean(b.name) || a.id.localeCompare(b.id));
  show(sheets.find(({ id }) => id === wanted) ?? sheets[0]);
}

/** Whether all is saved. What this tab shows is kept, even if another has changed or closed it. */
export function save() {
  clearTimeout(saveTimer);
  saveTimer = undefined;
  const isShown = current.revision && (current.name || current.state.doc.length);
  const text = isShown && draft.loadRecord(current.id)?.text;
  if (isShown && !text?.includes(current.state.doc.toString())) current.isUnsaved = true;
  let hasForked = false;
  for (const sheet of sheets.filter(({ isUnsaved }) => isUnsaved)) {
    const stored = draft.loadRecord(sheet.id);
    if (stored && stored.revision !== sheet.revision) [sheet.id, hasForked] = [newId(), true];
    const { id, name, notices, edited, file, state } = sheet;
    const record = { id, name, notices, edited, file, revision: newId(), ...storedState(state) };
    if (draft.saveRecord(record)) Object.assign(sheet, { revision: record.revision, isUnsaved: false });
  }
  if (hasForked) {
    readRecords();
    rememberView();
    tell(words.both_kept);
  }
  const isSaved = !sheets.some(({ isUnsaved }) => isUnsaved);
  showProblem("draft", isSaved ? "" : words.not_saved);
  return isSaved;
}

export function followOtherTabs() {
  if (draft.loadRecord(current.id)) save();
  readRecords();
}

/** A sheet that is open here stays, even if another tab has closed it. */
function readRecords(wanted) {
  const open = new Map(sheets.map((sheet) => [sheet.id, sheet]));
  for (const record of draft.loadRecords()) {
    const mine = open.get(record.id);
    if (!mine?.isUnsaved && mine?.revision !== record.revision) open.set(record.id, newSheet(record));
  }
  arrange([...open.values()], wanted);
}

/** It starts with the terms and rules of the text in front. */
export function newText() {
  const blank = sheets.find(({ name, state }) => !name && !state.doc.length);
  switchTo(blank ?? addSheet({ choices: { ...current.state.field(choices), accepted: [] } }));
}

export function closeSheet(sheet) {
  const others = sheets.filter((other) => other !== sheet);
  draft.removeRecord(sheet.id);
  if (sheet.file && !others.some(({ file }) => file?.digest === sheet.file.digest)) removeOriginal(sheet.file.digest);
  arrange(others, others.at(-1)?.id);
  rememberView();
}

export function clearSheets() {
  draft.removeDraft();
  removeOriginals();
  byId("limit").value = config.maxStatements;
  arrange([]);
  save();
}

export function start() {
  const { current: wanted, limit = config.maxStatements } = draft.loadView();
  byId("limit").value = limit;
  if (!byId("limit").value) byId("limit").value = config.maxStatements;
  readRecords(wanted);
  adoptFirstFormat();
}

function adoptFirstFormat() {
  let front;
  for (const old of draft.loadFirstFormat()) {
    if (!old.name && !old.text && !old.choices.accepted.length) continue;
    const isSame = ({ name, state }) => name === old.name && state.doc.toString() === old.text;
    const sheet = sheets.find(isSame) ?? addSheet(old);
    if (old.inFront) front ??= { sheet, limit: old.limit };
  }
  if (save()) draft.removeFirstFormat();
  if (!front) return;
  if (front.limit !== "1") byId("limit").value = front.limit;
  switchTo(front.sheet);
}
