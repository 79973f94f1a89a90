// The writer's text only ever enters the page as text nodes.

import { html, render, WidgetType } from "./vendor/libraries.js";

export { html };
export const byId = (id) => document.getElementById(id);
export const config = JSON.parse(byId("config").textContent);
export const { words } = config;
export const language = document.documentElement.lang;

export function element(tag, properties, content) {
  const made = Object.assign(document.createElement(tag), properties);
  if (content) render(content, made);
  return made;
}

/** Only what differs is changed. So the focus stays where it is, and a screen reader repeats nothing. */
export const draw = (id, content) => render(content, byId(id));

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

export const button = (label, onclick, attributes) =>
  html`<button type="button" onClick=${onclick} ...${attributes}>${label}</button>`;

export const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
