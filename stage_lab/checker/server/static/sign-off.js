// The table of rules: what was checked and found, with a switch for each. And the filter by rule.

import { choices, choose } from "./choices.js";
import { byId, config, element, fill, showItems, words, write } from "./dom.js";
import { findings } from "./findings.js";
import { filter, isAccepted, leads, openIssues, rules, WITH_MINOR } from "./issues.js";

export function showSignOff(view, answer) {
  const { state } = view;
  const inForce = answer?.rules ?? config.rulesInForce;
  const accepted = state.field(findings).flatMap((finding) => (isAccepted(state, finding) ? finding.issues : []));
  const rows = [...rules.keys()].map((key) => {
    const [open, silenced] = [state.field(openIssues), accepted].map((list) => list.filter(({ rule }) => rule === key));
    const isOn = key in inForce && !state.field(choices).ignore.includes(key);
    const caveats = [inForce[key], silenced.length && fill(words.in_accepted, { count: silenced.length })];
    return { key, open, isOn, caveat: isOn ? caveats.filter(Boolean).join(", ") : words.not_checked };
  });
  showFilter(state, rows);

  // What was not checked in full comes first. But no row moves while it is being switched.
  const order = [...byId("rules").children].map(({ itemKey }) => itemKey);
  if (byId("rules").contains(document.activeElement)) rows.sort((a, b) => order.indexOf(a.key) - order.indexOf(b.key));
  else rows.sort((a, b) => a.isOn - b.isOn || !a.caveat - !b.caveat || !a.open.length - !b.open.length);
  const refresh = (node, { key, open, isOn, caveat }) => {
    const tick = { checked: isOn, disabled: !(key in inForce), indeterminate: isOn && Boolean(caveat) };
    Object.assign(node.querySelector("input"), tick);
    write(node.querySelector(".quiet"), caveat);
    const leading = open.filter(leads).length;
    for (const [index, count] of [leading, open.length - leading].entries()) {
      write(node.cells[index + 1], answer && (count || !caveat) ? String(count) : "–");
    }
  };
  showItems(byId("rules"), rows, ({ key }) => row(view, key), refresh);
}

function row(view, id) {
  const onchange = ({ target }) => choose(view, "ignore", id, !target.checked);
  const label = element("label", {}, element("input", { type: "checkbox", onchange }), rules.get(id).name);
  const head = element("th", { scope: "row" }, label, element("div", { className: "quiet" }));
  return element("tr", {}, head, element("td", {}), element("td", {}));
}

function showFilter(state, rows) {
  const all = state.field(openIssues);
  const offered = [
    { key: "", open: all.filter(leads), name: words.without_minor },
    ...[{ key: WITH_MINOR, open: all, name: words.with_minor }, ...rows].filter(({ open }) => open.length),
  ];
  const refresh = (node, { key, open, name }) => write(node, `${name ?? rules.get(key).name} (${open.length})`);
  showItems(byId("filter"), offered, ({ key }) => element("option", { value: key }), refresh);
  if (byId("filter").value !== state.field(filter)) byId("filter").value = state.field(filter);
}
