// The findings as part of the editor's state, so that they move with the text.

import { choices } from "./choices.js";
import { StateEffect, StateField } from "./vendor/libraries.js";

export const setFindings = StateEffect.define();
export const checkAgain = StateEffect.define();

let keysMade = 0;

/** One for each sentence. Editing a sentence drops its finding until the next answer. */
export const findings = StateField.define({
  create: () => [],
  update(list, { changes, effects }) {
    const answer = effects.find((effect) => effect.is(setFindings));
    if (answer) return answer.value;
    return changes.empty ? list : list.flatMap((finding) => moved(finding, changes));
  },
});

/** The stretch of the text that waits for a check, or null. */
export const unchecked = StateField.define({
  create: ({ doc }) => [0, doc.length],
  update(before, { changes, effects, newDoc, startState, state }) {
    if (effects.some((effect) => effect.is(setFindings))) return null;
    const hasNewTerms = String(state.field(choices).terms) !== String(startState.field(choices).terms);
    if (hasNewTerms || effects.some((effect) => effect.is(checkAgain))) return [0, newDoc.length];
    if (changes.empty) return before;
    let [start, end] = before ? [changes.mapPos(before[0], -1), changes.mapPos(before[1], 1)] : [Infinity, 0];
    changes.iterChangedRanges((_, __, from, to) => ([start, end] = [Math.min(start, from), Math.max(end, to)]));
    return [start, end];
  },
});

/**
 * The `range` to check for a stretch, with two sentences on either side, and how to `merge` the answer.
 * An edit may join or part its neighbours. If it has moved even the outer ones, `merge` gives null.
 */
export function excerpt(state, [from, to]) {
  const list = state.field(findings);
  const before = list.filter(({ end }) => end < from);
  const after = list.filter(({ start }) => start > to);
  const [first, last] = [before.at(-2), after.at(1)];
  const [head, tail] = [before.slice(0, -1), after.slice(1)];
  const stays = (old, found) => !old || (old.start === found?.start && old.end === found.end);
  const merge = (found) => {
    if (!stays(first, found[0]) || !stays(last, found.at(-1))) return null;
    const fresh = found.slice(first ? 1 : 0, last ? -1 : undefined);
    return [...head, ...withKeys(fresh, list.slice(head.length, list.length - tail.length)), ...tail];
  };
  return { range: first || last ? [first?.start ?? 0, last?.end ?? state.doc.length] : null, merge };
}

/** A key outlives a new check as long as the sentence and its issues stay the same. */
function withKeys(fresh, replaced) {
  const keys = new Map(replaced.map(({ content }) => [content, []]));
  for (const { content, key } of replaced) keys.get(content).push(key);
  return fresh.map((finding) => {
    const content = JSON.stringify([finding.wording, finding.issues]);
    return { ...finding, content, key: keys.get(content)?.shift() ?? keysMade++ };
  });
}

function moved(finding, changes) {
  let edited = false;
  changes.iterChangedRanges((from, to) => (edited ||= from < finding.end && to > finding.start));
  if (edited) return [];
  return { ...finding, start: changes.mapPos(finding.start, 1), end: changes.mapPos(finding.end, -1) };
}
