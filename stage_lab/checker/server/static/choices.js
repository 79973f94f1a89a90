// What the writer has decided about a text. It is part of the editor's state, so undo covers it.

import { invertedEffects, isolateHistory, StateEffect, StateField } from "./vendor/libraries.js";

const NONE = { ignore: [], terms: [], accepted: [] };

export const ownUndoStep = isolateHistory.of("full");
export const setChoices = StateEffect.define();

/** Sentences, words and rule ids, each under its key in stage-lab.toml. */
export const choices = StateField.define({
  create: () => NONE,
  update: (before, { effects }) => effects.findLast((effect) => effect.is(setChoices))?.value ?? before,
});

export function choose(view, key, value, isChosen = true) {
  const before = view.state.field(choices);
  const others = before[key].filter((other) => other !== value);
  const after = { ...before, [key]: isChosen ? [...others, value] : others };
  view.dispatch({ effects: setChoices.of(after), annotations: ownUndoStep });
}

export function asToml(state) {
  const lists = Object.entries(state.field(choices)).filter(([, values]) => values.length);
  const lines = lists.flatMap(([key, values]) => [`${key} = [`, ...values.map((v) => `  ${JSON.stringify(v)},`), "]"]);
  return lines.join("\n");
}

const undoable = invertedEffects.of(({ effects, startState }) =>
  effects.some((effect) => effect.is(setChoices)) ? [setChoices.of(startState.field(choices))] : [],
);

export const withChoices = (initial) => [choices.init(() => ({ ...NONE, ...initial })), undoable];
