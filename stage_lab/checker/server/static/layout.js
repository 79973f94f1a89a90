// What a file's text loses in a plain editor: its headings, blocks and pages. They follow each edit.

import { fill, words } from "./dom.js";
import { Decoration, EditorView, StateEffect, StateField, invertedEffects } from "./vendor/codemirror.js";

const NONE = { lines: [], places: [] };

function mapped({ lines, places }, changes) {
  const move = (side) => (mark) => ({ ...mark, at: changes.mapPos(mark.at, side) });
  return { lines: lines.map(move(1)), places: places.map(move(-1)) };
}

/** Brings back the marks of the lines `from` one place `to` another. */
export const restoreLayout = StateEffect.define({
  map: (old, changes) => ({
    ...mapped(old, changes),
    from: changes.mapPos(old.from, -1),
    to: changes.mapPos(old.to, 1),
  }),
});

const isWithin = ({ at }, { from, to }) => from <= at && at <= to;

function restored(marks, { value: old }) {
  const merged = (kind) =>
    [...marks[kind].filter((mark) => !isWithin(mark, old)), ...old[kind]].sort((a, b) => a.at - b.at);
  return { lines: merged("lines"), places: merged("places") };
}

/** `lines` says what each line of the file starts, and `places` where a person finds the text. */
export const layout = StateField.define({
  create: () => NONE,
  update(before, { changes, effects, startState, newDoc }) {
    if (changes.empty) return before;
    const kept = before.lines.filter(({ at }) => !isDeleted(startState.doc.lineAt(at), changes));
    const undone = effects.filter((effect) => effect.is(restoreLayout));
    const { lines, places } = undone.reduce(restored, mapped({ ...before, lines: kept }, changes));
    const atStarts = lines.map((line) => ({ ...line, at: newDoc.lineAt(line.at).from }));
    // Of two lines that were joined, the first counts.
    return { lines: atStarts.filter((line, index) => line.at !== atStarts[index - 1]?.at), places };
  },
});

/** Along with one of its line breaks. A line whose words are replaced stays what it was. */
function isDeleted(line, changes) {
  let deleted = false;
  changes.iterChangedRanges((from, to) => (deleted ||= from <= line.from && to >= line.to && to - from > line.length));
  return deleted;
}

const undoableDeleting = invertedEffects.of(({ changes, startState }) => {
  const [{ doc }, { lines, places }, effects] = [startState, startState.field(layout), []];
  changes.iterChangedRanges((from, to) => {
    if (!lines.length || to <= doc.lineAt(from).to) return;
    const joined = { from: doc.lineAt(from).from, to: doc.lineAt(to).to };
    const within = (marks) => marks.filter((mark) => isWithin(mark, joined));
    effects.push(restoreLayout.of({ ...joined, lines: within(lines), places: within(places) }));
  });
  return effects;
});

const looks = EditorView.decorations.compute([layout], (state) => {
  const marks = state.field(layout).lines.map(({ at, opening, heading, bold }) => {
    const names = [opening && "paragraph", heading && "heading", bold && "bold"];
    return Decoration.line({ class: names.filter(Boolean).join(" ") }).range(at);
  });
  return Decoration.set(marks);
});

export const withLayout = (initial = NONE) => [layout.init(() => initial), looks, undoableDeleting];

/** The text as the server takes it, with the marks by line number. */
export function textAndLines(state) {
  const lines = state.field(layout).lines.map(({ at, ...line }) => [state.doc.lineAt(at).number, line]);
  return { text: state.doc.toString().toWellFormed(), lines: Object.fromEntries(lines) };
}

export function placeOf(state, offset) {
  const { page, heading, part } = state.field(layout).places.findLast(({ at }) => at <= offset) ?? {};
  const known = [
    page && fill(words.page, { page }),
    heading && fill(words.under, { heading }),
    part && words[`part_${part}`],
  ].filter(Boolean);
  return known.join(", ") || fill(words.line, { line: state.doc.lineAt(offset).number });
}
