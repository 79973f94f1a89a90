// The editor's state for one text, and that state as the draft keeps it.

import { choices, setChoices, withChoices } from "./choices.js";
import { config, words } from "./dom.js";
import { findings, unchecked } from "./findings.js";
import { withIssues } from "./issues.js";
import { edits, layout, restoreEdits, withLayout } from "./layout.js";
import { withPopup } from "./popup.js";
import {
  closeSearchPanel,
  EditorState,
  EditorView,
  findNext,
  findPrevious,
  history,
  historyField,
  historyKeymap,
  insertNewline,
  keymap,
  lineNumbers,
  openSearchPanel,
  placeholder,
  search,
  standardKeymap,
} from "./vendor/libraries.js";

const nonce = EditorView.cspNonce.of(config.nonce);
const inSearchToo = { scope: "editor search-panel" };

const shared = [
  findings,
  unchecked,
  withIssues,
  withPopup,
  history(),
  search({ top: true, literal: true }),
  EditorState.phrases.of(config.searchPhrases),
  keymap.of([
    // The standard Enter indents, as for code. Tab is left alone, so that it leaves the editor.
    { key: "Enter", run: insertNewline, shift: insertNewline },
    { key: "Mod-f", run: openSearchPanel, ...inSearchToo },
    { key: "F3", run: findNext, shift: findPrevious, preventDefault: true, ...inSearchToo },
    { key: "Escape", run: closeSearchPanel, ...inSearchToo },
    ...standardKeymap,
    ...historyKeymap,
  ]),
  EditorView.lineWrapping,
  nonce,
  EditorView.contentAttributes.of({
    id: "text",
    lang: "de",
    tabindex: "0",
    spellcheck: "true",
    "aria-label": words.your_text,
    "aria-describedby": "keys",
  }),
  placeholder(words.placeholder),
];

// CodeMirror stores the changes of each undo step, but not its effects.
const UNDOABLE = { choices: setChoices, edits: restoreEdits };
const BRANCHES = ["done", "undone"];

/** It writes its style sheet at once, before it gets a text. */
export const newEditor = (parent) => new EditorView({ parent, extensions: nonce });

export function editorState({ text = "", layout, edits, file, choices, cursor = 0, steps }, onUpdate) {
  const numbers = layout?.places.length ? [] : lineNumbers(); // Lines help nobody in a Word file.
  const extensions = [
    withChoices(choices),
    withLayout(layout, edits, file?.canWriteBack),
    shared,
    numbers,
    EditorView.updateListener.of(onUpdate),
  ];
  const json = { doc: text, selection: { ranges: [{ anchor: cursor, head: cursor }], main: 0 }, steps };
  const state = EditorState.fromJSON(json, { extensions }, steps && { steps: historyField });
  for (const branch of BRANCHES) {
    state.field(historyField)[branch].forEach((step, index) => {
      step.effects = steps[branch][index].effects.flatMap(([name, value]) => UNDOABLE[name]?.of(value) ?? []);
    });
  }
  return state;
}

export function storedState(state) {
  const named = (effect) => [Object.keys(UNDOABLE).find((name) => effect.is(UNDOABLE[name])), effect.value];
  // A step has one effect for each key that was typed, and only the last counts.
  const stored = (step) => ({ ...step.toJSON(), selectionsAfter: [], effects: [...new Map(step.effects.map(named))] });
  return {
    text: state.doc.toString(),
    layout: state.field(layout),
    edits: state.field(edits).toJSON(),
    choices: state.field(choices),
    cursor: state.selection.main.head,
    steps: Object.fromEntries(BRANCHES.map((branch) => [branch, state.field(historyField)[branch].map(stored)])),
  };
}
