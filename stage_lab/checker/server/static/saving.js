// The writer's text on its way out of the page: back into her file, as a new one, or to the clipboard.

import { onTrouble } from "./checking.js";
import { choices } from "./choices.js";
import { button, byId, element, fill, language, words, write } from "./dom.js";
import { withFiles } from "./files.js";
import { editsOf, textAndLines } from "./layout.js";
import { original } from "./originals.js";
import { post, Refusal } from "./server.js";
import { addSheet, current, settings, sheets, view } from "./sheets.js";
import { tell } from "./status.js";

const LINK_LASTS_MS = 60_000;

export function select(...range) {
  const [anchor, head] = range.map((at) => Math.min(at, view.state.doc.length));
  view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
  view.focus();
}

/** Browsers give the clipboard only to pages on this machine or under https. */
export async function copy(text, selectText) {
  try {
    await navigator.clipboard.writeText(text);
    tell(words.copied);
  } catch {
    selectText();
    tell(words.copy_by_hand);
  }
}

export function saveCurrent() {
  const sheet = { ...current };
  withFiles(async () => {
    const body = await withOriginal(sheet);
    if (!body)
      return ask(sheet.file?.canWriteBack ? fill(words.open_again, sheet) : words.save_how, [], asNewFile(sheet));
    const { data, unplaced } = await post("page/save", body, { onTrouble });
    const saveCopy = () => download(sheet, decoded(data));
    if (unplaced.length) ask(words.unplaced, unplaced, { [words.save_without]: saveCopy, ...asNewFile(sheet) });
    else saveCopy();
  });
}

/** The edits go into the file, which is then read again with its navigation and the like. */
export function readWholePage() {
  const { id, state } = current;
  withFiles(async () => {
    const body = await withOriginal(current);
    if (!body) throw new Refusal(fill(words.open_again, current));
    const { unplaced, ...content } = await post("page/whole-page", body, { onTrouble });
    if (unplaced.length) return ask(words.unplaced_in_whole_page, unplaced, {});
    const sheet = sheets.find((each) => each.id === id);
    if (!sheet?.state.doc.eq(state.doc)) throw new Refusal(words.changed_meanwhile);
    addSheet({ ...sheet, ...content, choices: sheet.state.field(choices), file: { ...sheet.file, wholePage: true } });
  });
}

async function withOriginal({ name, file, state }) {
  const data = file?.canWriteBack && (await original(file.digest));
  if (!data) return null;
  const edited = { ...textAndLines(state), edits: editsOf(state), ...state.field(choices) };
  return { language, ...settings(), name, data: await encoded(data), whole_page: file.wholePage, ...edited };
}

function asNewFile(sheet) {
  const { text, lines } = textAndLines(sheet.state);
  const paragraphs = text.split("\n").map((line, index) => (index && lines[index + 1]?.opening ? `\n${line}` : line));
  const asWord = async () => {
    const { data } = await post("page/word", { language, text, lines }, { onTrouble });
    download(sheet, decoded(data), ".docx");
  };
  return {
    [words.save_as_word]: () => withFiles(asWord),
    [words.save_as_text]: () => download(sheet, paragraphs.join("\n"), ".txt"),
  };
}

/** `answers` has what to do for each label. */
function ask(question, edits, answers) {
  const dialog = byId("question");
  const answer = ([label, act]) =>
    button(label, () => {
      dialog.close();
      act();
    });
  write(byId("question-text"), question);
  const item = (edit) => element("li", {}, `${edit.words} `, answer([words.show, () => select(...edit.range)]));
  dialog.querySelector("ul").replaceChildren(...edits.map(item));
  dialog
    .querySelector(".buttons")
    .replaceChildren(...Object.entries({ ...answers, [words.cancel]: () => {} }).map(answer));
  if (!dialog.open) dialog.showModal();
}

function download({ name }, content, newSuffix) {
  const [, stem, suffix = ""] = (name || words.standard_input).match(/^(.+?)(\.[^.]*)?$/s);
  const copyName = (name ? fill(words.copy_name, { stem }) : stem) + (newSuffix ?? suffix);
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: copyName }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LASTS_MS);
  tell(fill(words.saved, { name: copyName }));
}

function encoded(data) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.readAsDataURL(new Blob([data]));
  });
}

function decoded(base64) {
  const bytes = atob(base64);
  return new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
}
