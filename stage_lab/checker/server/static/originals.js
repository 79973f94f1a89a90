// The files as they were opened, by their digest, so that edits can go back into them after a reload.

const NAME = "stage-lab-originals";
const inMemory = new Map(); // For a browser that has no room, or forbids storage.

/** The result of one request, or undefined if the browser refuses it. */
function stored(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(NAME, mode);
      const request = ask(transaction.objectStore(NAME));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => undefined);
}

export function keepOriginal(digest, data) {
  inMemory.set(digest, data);
  return stored("readwrite", (store) => store.put(data, digest));
}

export async function original(digest) {
  return digest && (inMemory.get(digest) ?? stored("readonly", (store) => store.get(digest)));
}

export function removeOriginal(digest) {
  inMemory.delete(digest);
  stored("readwrite", (store) => store.delete(digest));
}

export function removeOriginals() {
  inMemory.clear();
  stored("readwrite", (store) => store.clear());
}
