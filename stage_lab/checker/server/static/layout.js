// A file's blocks, and the writer's edits to its text. The layout stays that of the file as it was
// opened, and is drawn through the edits. So the editor shows each line where Save will put it.

import { fill, Sign, words } from "./dom.js";
import { tell } from "./status.js";
import {
  ChangeDesc,
  Decoration,
  EditorState,
  EditorView,
  invertedEffects,
  MapMode,
  StateEffect,
  StateField,
} from "./vendor/libraries.js";

const BLOCK = 2; // As Opening.BLOCK in document.py. No sentence runs into one.
const MARGINS = ["note", "header", "footer"];

/**
 * `lines` says what each line starts, `places` where a person finds it, and `things` what is no text.
 * `verbatim` has the stretches that no suggestion may change.
 */
export const layout = StateField.define({ create: () => null, update: (same) => same });

/** Undoing a deletion must not count as typing the same words again. */
export const restoreEdits = StateEffect.define();

/** All edits since the file was opened, as one. */
export const edits = StateField.define({
  create: (state) => state.changes().desc,
  update(before, { changes, effects }) {
    const undone = effects.findLast((effect) => effect.is(restoreEdits));
    if (undone) return ChangeDesc.fromJSON(undone.value);
    return changes.empty ? before : before.composeDesc(changes.desc);
  },
});

const undoable = invertedEffects.of(({ docChanged, startState }) =>
  docChanged ? [restoreEdits.of(startState.field(edits).toJSON())] : [],
);

/** The file's lines that still start one in the editor, by its number. */
function linesOf(state) {
  const found = new Map();
  for (const line of state.field(layout).lines) {
    const at = state.field(edits).mapPos(line.at, -1);
    const { from, number } = state.doc.lineAt(at);
    if (at === from) found.set(number, line);
  }
  return found;
}

/** Only plain paragraphs can be joined. Deleting across other blocks empties them. */
const keepBlocks = EditorState.changeFilter.of(({ changes, startState }) => {
  const { lines, things } = startState.field(layout);
  const touchesThing = (at) => things.some((thing) => thing.at === at || thing.at === at - 1);
  const kept = [];
  let wouldMerge = false;
  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    if (to <= startState.doc.lineAt(from).to) return;
    for (const line of lines) {
      const at = startState.field(edits).mapPos(line.at, -1, MapMode.TrackBefore);
      if (!(from < at && at <= to && (line.opening >= BLOCK || touchesThing(line.at)))) continue;
      kept.push(at - 1, at);
      wouldMerge ||= at < to && newFrom < newTo;
    }
  });
  if (kept.length) queueMicrotask(() => tell(words.blocks_stay));
  return !wouldMerge && kept;
});

/** Notes, headers and footers stand last in the editor, but a line added at the very end closes the body. */
const endInBody = EditorState.transactionFilter.of((transaction) => {
  const { startState, changes, newDoc } = transaction;
  const [{ lines }, made, end] = [startState.field(layout), startState.field(edits), startState.doc.length];
  if (changes.empty || changes.touchesRange(0, end - 1) || !MARGINS.includes(lines.at(-1)?.part)) return transaction;
  const added = newDoc.sliceString(end);
  const endsEmpty = lines.at(-1).at === made.length && !startState.doc.lineAt(end).length;
  const afterBody = lines[lines.findLastIndex(({ part }) => !part || part === "table") + 1];
  if (!afterBody.at || !(endsEmpty || added.startsWith("\n"))) return transaction;
  const [from, insert] = [made.mapPos(afterBody.at, -1) - 1, added.replace(/^\n?/, "\n")];
  return { changes: { from, insert }, selection: { anchor: from + insert.length }, scrollIntoView: true };
});

const looks = EditorView.decorations.compute([edits], (state) => {
  const { lines, things } = state.field(layout);
  const [own, marks] = [linesOf(state), []];
  let above;
  for (let number = 1; lines.length && number <= state.doc.lines; number++) {
    above = own.get(number) ?? { ...above, opening: 0 };
    const { opening, heading, bold, item, part } = above;
    const kinds = [part, heading && "heading", item && "item"].filter(Boolean).map((kind) => words[`kind_${kind}`]);
    const names = [opening && "paragraph", heading && "heading", bold && "bold", item && "item", part && "part"];
    const label = [!opening && "↳", kinds.join(", ") || (opening && "¶")].filter(Boolean).join(" ");
    const attributes = { class: names.filter(Boolean).join(" "), "data-kind": label };
    marks.push(Decoration.line({ attributes }).range(state.doc.line(number).from));
  }
  for (const { at, shown, ends_line } of things) {
    const widget = new Sign(ends_line ? "thing below" : "thing", words[`kind_${shown}`] ?? shown);
    marks.push(Decoration.widget({ widget, side: 1, block: ends_line }).range(state.field(edits).mapPos(at, 1)));
  }
  return Decoration.set(marks, true);
});

const placeAt = (places, offset) => places.findLast(({ at }) => at <= offset) ?? {};

/** `made` are the edits of a draft. Blocks are kept only where the edits go back into a file. */
export function withLayout({ lines = [], places = [], things = [], verbatim = [] } = {}, made, keepsBlocks) {
  const withParts = lines.map((line) => ({ ...line, part: placeAt(places, line.at).part }));
  return [
    layout.init(() => ({ lines: withParts, places, things, verbatim })),
    made ? edits.init(() => ChangeDesc.fromJSON(made)) : edits,
    keepsBlocks ? [keepBlocks, endInBody] : [],
    looks,
    undoable,
  ];
}

/** The text as the server takes it, with the marks by line number. */
export const textAndLines = (state) => ({
  text: state.doc.toString().toWellFormed(),
  lines: Object.fromEntries(linesOf(state)),
  verbatim: state.field(layout).verbatim.map((edges) => edges.map((at) => state.field(edits).mapPos(at))),
});

/** Each with the stretch of the file's text that it replaces. */
export function editsOf(state) {
  const list = [];
  state
    .field(edits)
    .iterChangedRanges((from, to, ...now) => list.push([from, to, state.sliceDoc(...now).toWellFormed()]));
  return list;
}

export function placeOf(state, offset) {
  const { page, heading, part } = placeAt(state.field(layout).places, state.field(edits).invertedDesc.mapPos(offset));
  const known = [
    page && fill(words.page, { page }),
    heading && fill(words.under, { heading }),
    part && words[`part_${part}`],
  ].filter(Boolean);
  return known.join(", ") || fill(words.line, { line: state.doc.lineAt(offset).number });
}
