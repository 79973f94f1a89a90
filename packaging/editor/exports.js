// What the page uses of its libraries. Everything else stays out of the bundle.

export {
  history,
  historyField,
  historyKeymap,
  insertNewline,
  invertedEffects,
  isolateHistory,
  redo,
  redoDepth,
  standardKeymap,
  undo,
  undoDepth,
} from "@codemirror/commands";
export { closeSearchPanel, findNext, findPrevious, openSearchPanel, search } from "@codemirror/search";
export { ChangeDesc, EditorState, MapMode, StateEffect, StateField } from "@codemirror/state";
export {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  showTooltip,
  tooltips,
  WidgetType,
} from "@codemirror/view";
export { html, render } from "htm/preact";
export { clear, createStore, del, get, set } from "idb-keyval";
