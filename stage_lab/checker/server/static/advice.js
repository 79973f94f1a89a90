// One issue's message and fix, and what the writer can do about it.

import { choose, ownUndoStep } from "./choices.js";
import { button, fill, html, words } from "./dom.js";
import { repeatsOf, rules } from "./issues.js";

export const levelName = (level) => words[`level_${level}`];

export const title = ({ level, rule }) =>
  html`<span class="badge ${level}">${levelName(level)}</span> <b>${rules.get(rule).name}</b>`;

const labelled = (label, text) => html`<b>${label}</b><p lang="de">${text}</p>`;

/** Where there is no fix, the rule's worked example. */
export function messageAndHelp({ rule, message, fix, sure, replacement }) {
  const [before, after] = rules.get(rule).pattern;
  const example = html`<div class="example">${labelled(words.example, before)}${labelled(words.better, after)}</div>`;
  const rewrite = html`<div class="rewrite">${labelled(sure ? words.sure_fix : words.suggestion, fix)}</div>
    ${replacement === null && html`<p class="quiet">${words.by_hand}</p>`}`;
  return html`<p class="reason">${message}</p>${fix === null ? example : rewrite}`;
}

/** `further` counts the other places of a repeated word. `afterChoosing` finds the focus a new home. */
export function actions(view, issue, further, afterChoosing, show) {
  const { rule, term, finding, replacement } = issue;
  const action = (label, act, looks) => button(label, act, { class: looks, "aria-description": finding.wording });
  const choosing = (kind, value) => () => {
    choose(view, kind, value);
    afterChoosing();
  };
  const everywhere = fill(words.apply_everywhere, { count: further + 1 });
  const accept = finding.issues.length > 1 ? words.accept_whole : words.accept;
  return html`<div class="buttons">
    ${replacement !== null && action(words.apply, () => apply(view, [issue]), "primary")}
    ${replacement !== null && further > 0 && action(everywhere, () => apply(view, repeatsOf(view.state, issue)))}
    ${term && action(words.keep_term, choosing("terms", term))}
    ${action(accept, choosing("accepted", finding.wording), term && "aside")}
    ${show && action(words.show, show, "aside show")}
    ${action(words.switch_off, choosing("ignore", rule), "aside")}
  </div>`;
}

function apply(view, issues) {
  const changes = [];
  for (const { replaces, replacement } of issues.filter(({ replacement }) => replacement !== null)) {
    const [from, to] = replaces;
    if (changes.every((other) => to <= other.from || other.to <= from)) changes.push({ from, to, insert: replacement });
  }
  const selection = { anchor: view.state.changes(changes).mapPos(changes[0].to, 1) };
  view.dispatch({ changes, selection, annotations: ownUndoStep, scrollIntoView: true });
  view.focus();
}
