// The pane that edits mods. It writes their files, and the program reloads them.

import { CodeBox, withOutsideChange } from "./code.js";
import { readUpload } from "./files.js";
import { chooseFiles, element, newButton, showNotice, showPane } from "./layout.js";

/** @import { Folders } from "./folders.js" */
/** @import { Ask, FileToEdit, ListedMod, MarkedFault } from "./messages.js" */

/**
 * A file that has been opened. It is kept while others are shown, so that nothing typed is lost.
 * @typedef {object} Draft
 * @property {string} modId
 * @property {string} file
 * @property {import("@codemirror/state").EditorState} state
 * @property {string} savedText
 */

/** Asking for this line brings the file up to date, and leaves the cursor and the panes as they are. */
const NO_LINE = 0;
const FILE_NAME = /^([\p{L}\p{N}_-]+\/)*[\p{L}\p{N}_-]+\.(lua|ron)$/u;
/** The folder of a mod in which an uploaded file belongs, by its ending. @type {Record<string, string>} */
const FOLDERS_BY_ENDING = { lua: "", png: "", wav: "sounds/", ron: "scenarios/" };

const modList = /** @type {HTMLSelectElement} */ (element("mod-list"));
const fileList = /** @type {HTMLSelectElement} */ (element("file-list"));

/** @param {Draft} draft */
function isUnsaved(draft) {
  return draft.state.doc.toString() !== draft.savedText;
}

export class Editor {
  /** @type {ListedMod[]} */
  #mods = [];
  /** @type {MarkedFault[]} */
  #faults = [];
  /** By `mod/file`. @type {Map<string, Draft>} */
  #drafts = new Map();
  /** @type {Draft | undefined} */
  #shown;
  #box;
  #folders;
  #ask;

