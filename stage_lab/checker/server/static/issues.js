// The issues that are still open, which of them the writer sees, and their underlines.

import { choices } from "./choices.js";
import { config } from "./dom.js";
import { findings } from "./findings.js";
import { Decoration, EditorView, StateEffect, StateField } from "./vendor/codemirror.js";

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

/** The id of the one rule to show, or "". */
export const filter = StateField.define({
  create: () => "",
  update(before, { effects, state }) {
    const rule = effects.find((effect) => effect.is(setFilter))?.value ?? before;
    return state.field(choices).ignore.includes(rule) ? "" : rule;
  },
});

/** A filter shows all of its rule's issues, however minor, and no others. */
export function shownIssues(state) {
  const [open, rule] = [state.field(openIssues), state.field(filter)];
  if (rule) return { leading: open.filter((issue) => issue.rule === rule), minor: [] };
  return { leading: open.filter(leads), minor: open.filter((issue) => !leads(issue)) };
}

export const issueByKey = (state, key) => state.field(openIssues).find((issue) => issue.key === key);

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

const underlines = EditorView.decorations.compute([openIssues, filter], (state) => {
  const marks = Object.entries(shownIssues(state)).flatMap(([weight, issues]) =>
    issues.flatMap(({ level, ranges }) => {
      const mark = Decoration.mark({ class: `underline ${level} ${weight}` });
      return ranges.map((range) => mark.range(...range));
    }),
  );
  return Decoration.set(marks, true);
});

export const withIssues = [openIssues, filter, underlines];
