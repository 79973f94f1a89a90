// The writer's text on its way out of the page: back into her file, as a new one, or to the clipboard.

import { choices } from "./choices.js";
import { button, byId, draw, element, fill, html, language, words } from "./dom.js";
import { read, withFiles } from "./files.js";
import { editsOf, textAndLines } from "./layout.js";
import { original } from "./originals.js";
import { post, Refusal } from "./server.js";
import { addSheet, closeSheet, current, settings, sheets, view } from "./sheets.js";
import { tell } from "./status.js";

const LINK_LASTS_MS = 60_000;

// Uint8Array's own methods for this are too new for the browsers in offices.
const fromBase64 = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const toBase64 = (data) =>
  new Promise((resolve) => {
    const onload = ({ target }) => resolve(target.result.split(",")[1] ?? "");
    Object.assign(new FileReader(), { onload }).readAsDataURL(new Blob([data]));
  });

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
    const { data, unplaced } = await writtenBack(sheet);
    const saveCopy = () => download(sheet, data);
    if (!data) ask(sheet.file?.canWriteBack ? fill(words.open_again, sheet) : words.save_how, [], asNewFile(sheet));
    else if (unplaced.length) ask(words.unplaced, unplaced, { [words.save_without]: saveCopy, ...asNewFile(sheet) });
    else saveCopy();
  });
}

/** The copy with the edits takes the file's place, and is read with its navigation and the like. */
export function readWholePage() {
  const { id, name, file, state } = current;
  withFiles(async () => {
    const { data, unplaced } = await writtenBack(current);
    if (!data) throw new Refusal(fill(words.open_again, { name }));
    if (unplaced.length) return ask(words.unplaced_in_whole_page, unplaced, {});
    const whole = await read(new File([data], name), true);
    const sheet = sheets.find((each) => each.id === id);
    if (!sheet?.state.doc.eq(state.doc)) throw new Refusal(words.changed_meanwhile);
    whole.file.openedAs = file.digest;
    addSheet({ ...whole, edited: sheet.edited, choices: sheet.state.field(choices) });
    closeSheet(sheet);
  });
}

/** The copy's `data` and its `unplaced` edits. Neither, where there is no file to take them. */
async function writtenBack({ name, file, state }) {
  const opened = file?.canWriteBack && (await original(file.digest));
  if (!opened) return {};
  const asOpened = { name, data: await toBase64(opened), whole_page: file.wholePage };
  const edited = { ...textAndLines(state), edits: editsOf(state), ...state.field(choices) };
  const { data, unplaced } = await post("page/save", { language, ...settings(), ...asOpened, ...edited });
  return { data: fromBase64(data), unplaced };
}

function asNewFile(sheet) {
  const { text, lines } = textAndLines(sheet.state);
  const paragraphs = text.split("\n").map((line, index) => (index && lines[index + 1]?.opening ? `\n${line}` : line));
  const asWord = async () => {
    const { data } = await post("page/word", { language, text, lines });
    download(sheet, fromBase64(data), ".docx");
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
  const item = (edit) => html`<li>${edit.words} ${answer([words.show, () => select(...edit.range)])}</li>`;
  const content = html`<p id="question-text">${question}</p>
    <ul>${edits.map(item)}</ul>
    <div class="buttons">${Object.entries({ ...answers, [words.cancel]: () => {} }).map(answer)}</div>`;
  draw("question", content);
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
