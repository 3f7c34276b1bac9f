// Keeps the program's files in IndexedDB between visits.
//
// Each file is stored by itself, and only when it changes, so that one tab never writes its stale copy over the work of
// another. Tabs also send each other their changes.

import { createStore, entries, promisifyRequest } from "idb-keyval";
import { showNotice } from "./layout.js";

/** @import { Folders } from "./folders.js" */

/** @typedef {{ bytes: Uint8Array, modified: number, tab: string }} Stored */
/** @typedef {[path: string, file: Stored | undefined]} Change */

const MILLISECONDS_BETWEEN_LOOKS = 500;
const NOT_KEPT =
  "This browser is not keeping your files. To keep them, download a backup under Files before you leave.";

/** An autosave belongs to the tab that wrote it, for as long as that tab is open. @param {string} path */
function isAutosave(path) {
  return path.startsWith("autosave-");
}

/** Each tab holds a lock of its own name. A site that is not served securely has no locks. */
async function openTabs() {
  const locks = await navigator.locks?.query();
  return new Set(locks?.held?.map((lock) => lock.name));
}

export class Storage {
  #store = createStore("acies", "files");
  #tab = `acies-tab-${Math.random()}`;
  #otherTabs = new BroadcastChannel("acies");
  /** What each file was like when it was last stored. @type {Map<string, string>} */
  #stamps = new Map();
  /** The changes that the browser has refused, which are tried again with the next. @type {Map<string, Change>} */
  #refused = new Map();
  #folders;
  #onChange;

  /** @param {Folders} folders @param {(isFromAnotherTab: boolean) => void} onChange */
  constructor(folders, onChange) {
    this.#folders = folders;
    this.#onChange = onChange;
  }

  /** Brings back the files of earlier visits, and from then on stores every change. */
  async start() {
    navigator.locks?.request(this.#tab, () => new Promise(() => {}));
    try {
      const tabs = await openTabs();
      for (const [path, file] of /** @type {[string, Stored][]} */ (await entries(this.#store))) {
        if (!isAutosave(path) || !tabs.has(file.tab)) {
          this.#apply([path, file]);
        }
      }
    } catch {
      showNotice(NOT_KEPT, true);
    }

    this.#otherTabs.onmessage = ({ data }) => {
      for (const change of data) {
        this.#apply(change);
      }
      this.#onChange(true);
    };
    setInterval(() => this.storeChanges(), MILLISECONDS_BETWEEN_LOOKS);
    document.addEventListener("visibilitychange", () => this.storeChanges());
  }

  /** @param {string} path */
  #stampOf(path) {
    const { ino, size, mtime } = this.#folders.system.stat(path);
    return `${ino} ${size} ${mtime.getTime()}`;
  }

  /** @param {Change} change */
  #apply([path, file]) {
    if (file) {
      this.#folders.write(path, file.bytes);
      this.#folders.system.utime(path, file.modified, file.modified);
      this.#stamps.set(path, this.#stampOf(path));
      return;
    }
    this.#folders.remove(path);
    this.#stamps.delete(path);
    // An empty folder would still count as a mod.
    const modFolder = path.match(/^mods\/[^/]+/)?.[0];
    if (modFolder && this.#folders.filesUnder(modFolder).length === 0) {
      this.#folders.remove(modFolder);
    }
  }

  #findChanges() {
    /** @type {Change[]} */
    const changes = [];
    const stamps = new Map();
    for (const path of this.#folders.filesUnder(".")) {
      if (isAutosave(path) && path.endsWith(".lock")) {
        continue;
      }
      stamps.set(path, this.#stampOf(path));
      if (stamps.get(path) !== this.#stamps.get(path)) {
        const modified = this.#folders.system.stat(path).mtime.getTime();
        changes.push([path, { bytes: this.#folders.read(path), modified, tab: this.#tab }]);
      }
    }
    for (const path of this.#stamps.keys()) {
      if (!stamps.has(path)) {
        changes.push([path, undefined]);
      }
    }
    this.#stamps = stamps;
    return changes;
  }

  async storeChanges() {
    const changes = this.#findChanges();
    if (changes.length === 0) {
      return;
    }
    const forEverybody = changes.filter(([path]) => !isAutosave(path));
    if (forEverybody.length > 0) {
      this.#otherTabs.postMessage(forEverybody);
      this.#onChange(false);
    }

    const unstored = this.#refused;
    this.#refused = new Map();
    const hadFailed = unstored.size > 0;
    for (const change of changes) {
      unstored.set(change[0], change);
    }
    try {
      await this.#write([...unstored.values()]);
    } catch {
      this.#refused = new Map([...unstored, ...this.#refused]);
      if (!hadFailed || forEverybody.length > 0) {
        showNotice(NOT_KEPT, true);
      }
    }
  }

  /** They are stored all together or not at all. @param {Change[]} changes */
  #write(changes) {
    return this.#store("readwrite", (store) => {
      for (const [path, file] of changes) {
        if (file) {
          store.put(file, path);
        } else {
          store.delete(path);
        }
      }
      return promisifyRequest(store.transaction);
    });
  }
}
