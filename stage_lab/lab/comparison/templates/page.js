"use strict";
// Sentences and names only ever enter the page as text nodes.
const byId = (id) => document.getElementById(id);
const boards = JSON.parse(byId("data").textContent);
const COLOURS = 7;
const PAGE = 100;
const CONTROLS = ["board", "a", "b", "outcome", "spans", "slice", "search"];
// Whether A and B are right is null where spans cannot be judged: that is neither right nor wrong.
const OUTCOMES = {
  all: ["all sentences", () => true],
  differ: ["A and B differ", (_a, _b, alike) => !alike],
  "a-right": ["A is right", (a) => a === true],
  "a-wrong": ["A is wrong", (a) => a === false],
  a: ["only A is right", (a, b) => a === true && b === false],
  b: ["only B is right", (a, b) => a === false && b === true],
  neither: ["both are wrong", (a, b) => a === false && b === false],
  both: ["both are right", (a, b) => a === true && b === true],
};
let isTyping = false;

const address = () => new URLSearchParams(location.hash.slice(1));
const givesSpans = (model) => model.answers.some(([, spans]) => spans);
const passes = (id, ...facts) => OUTCOMES[byId(id).value][1](...facts);
const board = () => boards[byId("board").selectedIndex];
const pair = () => ["a", "b"].map((id) => board().models[byId(id).selectedIndex]);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function annotated(tokens, [count, spans, spansAreRight], goldCount, who) {
  const wrong = count !== goldCount;
  const badge = element("span", wrong ? "count wrong" : "count", wrong ? `${count} ✗` : count);
  const cell = element("td", "", badge);
  if (!wrong && spansAreRight === false) cell.append(element("span", "count wrong", "spans ✗"));
  cell.lang = "de";
  cell.dataset.who = who;
  tokens.forEach((token, index) => {
    const text = token === "\\newline" ? "↵" : token;
    const owners = count < 2 ? [] : (spans ?? []).flatMap((s, n) => (s.includes(index) ? [n] : []));
    if (!owners.length || !text) {
      cell.append(text, " ");
      return;
    }
    const mark = element("mark", "", text);
    const share = 100 / owners.length;
    const bands = owners.map(
      (n, i) => `var(--statement-${n % COLOURS}) ${i * share}% ${(i + 1) * share}%`,
    );
    mark.style.background = `linear-gradient(${bands})`;
    mark.dataset.statements = owners.map((n) => n + 1).join(",");
    cell.append(mark, " ");
  });
  return cell;
}

function confusion(model) {
  const pairs = board().sentences.map((sentence, i) => [sentence.gold[0], model.answers[i][0]]);
  const sorted = (counts) => [...new Set(counts)].sort((x, y) => x - y);
  const counts = sorted(pairs.flat());
  const head = counts.map((count) => element("th", "number", count));
  const rows = sorted(pairs.map(([gold]) => gold)).map((gold) => {
    const given = pairs.filter((pair) => pair[0] === gold).map((pair) => pair[1]);
    const cells = counts.map((count) => {
      const size = given.filter((answer) => answer === count).length;
      const cell = element("td", "number", size);
      cell.style.background = `rgb(31 95 168 / ${(0.6 * size) / given.length})`;
      if (count === gold) cell.style.fontWeight = 700;
      return cell;
    });
    return element("tr", "", element("td", "", `gold ${gold}`), ...cells);
  });
  const header = element("tr", "", element("th", "", "predicted"), ...head);
  const table = element("div", "scroll", element("table", "", header, ...rows));
  table.tabIndex = 0;
  return element("figure", "", element("figcaption", "", `Confusion: ${model.name}`), table);
}

function sentenceRow(index) {
  const { id, topic, tokens, gold } = board().sentences[index];
  const answers = [gold, ...pair().map((model) => model.answers[index])];
  const cells = ["gold", "A", "B"].map((who, i) => annotated(tokens, answers[i], gold[0], who));
  return element("tr", "", element("td", "", element("div", "", id), topic), ...cells);
}

// The same statements in another order are the same answer.
function statements([count, spans]) {
  const words = count < 2 ? [] : (spans ?? []).map((span) => [...new Set(span)].sort().join());
  return [count, ...words.sort()].join("|");
}

