// The Files pane, and uploads.

import { nameOf } from "./folders.js";
import { chooseFiles, element, newButton, offerDownload, showNotice } from "./layout.js";

/** @import { Folders } from "./folders.js" */
/** @import { Ask } from "./messages.js" */

/** The program has the same limit. It is checked here too, so that a huge file is never read into memory. */
const MOST_MEGABYTES = 256;

/** @param {string} name @param {HTMLElement[]} buttons */
function newRow(name, buttons) {
  const row = document.createElement("li");
  const label = document.createElement("span");
  label.textContent = name;
  row.append(label, ...buttons);
  return row;
}

/** Gives nothing if it cannot be read, and tells the user why. @param {File} file */
export async function readUpload(file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    showNotice(`${file.name} is past the limit of ${MOST_MEGABYTES} MB in an upload.`, true);
    return undefined;
  }
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    showNotice(`${file.name} cannot be read. If it is a folder, zip it first.`, true);
    return undefined;
  }
}

export class FilesPane {
  #folders;
  #ask;
  #uploads = 0;

  /** @param {Folders} folders @param {Ask} ask */
  constructor(folders, ask) {
    this.#folders = folders;
    this.#ask = ask;
    element("upload").onclick = () => chooseFiles("file-chooser", (files) => this.#upload(files));
    element("download-everything").onclick = () => ask({ kind: "downloadEverything" });
    addEventListener("dragover", (event) => event.preventDefault());
    // This comes before the editor's own handler, which would paste the file in as text.
    const onDrop = (/** @type {DragEvent} */ event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) {
        event.preventDefault();
        event.stopPropagation();
        this.#upload(files);
      }
    };
    addEventListener("drop", onDrop, { capture: true });
  }

  /** @param {File[]} files */
  async #upload(files) {
    for (const file of files) {
      const bytes = await readUpload(file);
      if (bytes) {
        this.#uploads += 1;
        const path = `/tmp/upload-${this.#uploads}/${file.name}`;
        element("notice").hidden = true;
        this.#folders.write(path, bytes);
        this.#ask({ kind: "uploaded", path });
      }
    }
  }

  /** @param {string} path */
  #deleteButton(path) {
    return newButton("Delete", () => {
      if (confirm(`Delete ${nameOf(path)}? This cannot be undone.`)) {
        this.#folders.remove(path);
        this.#ask({ kind: "filesChanged" });
        this.refresh();
      }
    });
  }

  refresh() {
    const battles = [];
    for (const path of this.#folders.filesUnder("battles").sort()) {
      // The path is whole, as the window has it, so that a challenge has one medal however it is opened.
      const open = newButton("Open", () => this.#ask({ kind: "open", path: `${this.#folders.system.cwd()}/${path}` }));
      const download = newButton("Download", () => offerDownload(nameOf(path), this.#folders.read(path)));
      battles.push(newRow(nameOf(path), [open, download, this.#deleteButton(path)]));
    }
    element("battles").replaceChildren(...battles);

    const mods = [];
    for (const path of this.#folders.list("mods").sort()) {
      const download = newButton("Download", () => this.#ask({ kind: "downloadMod", id: nameOf(path) }));
      mods.push(newRow(nameOf(path), [download, this.#deleteButton(path)]));
    }
    element("mods").replaceChildren(...mods);
  }
}
