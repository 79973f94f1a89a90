// The findings beside the text: the urgent ones first, and the rest folded away.

import { actions, levelName, messageAndHelp, title } from "./advice.js";
import { asToml, choices, choose } from "./choices.js";
import { button, byId, element, fill, showItems, words, write } from "./dom.js";
import { findings } from "./findings.js";
import { folded, isAccepted, repeatsOf, rules, shownIssues } from "./issues.js";
import { placeOf } from "./layout.js";
import { goTo, popup } from "./popup.js";

// A thousand cards would slow down every keystroke.
const AT_A_TIME = 50;

const lengths = new Map();
let cardsMade = 0;

export function showLists(view) {
  const { state } = view;
  const { leading, minor } = shownIssues(state);
  const refresh = (node, { key, start }) => {
    if (start !== undefined) write(node.querySelector(".place"), placeOf(state, start));
    node.classList.toggle("current", key === state.field(popup)?.key);
  };
  const list = (parent, items, make) => {
    const shown = items.slice(0, lengths.get(parent) ?? AT_A_TIME);
    // A card names the number of further places, so it is made anew when that changes.
    const keyed = shown.map((item) => ({ key: `${item.key}|${item.further ?? item.result}`, item }));
    showItems(
      parent,
      keyed,
      ({ item }) => make(view, item),
      (node, { item }) => refresh(node, item),
    );
    const more = parent.nextElementSibling;
    more.hidden = shown.length === items.length;
    write(more, fill(words.show_more, { count: items.length - shown.length }));
    more.onclick = () => {
      lengths.set(parent, shown.length + AT_A_TIME);
      showLists(view);
      parent.children[shown.length].focus();
    };
  };
  const fold = (id, count, items, make) => {
    const details = byId(id);
    details.hidden = !count;
    write(details.querySelector("summary"), fill(words[`fold_${id}`], { count }));
    list(details.querySelector("ol"), details.open ? items() : [], make);
  };
  const [all, chosen] = [state.field(findings), choiceItems(state)];
  list(byId("findings"), folded(leading), card);
  fold("minor", minor.length, () => folded(minor), card);
  fold("choices", chosen.length, () => chosen, choiceRow);
  fold("all", all.length, () => all.map((finding) => ({ ...finding, result: result(state, finding) })), row);
  byId("editor").classList.toggle("with-minor", byId("minor").open);
  write(byId("toml"), asToml(state));
  byId("for-everyone").hidden = !asToml(state);
}

const place = () => element("span", { className: "place" });
const quiet = (text) => element("p", { className: "quiet" }, text);

/** Every second piece is marked. */
function sentence(...pieces) {
  const marked = pieces.map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece));
  return element("p", { className: "sentence", lang: "de", id: `s${cardsMade++}` }, ...marked);
}

function card(view, issue) {
  const { further, phrases } = issue;
  const quoted = sentence(...issue.pieces);
  let neighbour;
  const focusNeighbour = () => (neighbour?.isConnected ? neighbour : byId("results")).focus();
  // Each press goes on to the next place of a repeated word.
  const show = () => {
    const places = repeatsOf(view.state, issue);
    const shown = places.findIndex(({ key }) => key === view.state.field(popup)?.key);
    goTo(view, places[(shown + 1) % places.length]);
  };
  const buttons = element("div", { className: "buttons" }, ...actions(view, issue, further, focusNeighbour));
  buttons.lastChild.before(button(words.show, show, "aside"));
  for (const each of buttons.children) each.setAttribute("aria-describedby", quoted.id);
  const node = element(
    "li",
    { className: `card ${issue.level}`, tabIndex: -1 },
    element("h3", {}, ...title(issue), " ", place()),
    quoted,
    further && element("p", { className: "quiet repeats" }, fill(words.repeats, { count: further })),
    ...messageAndHelp(issue),
    phrases.length && statements(phrases),
    buttons,
  );
  // Noted before a button acts, because a choice removes the card.
  node.addEventListener("click", () => (neighbour = node.nextElementSibling ?? node.previousElementSibling), true);
  return node;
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
    kind === "ignore" ? element("p", { className: "sentence" }, rules.get(value)?.name ?? value) : sentence(value);
  const heading = quiet(words[kind ? `chosen_${kind}` : "in_settings"]);
  return element("li", { className: "row", tabIndex: -1 }, heading, text, kind && button(words.check_again, takeBack));
}

function result(state, finding) {
  if (isAccepted(state, finding)) return words.accepted;
  const issue = finding.issues.find(({ rule }) => !state.field(choices).ignore.includes(rule));
  if (finding.is_foreign) return words.not_checked;
  return issue ? levelName(issue.level) : words[finding.is_sentence ? "keep" : "fragment"];
}

function row(view, finding) {
  return element("li", { className: "row", tabIndex: -1 }, place(), sentence(finding.text), quiet(finding.result));
}
