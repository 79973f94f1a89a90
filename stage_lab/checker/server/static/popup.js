// The advice at a place in the text, and the way from one issue to the next.

import { actions, levelName, messageAndHelp, title } from "./advice.js";
import { button, byId, element, html, words } from "./dom.js";
import { openIssues, repeatsOf, shownIssues } from "./issues.js";
import { Decoration, EditorView, keymap, StateEffect, StateField, showTooltip, tooltips } from "./vendor/libraries.js";

// As in page.css, which then docks the popup at the foot of the window.
const smallScreen = matchMedia("(max-width: 56rem), (max-height: 36rem)");
const touchScreen = matchMedia("(pointer: coarse)");

const setPopup = StateEffect.define();

export const popup = StateField.define({
  create: () => null,
  update(shown, { effects, docChanged, state, newSelection }) {
    const wanted = effects.find((effect) => effect.is(setPopup));
    if (wanted) return wanted.value;
    const issue = shown && !docChanged && state.field(openIssues).find(({ key }) => key === shown.key);
    const { head } = newSelection.main;
    return issue && issue.start <= head && head <= issue.end ? shown : null;
  },
  provide: (field) => showTooltip.from(field),
});

/** `cursor` is where the page itself has put it, if it has. */
function popupAt(issue, cursor) {
  const create = (view) => {
    const further = repeatsOf(view.state, issue).length - 1;
    const content = html`<div class="advice">
        <p>${title(issue)}</p>${messageAndHelp(issue)}${actions(view, issue, further, () => view.focus())}
      </div>
      ${button("×", () => closePopup(view), { class: "close", "aria-label": words.close_popup })}`;
    const properties = { className: "popup", role: "group", ariaLabel: levelName(issue.level) };
    return { dom: element("div", properties, content), offset: { x: 0, y: 6 } };
  };
  return setPopup.of({ key: issue.key, ranges: issue.ranges, pos: issue.end, cursor, create });
}

export function closePopup(view) {
  if (!view.state.field(popup)) return;
  if (document.activeElement.closest(".popup") && !touchScreen.matches) view.focus();
  view.dispatch({ effects: setPopup.of(null) });
}

/** Above the docked popup. CodeMirror would leave the window alone where its own scrolling is enough. */
function scrollToTop(view, { start }) {
  scrollBy(0, view.scrollDOM.getBoundingClientRect().top);
  return EditorView.scrollIntoView(start, { y: "start", yMargin: byId("messages").offsetHeight + 8 });
}

/** The words are highlighted and not selected, or the next key would replace them. */
export function goTo(view, issue) {
  const announcement = EditorView.announce.of(`${levelName(issue.level)}: ${issue.finding.wording} ${issue.message}`);
  if (!touchScreen.matches) view.focus(); // A phone's keyboard would hide the advice.
  const scroll = smallScreen.matches ? scrollToTop(view, issue) : EditorView.scrollIntoView(issue.end, { yMargin: 80 });
  view.dispatch({ selection: { anchor: issue.start }, effects: [popupAt(issue, issue.start), announcement, scroll] });
}

/** `direction` is 1 or -1. Both ways wrap around. */
export function goToNext(view, direction) {
  const list = shownIssues(view.state).sort((a, b) => a.start - b.start);
  const { from, to } = view.state.selection.main;
  // Issues overlap, so the cursor alone does not tell which one is shown.
  const shown = list.findIndex(({ key }) => key === view.state.field(popup)?.key);
  const near = direction > 0 ? list.find(({ end }) => end > to) : list.findLast(({ start }) => start < from);
  const next = shown >= 0 ? list.at((shown + direction) % list.length) : (near ?? list.at(Math.min(direction, 0)));
  if (next) goTo(view, next);
}

function click({ target, clientY }, view) {
  const mark = target.closest(".underline, .margin");
  if (!mark || !view.state.selection.main.empty) return;
  const [at, isMargin] = [view.posAtDOM(mark), mark.matches(".margin")];
  const issue = shownIssues(view.state).find(({ in_margin, finding, ranges }) =>
    in_margin ? isMargin && finding.start === at : !isMargin && ranges.some(([start, end]) => start <= at && at < end),
  );
  if (!issue) return;
  const wouldBeCovered = smallScreen.matches && clientY > innerHeight / 3;
  const scroll = wouldBeCovered ? scrollToTop(view, issue) : EditorView.scrollIntoView(issue.end);
  view.dispatch({ effects: [popupAt(issue), scroll] });
}

/** Right after F8, Enter leads to the popup's buttons and leaves the text alone. */
function enter({ state, dom }) {
  if (state.field(popup)?.cursor !== state.selection.main.head) return false;
  dom.querySelector(".popup button").focus();
  return true;
}

/** Clear of the findings beside the editor and of the buttons above it. */
function tooltipSpace(view) {
  const { left, right, top } = view.dom.getBoundingClientRect();
  return { left, right, top: Math.max(top, byId("messages").getBoundingClientRect().bottom), bottom: innerHeight };
}

const highlight = EditorView.decorations.compute([popup], (state) => {
  const mark = Decoration.mark({ class: "here" });
  return Decoration.set(state.field(popup)?.ranges.map((range) => mark.range(...range)) ?? []);
});

export const withPopup = [
  popup,
  highlight,
  tooltips({ tooltipSpace }),
  EditorView.domEventHandlers({ click }),
  keymap.of([{ key: "Enter", run: enter }]),
];
