// The messages above the editor, where they are in sight on any screen.

import { choices } from "./choices.js";
import { button, byId, draw, fill, html, language, words } from "./dom.js";
import { findings, unchecked } from "./findings.js";
import { leads, openIssues } from "./issues.js";

const QUOTED_LENGTH = 60;
const problems = new Map();

const paragraphs = (messages) => messages.filter(Boolean).map((message) => html`<p>${message}</p>`);

/** Each `source` has one message at a time, and "" takes it back. */
export function showProblem(source, message) {
  problems.set(source, message);
  draw("problems", paragraphs([...new Set(problems.values())]));
}

/** What has just been done. */
export const tell = (message) => draw("told", message);

export function showStatus(sheet, isBusy, readWholePage) {
  const { state, answer } = sheet;
  const pending = isBusy || Boolean(state.doc.length && state.field(unchecked));
  byId("pending").hidden = !pending;
  byId("findings").ariaBusy = String(pending);
  // While a check is under way the last summary stays, so that a screen reader hears only changes.
  if (!answer || !state.field(unchecked)) draw("status", answer && summary(state));
  draw("notices", paragraphs(noticesOf(sheet, readWholePage)));
}

function noticesOf({ name, file, notices, answer, state }, readWholePage) {
  const partial = html`${words.main_content} ${file && button(words.whole_page, readWholePage)}`;
  const worded = (notice) => (notice.reason === "page_furniture" ? partial : notice[language]);
  const foreign = state.field(findings).filter(({ is_foreign }) => is_foreign);
  return [
    ...[...notices, ...(answer?.notices ?? [])].map(worded),
    name && !file?.canWriteBack && fill(file ? words.only_text : words.open_again, { name }),
    foreign.length &&
      fill(words.not_german, { count: foreign.length, first: foreign[0].wording.slice(0, QUOTED_LENGTH) }),
  ];
}

function summary(state) {
  const [all, open] = [state.field(findings), state.field(openIssues)];
  const sentences = all.filter(({ is_sentence, is_foreign }) => is_sentence && !is_foreign).length;
  if (!sentences && !open.length) return words.no_sentences;
  const leading = open.filter(leads).length;
  const counts = fill(words.summary, { sentences, leading, minor: open.length - leading });
  const isClear = sentences && !leading && !all.some(({ is_foreign }) => is_foreign);
  const off = state.field(choices).ignore.length;
  return [isClear && words.none_flagged, counts, off && fill(words.rules_off, { off })].filter(Boolean).join(" ");
}
