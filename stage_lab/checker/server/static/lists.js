// The cards beside the text, one for each sentence, and the writer's choices.

import { actions, messageAndHelp, title } from "./advice.js";
import { asToml, choices, choose } from "./choices.js";
import { button, byId, element, fill, showItems, words, write } from "./dom.js";
import { findings } from "./findings.js";
import { bySentence, folded, repeatsOf, rules, shownIssues } from "./issues.js";
import { placeOf } from "./layout.js";
import { goTo, popup } from "./popup.js";

// A thousand cards would slow down every keystroke.
const AT_A_TIME = 50;

let shownCards = AT_A_TIME;

export function showLists(view) {
  const { state } = view;
  // A card counts the further places of its words, so it is made anew when those change.
  const cards = bySentence(folded(shownIssues(state))).map((issues) => ({
    key: issues.map(({ key, further }) => `${key}+${further}`).join(),
    issues,
  }));
  const refresh = (node, { issues }) => {
    write(node.querySelector(".place"), placeOf(state, issues[0].start));
    node.classList.toggle(
      "current",
      issues.some(({ key }) => key === state.field(popup)?.key),
    );
  };
  showItems(byId("findings"), cards.slice(0, shownCards), ({ issues }) => card(view, issues), refresh);
  byId("more").hidden = cards.length <= shownCards;
  write(byId("more"), fill(words.show_more, { count: cards.length - shownCards }));
  byId("more").onclick = () => {
    shownCards += AT_A_TIME;
    showLists(view);
    byId("findings").children[shownCards - AT_A_TIME].focus();
  };

  const chosen = choiceItems(state);
  byId("choices").hidden = !chosen.length;
  write(byId("choices").querySelector("summary"), fill(words.fold_choices, { count: chosen.length }));
  showItems(byId("choices").querySelector("ol"), chosen, (item) => choiceRow(view, item));
  write(byId("toml"), asToml(state));
  byId("for-everyone").hidden = !asToml(state);
}

const quiet = (text) => element("p", { className: "quiet" }, text);

function card(view, issues) {
  const [{ finding, level }] = issues;
  let neighbour;
  const focusNeighbour = () => (neighbour?.isConnected ? neighbour : byId("results")).focus();
  const rows = issues.map((issue) => row(view, issue, focusNeighbour));
  rows[0].open = true;
  const sentence = element("p", { className: "sentence", lang: "de", id: `s${finding.key}` }, finding.wording);
  const node = element(
    "li",
    { className: `card ${level}`, tabIndex: -1 },
    element("p", { className: "place" }),
    sentence,
    ...rows,
  );
  // Noted before a button acts, because a choice removes the card.
  node.addEventListener("click", () => (neighbour = node.nextElementSibling ?? node.previousElementSibling), true);
  return node;
}

/** Rows of one name close each other. */
function row(view, issue, afterChoosing) {
  const { finding, further, phrases } = issue;
  // Each press goes on to the next place of a repeated word.
  const show = () => {
    const places = repeatsOf(view.state, issue);
    const shown = places.findIndex(({ key }) => key === view.state.field(popup)?.key);
    goTo(view, places[(shown + 1) % places.length]);
  };
  const buttons = element("div", { className: "buttons" }, ...actions(view, issue, further, afterChoosing));
  buttons.lastChild.before(button(words.show, show, "aside show"));
  for (const each of buttons.children) each.setAttribute("aria-describedby", `s${finding.key}`);
  return element(
    "details",
    { className: "issue", name: `s${finding.key}` },
    element("summary", {}, ...title(issue), " ", element("span", { className: "words", lang: "de" }, issue.words)),
    further && element("p", { className: "quiet repeats" }, fill(words.repeats, { count: further })),
    ...messageAndHelp(issue),
    phrases.length && statements(phrases),
    buttons,
  );
}

function statements(phrases) {
  const list = element("ol", { lang: "de" }, ...phrases.map((phrase) => element("li", {}, phrase)));
  return element("details", {}, element("summary", {}, fill(words.statements, { count: phrases.length })), list);
}

/** The writer's own choices, and then the sentences that stage-lab.toml accepts. */
function choiceItems(state) {
  const own = Object.entries(state.field(choices)).flatMap(([kind, values]) =>
    values.map((value) => ({ key: `${kind}|${value}`, kind, value })),
  );
  const settled = state.field(findings).filter(({ accepted, issues }) => accepted && issues.length);
  return [...own, ...settled.map(({ key, wording }) => ({ key, value: wording }))];
}

function choiceRow(view, { kind, value }) {
  const takeBack = () => {
    choose(view, kind, value, false);
    byId("results").focus();
  };
  const text =
    kind === "ignore" ? element("p", {}, rules.get(value)?.name ?? value) : element("p", { lang: "de" }, value);
  const heading = quiet(words[kind ? `chosen_${kind}` : "in_settings"]);
  return element("li", { className: "row", tabIndex: -1 }, heading, text, kind && button(words.check_again, takeBack));
}