  /** @param {Folders} folders @param {Ask} ask */
  constructor(folders, ask) {
    this.#folders = folders;
    this.#ask = ask;
    this.#box = new CodeBox(element("code"), (state) => {
      if (this.#shown) {
        this.#shown.state = state;
        this.#refreshButtons();
      }
    });

    modList.onchange = () => this.#openMod(modList.value);
    fileList.onchange = () => this.#askFor(modList.value, fileList.value, 1);
    element("save").onclick = () => this.#save();
    element("new-mod").onclick = () => this.#newMod();
    element("new-file").onclick = () => this.#newFile();
    element("add-file").onclick = () => chooseFiles("mod-file-chooser", (files) => this.#addFiles(files));
    element("delete-file").onclick = () => this.#deleteFile();
    element("copy-mod").onclick = () => ask({ kind: "copyMod", id: modList.value });
    element("download-mod").onclick = () => this.#download();
    element("editor-pane").onkeydown = (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
        event.preventDefault();
        this.#save();
      }
    };
    addEventListener("beforeunload", (event) => {
      if ([...this.#drafts.values()].some(isUnsaved)) {
        event.preventDefault();
      }
    });
  }

  /** @param {ListedMod[]} mods */
  setMods(mods) {
    this.#mods = mods;
    for (const [key, draft] of this.#drafts) {
      const exists = mods.some((mod) => mod.id === draft.modId && mod.files.includes(draft.file));
      if (!exists && !isUnsaved(draft)) {
        this.#drafts.delete(key);
        this.#shown = this.#shown === draft ? undefined : this.#shown;
      } else if (exists && draft === this.#shown) {
        this.#askFor(draft.modId, draft.file, NO_LINE);
      }
    }
    const own = mods.find((mod) => mod.folder && mod.files.length > 0);
    if (own && !this.#shown) {
      this.#askFor(own.id, own.files[0], NO_LINE);
    }
    this.#refresh();
  }

  /** @param {MarkedFault[]} faults */
  setFaults(faults) {
    this.#faults = faults;
    const rows = [];
    for (const { modId, file, line, message, isWarning } of faults) {
      const place = file ? `${modId}/${file}${line ? `:${line}` : ""}: ` : "";
      const button = newButton(place + message, () => this.#askFor(modId, file, line ?? 1));
      button.disabled = !file;
      button.className = isWarning ? "warning" : "";
      const row = document.createElement("li");
      row.append(button);
      rows.push(row);
    }
    element("faults").replaceChildren(...rows);
    this.#markFaults();
  }

  /** @param {FileToEdit} message */
  edit({ modId, file, line, text }) {
    const key = `${modId}/${file}`;
    let draft = this.#drafts.get(key);
    if (!draft) {
      draft = { modId, file, state: this.#box.newState(file, text), savedText: text };
      this.#drafts.set(key, draft);
    } else if (draft.savedText !== text && draft.state.doc.toString() !== text) {
      draft.state = withOutsideChange(draft.state, draft.savedText, text);
    }
    draft.savedText = text;

    this.#shown ??= draft;
    if (line !== NO_LINE) {
      this.#shown = draft;
      showPane("editor");
    }
    this.#refresh();
    if (line !== NO_LINE) {
      this.#box.goToLine(line);
    }
  }

  /** @param {string} modId @param {string} file @param {number} line */
  #askFor(modId, file, line) {
    this.#ask({ kind: "showFile", place: `${modId}/${file}:${line}` });
  }

  /** @param {string} id */
  #openMod(id) {
    const file = this.#mods.find((mod) => mod.id === id)?.files[0];
    if (file) {
      this.#askFor(id, file, 1);
    }
  }

  #shownMod() {
    return this.#mods.find((mod) => mod.id === this.#shown?.modId);
  }

  #refresh() {
    const shown = this.#shown;
    const mod = this.#shownMod();
    const ownFirst = this.#mods.toSorted((one, other) => Number(one.isBuiltIn) - Number(other.isBuiltIn));
    modList.replaceChildren(...(mod ? [] : [new Option("Choose a mod", "")]));
    for (const { id, folder, isBuiltIn } of ownFirst) {
      const note = isBuiltIn ? " (built in)" : " (shared)";
      modList.add(new Option(folder ? id : id + note, id, false, id === mod?.id));
    }
    fileList.replaceChildren();
    for (const file of mod?.files ?? []) {
      fileList.add(new Option(file, file, false, file === shown?.file));
    }

    element("no-file").hidden = Boolean(shown);
    element("code").hidden = !shown;
    if (shown) {
      this.#box.show(shown.state, !mod?.folder);
    }
    this.#markFaults();
    this.#refreshButtons();
  }

  #markFaults() {
    const shown = this.#shown;
    if (shown) {
      this.#box.mark(this.#faults.filter((fault) => fault.modId === shown.modId && fault.file === shown.file));
    }
  }

  #refreshButtons() {
    const mod = this.#shownMod();
    const save = /** @type {HTMLButtonElement} */ (element("save"));
    save.disabled = !mod?.folder || !this.#shown || !isUnsaved(this.#shown);
    for (const id of ["new-file", "add-file", "delete-file", "download-mod"]) {
      element(id).hidden = !mod?.folder;
    }
    element("copy-mod").hidden = !mod || Boolean(mod.folder);
    for (const option of fileList.options) {
      const draft = this.#drafts.get(`${mod?.id}/${option.value}`);
      option.text = draft && isUnsaved(draft) ? `${option.value} (not saved)` : option.value;
    }
  }

  #save() {
    const draft = this.#shown;
    const folder = this.#shownMod()?.folder;
    if (!draft || !folder || !isUnsaved(draft)) {
      return;
    }
    draft.savedText = draft.state.doc.toString();
    this.#folders.write(`${folder}/${draft.file}`, draft.savedText);
    this.#ask({ kind: "filesChanged" });
    this.#refreshButtons();
  }

  #download() {
    this.#save();
    this.#ask({ kind: "downloadMod", id: modList.value });
  }

  #newMod() {
    const id = prompt("What is the mod's name? Use letters, digits, _ and -.", "my_mod")?.trim();
    if (id) {
      this.#ask({ kind: "newMod", id });
    }
  }

  #newFile() {
    const mod = this.#shownMod();
    const typed = prompt("What is the file's name? For example: hedgehog.lua")?.trim();
    if (!typed || !mod) {
      return;
    }
    const file = typed.includes(".") ? typed : `${typed}.lua`;
    if (!FILE_NAME.test(file) || (file.endsWith(".ron") && file !== "mod.ron" && !file.startsWith("scenarios/"))) {
      showNotice("A file's name has letters, digits, _ and -. It ends in .lua, or is scenarios/NAME.ron.", true);
      return;
    }
    if (!this.#folders.exists(`${mod.folder}/${file}`)) {
      this.#folders.write(`${mod.folder}/${file}`, "");
    }
    this.#askFor(mod.id, file, 1);
  }

  /** @param {File[]} files */
  async #addFiles(files) {
    const folder = this.#shownMod()?.folder;
    for (const file of files) {
      const within = file.name === "mod.ron" ? "" : FOLDERS_BY_ENDING[file.name.toLowerCase().split(".").at(-1) ?? ""];
      if (within === undefined) {
        showNotice(`${file.name} was not added. A mod holds files that end in .lua, .png, .wav or .ron.`, true);
        continue;
      }
      const path = `${folder}/${within}${file.name}`;
      const bytes = await readUpload(file);
      if (bytes && (!this.#folders.exists(path) || confirm(`The mod already has ${file.name}. Replace it?`))) {
        this.#folders.write(path, bytes);
        showNotice(`Added ${within}${file.name}.`, false);
      }
    }
    this.#ask({ kind: "filesChanged" });
  }

  #deleteFile() {
    const mod = this.#shownMod();
    const file = this.#shown?.file;
    if (!mod || !confirm(`Delete ${file}? This cannot be undone.`)) {
      return;
    }
    this.#folders.remove(`${mod.folder}/${file}`);
    this.#drafts.delete(`${mod.id}/${file}`);
    this.#shown = undefined;
    this.#ask({ kind: "filesChanged" });
    const other = mod.files.find((name) => name !== file);
    if (other) {
      this.#askFor(mod.id, other, 1);
    }
  }
}
