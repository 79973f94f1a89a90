// The table of rules: what was checked and found, with a switch for each. And the filter by rule.

import { choices, choose } from "./choices.js";
import { byId, config, draw, fill, html, words } from "./dom.js";
import { findings } from "./findings.js";
import { filter, isAccepted, leads, openIssues, rules, WITH_MINOR } from "./issues.js";

export function showSignOff(view, answer) {
  const { state } = view;
  const inForce = answer?.rules ?? config.rulesInForce;
  const accepted = state.field(findings).flatMap((finding) => (isAccepted(state, finding) ? finding.issues : []));
  const rows = [...rules].map(([key, { name }]) => {
    const [open, silenced] = [state.field(openIssues), accepted].map((list) => list.filter(({ rule }) => rule === key));
    const isOn = key in inForce && !state.field(choices).ignore.includes(key);
    const caveats = [inForce[key], silenced.length && fill(words.in_accepted, { count: silenced.length })];
    const caveat = isOn ? caveats.filter(Boolean).join(", ") : words.not_checked;
    return { key, name, open, isOn, caveat, isFixed: !(key in inForce) };
  });
  showFilter(state, rows);

  // What was not checked in full comes first. But no row moves while it is being switched.
  const order = [...byId("rules").children].map(({ dataset }) => dataset.rule);
  if (byId("rules").contains(document.activeElement)) rows.sort((a, b) => order.indexOf(a.key) - order.indexOf(b.key));
  else rows.sort((a, b) => a.isOn - b.isOn || !a.caveat - !b.caveat || !a.open.length - !b.open.length);
  const shown = rows.map((each) => row(view, each, Boolean(answer)));
  draw("rules", shown);
}

function row(view, { key, name, open, isOn, caveat, isFixed }, isChecked) {
  const onChange = ({ target }) => choose(view, "ignore", key, !target.checked);
  const tick = { checked: isOn, disabled: isFixed, indeterminate: isOn && Boolean(caveat), onChange };
  const leading = open.filter(leads).length;
  const cell = (count) => html`<td>${isChecked && (count || !caveat) ? count : "–"}</td>`;
  return html`<tr key=${key} data-rule=${key}>
    <th scope="row"><label><input type="checkbox" ...${tick} />${name}</label><div class="quiet">${caveat}</div></th>
    ${cell(leading)}${cell(open.length - leading)}
  </tr>`;
}

function showFilter(state, rows) {
  const all = state.field(openIssues);
  const option = ({ key, name, open }) =>
    html`<option key=${key} value=${key} selected=${key === state.field(filter)}>${name} (${open.length})</option>`;
  const others = [{ key: WITH_MINOR, open: all, name: words.with_minor }, ...rows].filter(({ open }) => open.length);
  draw("filter", [{ key: "", open: all.filter(leads), name: words.without_minor }, ...others].map(option));
}