// The words as a reader sees them: a line break is a blank, and a soft hyphen is nothing.
function searchable(words) {
  const text = words.filter((word) => word !== "\\newline").join(" ");
  return text.replace(/\u00ad/g, "").replace(/[\s↵]+/g, " ").trim().toLowerCase();
}

function matchingSentences() {
  const models = pair();
  const { sentences } = board();
  const slice = byId("slice").value;
  const query = searchable([byId("search").value]);
  const bothGiveSpans = models.every(givesSpans);
  return [...sentences.keys()].filter((index) => {
    const { id, topic, tokens, gold, slices } = sentences[index];
    const [a, b] = models.map((model) => model.answers[index]);
    const sameSpans = !bothGiveSpans || statements(a) === statements(b);
    return (
      passes("outcome", a[0] === gold[0], b[0] === gold[0], a[0] === b[0]) &&
      passes("spans", a[2], b[2], sameSpans) &&
      (!slice || slices.includes(slice)) &&
      [[id], [topic], tokens].some((words) => searchable(words).includes(query))
    );
  });
}

function showSentences(most) {
  const matches = matchingSentences();
  const countsOnly = byId("spans").value !== "all" && pair().find((model) => !givesSpans(model));
  const hint = countsOnly ? `; ${countsOnly.name} gives no spans` : "";
  byId("found").textContent = `${matches.length} of ${board().sentences.length} sentences${hint}`;
  byId("rows").replaceChildren(...matches.slice(0, most).map(sentenceRow));
  byId("more").hidden = most >= matches.length;
}

function choose(id, value, fallback = 0) {
  const found = [...byId(id).options].findIndex((option) => option.value === value);
  byId(id).selectedIndex = found < 0 ? fallback : found;
}

// The address is the only state: this sets the controls from it, and then draws what they say.
function show() {
  const state = address();
  for (const id of ["board", "outcome", "spans", "slice"]) choose(id, state.get(id));
  const search = state.get("search") ?? "";
  if (byId("search").value !== search) byId("search").value = search;
  document.querySelectorAll(".board").forEach((section, index) => {
    section.hidden = index !== byId("board").selectedIndex;
  });
  const { models } = board();
  // Start with the best two that have spans to show.
  const withSpans = models.filter((model) => model.answers.some(([, spans]) => spans?.length));
  const first = [...new Set([...withSpans, ...models])];
  ["a", "b"].forEach((id, place) => {
    byId(id).replaceChildren(...models.map((model) => new Option(model.name, model.id)));
    choose(id, state.get(id), models.indexOf(first[place] ?? first[0]));
  });
  const [a, b] = pair();
  byId("name-a").textContent = `A: ${a.name}`;
  byId("name-b").textContent = `B: ${b.name}`;
  byId("confusion").replaceChildren(confusion(a), confusion(b));
  showSentences(Math.max(PAGE, Number(state.get("rows")) || 0));
}

function go(key, value, isNewStep) {
  const state = address();
  state.delete("rows");
  state.set(key, value);
  history[isNewStep ? "pushState" : "replaceState"](null, "", `#${state}`);
  show();
}

for (const id of ["outcome", "spans"]) {
  byId(id).append(...Object.entries(OUTCOMES).map(([value, [text]]) => new Option(text, value)));
}
for (const id of CONTROLS) {
  byId(id)[id === "search" ? "oninput" : "onchange"] = () => {
    // A typed word is one step back, not one for each letter.
    go(id, byId(id).value, !(isTyping && id === "search"));
    isTyping = id === "search";
  };
}
byId("more").onclick = () => go("rows", byId("rows").children.length + PAGE, false);
for (const link of document.querySelectorAll("nav a")) {
  // Following the link would put its target in the place of the state.
  link.onclick = (event) => {
    event.preventDefault();
    history.pushState(null, "", location.href);
    const heading = document.querySelector(link.hash);
    heading.scrollIntoView();
    heading.focus();
  };
}
window.onbeforeprint = () => showSentences(Infinity);
window.onafterprint = show;
window.onpopstate = () => {
  isTyping = false;
  show();
};
show();
// A shared link opens at what it chose. After a reload or Back, the browser knows the place.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  const chose = (...keys) => keys.some((key) => address().has(key));
  if (chose("outcome", "spans", "slice", "search", "rows")) byId("list").scrollIntoView();
  else if (chose("a", "b")) byId("pair").scrollIntoView();
}
