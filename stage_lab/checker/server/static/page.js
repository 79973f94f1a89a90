// The page: it draws the sheet in front, and connects the buttons and keys.

import { checkSoon } from "./checking.js";
import { choices } from "./choices.js";
import { button, byId, draw, fill, words } from "./dom.js";
import { fileJobs, watchForFiles } from "./files.js";
import { checkAgain, findings, unchecked } from "./findings.js";
import { filter, setFilter } from "./issues.js";
import { showLists } from "./lists.js";
import { closePopup, goToNext, popup } from "./popup.js";
import { copy, readWholePage, saveCurrent, select } from "./saving.js";
import * as desk from "./sheets.js";
import { showSignOff } from "./sign-off.js";
import { showProblem, showStatus, tell } from "./status.js";
import { openSearchPanel, redo, redoDepth, undo, undoDepth } from "./vendor/libraries.js";

const PAUSE_MS = 300;
const DOUBLE_CLICK = { ms: 400, pixels: 12 };

const { view, events } = desk;
let inFront;

function showSheet() {
  const { sheets, current } = desk;
  const tab = (sheet) =>
    button(desk.label(sheet), () => desk.switchTo(sheet), { key: sheet.id, "aria-pressed": sheet === current });
  draw("sheets", sheets.map(tab));
  byId("close").hidden = !current.name && !sheets.some((other) => other !== current && !other.name);
  byId("undo").ariaDisabled = String(!undoDepth(current.state));
  byId("redo").ariaDisabled = String(!redoDepth(current.state));
  showStatus(current, fileJobs > 0, readWholePage);
}

function showAll() {
  showSheet();
  showSignOff(view, desk.current.answer);
  showLists(view);
}

function forgetMessages() {
  showProblem("file", "");
  tell("");
}

events.addEventListener("switch", () => {
  if (inFront !== desk.current) {
    inFront = desk.current;
    forgetMessages();
    checkSoon(0);
  }
  showAll();
});
events.addEventListener("update", ({ detail: { state, startState, docChanged } }) => {
  const changed = (field) => state.field(field) !== startState.field(field);
  if (docChanged) forgetMessages();
  if (changed(unchecked) && state.field(unchecked)) checkSoon(docChanged ? PAUSE_MS : 0);
  if ([findings, unchecked, choices, filter, popup].some(changed)) showAll();
});
events.addEventListener("busy", showSheet);

watchForFiles();
byId("next").onclick = () => goToNext(view, 1);
byId("undo").onclick = () => undo(view);
byId("redo").onclick = () => redo(view);
byId("search").onclick = () => openSearchPanel(view);
byId("copy").onclick = () => copy(view.state.doc.toString(), () => select(0, Infinity));
byId("save").onclick = saveCurrent;
byId("filter").onchange = ({ target }) => view.dispatch({ effects: setFilter.of(target.value) });
byId("limit").onchange = () => {
  const effects = checkAgain.of(null);
  for (const sheet of desk.sheets) if (sheet !== desk.current) sheet.state = sheet.state.update({ effects }).state;
  view.dispatch({ effects });
  desk.rememberView();
};
byId("new").onclick = () => {
  desk.newText();
  view.focus();
};
byId("close").onclick = () => {
  if (desk.current.edited && !confirm(fill(words.confirm_close, { name: desk.label(desk.current) }))) return;
  desk.closeSheet(desk.current);
  view.focus();
};
byId("clear").onclick = () => {
  if (!confirm(words.confirm_clear)) return;
  desk.clearSheets();
  view.focus();
};

// The popup would hide the controls that come after it.
const leavePopup = ({ target }) => target.closest(".popup, .cm-content, #next, .show") || closePopup(view);
for (const type of ["focusin", "click"]) document.addEventListener(type, leavePopup, true);

document.addEventListener("keydown", (event) => {
  if (byId("question").open) return;
  if (event.key === "Escape") closePopup(view);
  const isUndo =
    (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !event.target.closest(".cm-search");
  if (event.defaultPrevented || !(isUndo || event.key === "F8")) return;
  event.preventDefault();
  if (isUndo) (event.shiftKey ? redo : undo)(view);
  else goToNext(view, event.shiftKey ? -1 : 1);
});

// The second half of a double click must not hit what the first has brought under the pointer.
let lastClick = {};
function dropSecondClick(event) {
  const { detail, timeStamp, x, y, target, type } = event;
  // Some phones count each tap as a first one.
  const isQuick =
    timeStamp - lastClick.timeStamp < DOUBLE_CLICK.ms &&
    Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_CLICK.pixels;
  const isSecond = (detail > 1 || (detail === 1 && isQuick)) && target !== lastClick.target;
  const isAdvice = Boolean(target.closest(":is(.cards, .popup) button"));
  if (isSecond && (isAdvice || lastClick.isAdvice)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (type === "click") lastClick = detail ? { timeStamp, x, y, target, isAdvice } : {};
}
for (const type of ["mousedown", "click"]) document.addEventListener(type, dropSecondClick, true);

// A phone may close a hidden tab without any other event.
for (const type of ["pagehide", "visibilitychange", "blur"]) addEventListener(type, () => desk.save());
for (const type of ["storage", "pageshow", "visibilitychange"]) addEventListener(type, desk.followOtherTabs);
// The browser asks before it drops a text that it could not keep.
addEventListener("beforeunload", (event) => desk.save() || event.preventDefault());

desk.start();
