// The issues that are still open, which of them the writer sees, and their marks.

import { choices } from "./choices.js";
import { config, Sign } from "./dom.js";
import { findings } from "./findings.js";
import { Decoration, EditorView, StateEffect, StateField } from "./vendor/libraries.js";

export const rules = new Map(config.rules.map((rule) => [rule.id, rule]));
export const setFilter = StateEffect.define();

export const leads = (issue) => config.leadingLevels.includes(issue.level);

export const isAccepted = (state, finding) =>
  finding.accepted || state.field(choices).accepted.includes(finding.wording);

/** Each with its places in the whole text. */
export const openIssues = StateField.define({
  create: () => [],
  update(before, { startState, state }) {
    if ([findings, choices].every((field) => state.field(field) === startState.field(field))) return before;
    const { ignore, terms } = state.field(choices);
    const open = state.field(findings).filter((finding) => finding.issues.length && !isAccepted(state, finding));
    return open.flatMap(placedIssues).filter(({ rule, term }) => !ignore.includes(rule) && !terms.includes(term));
  },
});

function placedIssues(finding) {
  const placed = (range) => range.map((edge) => finding.start + edge);
  return finding.issues.map((issue, index) => {
    const ranges = issue.ranges.map(placed);
    const places = { ranges, start: ranges[0][0], end: ranges.at(-1)[1], replaces: placed(issue.replaces) };
    return { ...issue, ...places, finding, key: `${finding.key}.${index}` };
  });
}

export const WITH_MINOR = "*";

/** The id of the one rule to show, WITH_MINOR, or "". A rule's filter ends with its last issue. */
export const filter = StateField.define({
  create: () => "",
  update(before, { effects, state }) {
    const wanted = effects.find((effect) => effect.is(setFilter))?.value ?? before;
    return state.field(openIssues).some(({ rule }) => [rule, WITH_MINOR].includes(wanted)) ? wanted : "";
  },
});

/** A rule's filter shows all of its issues, however minor. */
export function shownIssues(state) {
  const wanted = state.field(filter);
  return state.field(openIssues).filter(wanted ? ({ rule }) => [rule, WITH_MINOR].includes(wanted) : leads);
}

/** The places of a repeated word, this one included. */
export function repeatsOf(state, { repeats, key }) {
  return state.field(openIssues).filter((other) => (repeats ? other.repeats === repeats : other.key === key));
}

/** A repeated word once, at its first place, with the number of its `further` ones. */
export function folded(issues) {
  const first = new Map();
  for (const issue of issues) {
    const key = issue.repeats ?? issue.key;
    if (first.has(key)) first.get(key).further += 1;
    else first.set(key, { ...issue, further: 0 });
  }
  return [...first.values()];
}

/** In a list for each sentence, the weightiest first. */
export function bySentence(issues) {
  const lists = new Map(issues.map(({ finding }) => [finding, []]));
  for (const issue of issues) lists.get(issue.finding).push(issue);
  return [...lists.values()];
}

const marks = EditorView.decorations.compute([openIssues, filter], (state) => {
  const found = [];
  for (const issues of bySentence(shownIssues(state))) {
    const whole = issues.find(({ in_margin }) => in_margin);
    const widget = whole && new Sign(`margin ${whole.level}`, rules.get(whole.rule).name);
    if (widget) found.push(Decoration.widget({ widget, side: 1 }).range(whole.finding.start));
    const taken = new Set();
    for (const { level, ranges } of issues.filter(({ in_margin }) => !in_margin)) {
      for (const range of ranges.filter(([start]) => !taken.has(start))) {
        taken.add(range[0]);
        found.push(Decoration.mark({ class: `underline ${level}` }).range(...range));
      }
    }
  }
  return Decoration.set(found, true);
});

export const withIssues = [openIssues, filter, marks];
