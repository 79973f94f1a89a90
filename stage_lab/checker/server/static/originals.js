// The files as they were opened, by their digest, so that edits can go back into them after a reload.

import { clear, createStore, del, get, set } from "./vendor/libraries.js";

const NAME = "stage-lab-originals";
const inMemory = new Map(); // For a browser that has no room, or forbids storage.
const opened = createStore(NAME, NAME);

/** It gives undefined where the browser refuses. */
const store = (...request) => new Promise((resolve) => resolve(opened(...request))).catch(() => undefined);

export function keepOriginal(digest, data) {
  inMemory.set(digest, data);
  return set(digest, data, store);
}

export const original = (digest) => inMemory.get(digest) ?? get(digest, store);

export function removeOriginal(digest) {
  inMemory.delete(digest);
  del(digest, store);
}

export function removeOriginals() {
  inMemory.clear();
  clear(store);
}
