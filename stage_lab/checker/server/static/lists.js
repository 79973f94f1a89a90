// The cards beside the text, one for each sentence, and the writer's choices.

import { actions, messageAndHelp, title } from "./advice.js";
import { asToml, choices, choose } from "./choices.js";
import { button, byId, draw, fill, html, words } from "./dom.js";
import { findings } from "./findings.js";
import { bySentence, folded, repeatsOf, rules, shownIssues } from "./issues.js";
import { placeOf } from "./layout.js";
import { goTo, popup } from "./popup.js";
import { copy } from "./saving.js";

// A thousand cards would slow down every keystroke.
const AT_A_TIME = 50;

let shownCards = AT_A_TIME;

export function showLists(view) {
  const sentences = bySentence(folded(shownIssues(view.state)));
  const cards = sentences.slice(0, shownCards).map((issues, index) => card(view, issues, index));
  const left = sentences.length - cards.length;
  const showMore = () => {
    shownCards += AT_A_TIME;
    showLists(view);
    focusCard(cards.length);
  };
  draw("findings", cards);
  draw("more", left > 0 && button(fill(words.show_more, { count: left }), showMore));
  draw("choices", choiceList(view));
}

/** A choice may remove its card, and the next one then has that index. */
function focusCard(index) {
  (byId("findings").children[index] ?? byId("findings").lastElementChild ?? byId("results")).focus();
}

function card(view, issues, index) {
  const [{ finding, level, start }] = issues;
  const keys = issues.map(({ key }) => key);
  const current = keys.includes(view.state.field(popup)?.key) ? "current" : "";
  return html`<li key=${keys.join()} class="card ${level} ${current}" tabindex="-1">
    <p class="place">${placeOf(view.state, start)}</p>
    <p class="sentence" lang="de">${finding.wording}</p>
    ${issues.map((issue) => row(view, issue, issue === issues[0], () => focusCard(index)))}
  </li>`;
}

/** Rows of one name close each other. */
function row(view, issue, isOpen, afterChoosing) {
  const { finding, further, phrases } = issue;
  // Each press goes on to the next place of a repeated word.
  const show = () => {
    const places = repeatsOf(view.state, issue);
    const shown = places.findIndex(({ key }) => key === view.state.field(popup)?.key);
    goTo(view, places[(shown + 1) % places.length]);
  };
  const statements = html`<details>
    <summary>${fill(words.statements, { count: phrases.length })}</summary>
    <ol lang="de">${phrases.map((phrase) => html`<li>${phrase}</li>`)}</ol>
  </details>`;
  return html`<details class="issue" name="sentence-${finding.key}" open=${isOpen}>
    <summary>${title(issue)} <span class="words" lang="de">${issue.words}</span></summary>
    ${further > 0 && html`<p class="quiet repeats">${fill(words.repeats, { count: further })}</p>`}
    ${messageAndHelp(issue)}${phrases.length > 0 && statements}${actions(view, issue, further, afterChoosing, show)}
  </details>`;
}

/** The writer's own choices, and then the sentences that stage-lab.toml accepts. */
function choiceList(view) {
  const own = Object.entries(view.state.field(choices));
  const settled = view.state.field(findings).filter(({ accepted, issues }) => accepted && issues.length);
  const rows = [
    ...own.flatMap(([kind, values]) => values.map((value) => choiceRow(view, value, kind))),
    ...settled.map(({ wording }) => choiceRow(view, wording)),
  ];
  if (!rows.length) return null;
  const toml = asToml(view.state);
  const forEveryone = html`<p class="quiet">${words.for_everyone}</p>
    <pre id="toml" lang="de">${toml}</pre>
    ${button(words.copy_lines, () => copy(toml, () => getSelection().selectAllChildren(byId("toml"))))}`;
  return html`<details>
    <summary>${fill(words.fold_choices, { count: rows.length })}</summary>
    <ol class="cards">${rows}</ol>
    ${toml && forEveryone}
  </details>`;
}

function choiceRow(view, value, kind) {
  const takeBack = () => {
    choose(view, kind, value, false);
    byId("results").focus();
  };
  return html`<li class="row">
    <p class="quiet">${words[kind ? `chosen_${kind}` : "in_settings"]}</p>
    ${kind === "ignore" ? html`<p>${rules.get(value)?.name ?? value}</p>` : html`<p lang="de">${value}</p>`}
    ${kind && button(words.check_again, takeBack)}
  </li>`;
}
