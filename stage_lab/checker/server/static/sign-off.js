// The table of rules: what was checked and found, with a switch for each. And the filter by rule.

import { choices, choose } from "./choices.js";
import { byId, config, element, showItems, words, write } from "./dom.js";
import { findings } from "./findings.js";
import { filter, leads, openIssues, rules } from "./issues.js";

export function showSignOff(view, answer) {
  const { state } = view;
  const counts = new Map(config.rules.map(({ id }) => [id, { leading: 0, minor: 0 }]));
  for (const issue of state.field(openIssues)) counts.get(issue.rule)[leads(issue) ? "leading" : "minor"] += 1;

  // Rules that found something come first. One that is switched off keeps its place under the pointer.
  const found = new Set(state.field(findings).flatMap(({ issues }) => issues.map(({ rule }) => rule)));
  const ids = [...rules.keys()].sort((a, b) => found.has(b) - found.has(a));
  showItems(
    byId("rules"),
    ids.map((key) => ({ key })),
    (item) => row(view, item.key),
    (node, { key: id }) => {
      const applies = (answer?.rules ?? config.rulesInForce).includes(id);
      const isOn = applies && !state.field(choices).ignore.includes(id);
      Object.assign(node.querySelector("input"), { checked: isOn, disabled: !applies });
      const [, leading, minor] = node.cells;
      const number = (count) => (answer ? String(count) : "–");
      write(leading, isOn ? number(counts.get(id).leading) : words.not_checked);
      write(minor, number(counts.get(id).minor));
      leading.colSpan = isOn ? 1 : 2;
      minor.hidden = !isOn;
    },
  );
  showFilter(state, counts);
}

function row(view, id) {
  const onchange = ({ target }) => choose(view, "ignore", id, !target.checked);
  const label = element("label", {}, element("input", { type: "checkbox", onchange }), rules.get(id).name);
  return element("tr", {}, element("th", { scope: "row" }, label), element("td", {}), element("td", {}));
}

function showFilter(state, counts) {
  const chosen = state.field(filter);
  const options = [...counts].map(([key, { leading, minor }]) => ({ key, count: leading + minor }));
  const offered = [{ key: "" }, ...options.filter(({ key, count }) => count || key === chosen)];
  showItems(
    byId("filter"),
    offered,
    ({ key }) => element("option", { value: key }),
    (node, { key, count }) => write(node, key ? `${rules.get(key).name} (${count})` : words.all_rules),
  );
  if (byId("filter").value !== chosen) byId("filter").value = chosen;
}
