// One issue's message and fix, and what the writer can do about it.

import { choose, ownUndoStep } from "./choices.js";
import { button, element, fill, words } from "./dom.js";
import { issueByKey, repeatsOf, rules } from "./issues.js";

export const levelName = (level) => words[`level_${level}`];

export function title({ level, rule }) {
  return [
    element("span", { className: `badge ${level}` }, levelName(level)),
    " ",
    element("b", {}, rules.get(rule).name),
  ];
}

function labelled(label, text) {
  return [element("b", {}, label), element("p", { lang: "de" }, text)];
}

/** Where there is no fix, the rule's worked example. */
export function messageAndHelp({ rule, message, fix, sure, replacement }) {
  const reason = element("p", { className: "reason" }, message);
  if (fix === null) {
    const [before, after] = rules.get(rule).pattern;
    const example = [...labelled(words.example, before), ...labelled(words.better, after)];
    return [reason, element("div", { className: "example" }, ...example)];
  }
  const byHand = replacement === null && element("p", { className: "quiet" }, words.by_hand);
  const grade = sure ? words.sure_fix : words.suggestion;
  return [reason, element("div", { className: "rewrite" }, ...labelled(grade, fix)), byHand];
}

/** `further` counts the other places of a repeated word. `afterChoosing` finds the focus a new home. */
export function actions(view, issue, further, afterChoosing) {
  const { key, rule, term, finding, replacement } = issue;
  const choosing = (kind, value) => () => {
    choose(view, kind, value);
    afterChoosing();
  };
  const everywhere = fill(words.apply_everywhere, { count: further + 1 });
  const accept = finding.issues.length > 1 ? words.accept_whole : words.accept;
  return [
    replacement !== null && button(words.apply, () => apply(view, [issueByKey(view.state, key)]), "primary"),
    replacement !== null && further && button(everywhere, () => apply(view, repeatsOf(view.state, issue))),
    term && button(words.keep_term, choosing("terms", term)),
    button(accept, choosing("accepted", finding.wording), term ? "aside" : ""),
    button(words.switch_off, choosing("ignore", rule), "aside"),
  ].filter(Boolean);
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
