// The writer's text only ever enters the page as text nodes.

import { WidgetType } from "./vendor/codemirror.js";

export const byId = (id) => document.getElementById(id);
export const config = JSON.parse(byId("config").textContent);
export const { words } = config;
export const language = document.documentElement.lang;

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** Something in the text that is not part of it. Its `label` is a title, so that it is never copied. */
export class Sign extends WidgetType {
  constructor(className, label) {
    super();
    Object.assign(this, { className, label });
  }
  eq({ className, label }) {
    return className === this.className && label === this.label;
  }
  toDOM() {
    return element("span", { className: this.className, title: this.label });
  }
  ignoreEvent() {
    return false;
  }
}

export function button(label, onclick, className = "") {
  return element("button", { type: "button", onclick, className }, label);
}

export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function write(node, text) {
  // Writing the same text again would make a screen reader repeat it.
  if (node.textContent !== text) node.textContent = text;
}

/** One child for each item. A child whose key stays is left alone, so it keeps the focus. */
export function showItems(parent, items, make, refresh = () => {}) {
  const keys = new Set(items.map((item) => item.key));
  const kept = new Map();
  for (const child of [...parent.children]) {
    if (keys.has(child.itemKey)) kept.set(child.itemKey, child);
    else child.remove();
  }
  let next = parent.firstElementChild;
  for (const item of items) {
    const child = kept.get(item.key) ?? Object.assign(make(item), { itemKey: item.key });
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
    refresh(child, item);
  }
}
