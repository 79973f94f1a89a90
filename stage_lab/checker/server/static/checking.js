// When the text is checked. After an edit only its surroundings are, so that a long text answers as
// fast as a short one. The whole text follows in a pause, as explaining a word changes its other places.

import { choices } from "./choices.js";
import { config, language, words } from "./dom.js";
import { excerpt, setFindings, unchecked } from "./findings.js";
import { textAndLines } from "./layout.js";
import { post, Refusal } from "./server.js";
import { current, settings, view } from "./sheets.js";
import { showProblem } from "./status.js";

const WHOLE_TEXT_AFTER_MS = 2000;

let check = new AbortController();
let timer;

export function checkSoon(pause) {
  check.abort(); // The server stops too, and no answer to an older text can arrive.
  check = new AbortController();
  clearTimeout(timer);
  const stretch = current.state.field(unchecked);
  showProblem("check", stretch ? "" : current.refusal);
  if (!stretch || !current.state.doc.length) showProblem("connection", "");
  if (stretch) timer = setTimeout(checkNow, current.state.doc.length ? pause : 0, stretch, check.signal);
  else if (current.isPatched) timer = setTimeout(checkNow, WHOLE_TEXT_AFTER_MS, null, check.signal);
}

/** Without a `stretch`, the whole text. */
async function checkNow(stretch, signal) {
  const { state } = current;
  const whole = excerpt(state, [0, state.doc.length]);
  let found = [];
  try {
    const part = stretch ? excerpt(state, stretch) : whole;
    const answer = state.doc.length ? await ask(current, part.range, signal) : null;
    if (answer) found = (answer.is_excerpt ? part : whole).merge(answer.findings);
    if (!found) return checkNow(null, signal);
    const { notices, rules, is_excerpt } = answer ?? {};
    Object.assign(current, { answer: answer && { notices, rules }, refusal: "", isPatched: is_excerpt });
  } catch (error) {
    if (signal.aborted) return;
    Object.assign(current, { answer: null, refusal: error.message, isPatched: false });
  }
  view.dispatch({ effects: setFindings.of(found) });
  checkSoon(0);
}

function ask({ name, state }, range, signal) {
  if (state.doc.length > config.maxTextBytes) throw new Refusal(words.too_large);
  const { terms } = state.field(choices);
  return post("page/check", { language, ...settings(), name, ...textAndLines(state), terms, excerpt: range }, signal);
}
