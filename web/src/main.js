// Loads the program, and connects it to the parts of the page.

import { Editor } from "./editor.js";
import { copyToClipboard, fieldImports, setIdle, wake } from "./field.js";
import { FilesPane } from "./files.js";
import { Folders, nameOf } from "./folders.js";
import { Jobs } from "./jobs.js";
import { offerDownload, setUpPanes, showFailure, showNotice, showPane, showProgress } from "./layout.js";
import { Inboxes, MAIN_INBOX, download, instantiate } from "./program.js";
import { playSound, setUpSound } from "./sound.js";
import { Storage } from "./storage.js";

/** @import { Ask, Bytes, ToPage } from "./messages.js" */

/** The program's working folder. All that is in it is kept between visits. */
const HOME = "/acies";

const parameters = new URLSearchParams(location.search);
const inboxes = new Inboxes();

/** @type {Ask} */
function ask(request) {
  inboxes.put(MAIN_INBOX, new TextEncoder().encode(JSON.stringify(request)));
  wake();
}

/**
 * @param {ToPage} message
 * @param {Bytes} attachment
 * @param {{ editor: Editor, folders: Folders }} parts
 */
function hear(message, attachment, { editor, folders }) {
  switch (message.kind) {
    case "mods":
      return editor.setMods(message.mods);
    case "faults":
      return editor.setFaults(message.faults);
    case "edit":
      return editor.edit(message);
    case "showFiles":
      return showPane("files");
    case "download":
      return offerDownload(message.name, attachment);
    case "downloadFile":
      return offerDownload(nameOf(message.path), folders.read(message.path));
    case "sound":
      return playSound(new Float32Array(attachment.buffer), message.samplesPerSecond, message.gains);
    case "idle":
      return setIdle(message.isIdle);
    case "notice":
      return showNotice(message.text, message.isRefusal);
  }
}

/** @param {WebAssembly.Module} module @param {(message: ToPage, attachment: Bytes) => void} onMessage */
function instantiateWithWindow(module, onMessage) {
  const jobs = new Jobs(module, inboxes);
  const decoder = new TextDecoder();
  return instantiate(module, {
    inboxes,
    environment: parameters.has("trace") ? { ACIES_TRACE: "1" } : {},
    imports: (copy) => ({
      ...fieldImports(),
      /** @type {(at: number, length: number) => void} */
      sapp_set_clipboard: (at, length) => copyToClipboard(decoder.decode(copy(at, length))),
      /** @type {(json: number, jsonLength: number, attachment: number, attachmentLength: number) => void} */
      acies_tell: (json, jsonLength, attachment, attachmentLength) => {
        const message = JSON.parse(decoder.decode(copy(json, jsonLength)));
        const bytes = copy(attachment, attachmentLength);
        // It is heard after the frame, so that nothing that the page does can call the program while it is running.
        queueMicrotask(() => onMessage(message, bytes));
      },
      /** @type {(entry: number, work: number, length: number, pieces: number, isUrgent: number) => number} */
      acies_start_job: (entry, work, length, pieces, isUrgent) =>
        jobs.start(entry, copy(work, length), pieces, Boolean(isUrgent)),
      /** @type {(job: number) => void} */
      acies_stop_job: (job) => jobs.stop(job),
    }),
  });
}

async function start() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    throw new Error("this browser has no WebGL 2, or has it switched off");
  }
  const module = await download(showProgress);
  const program = await instantiateWithWindow(module, (message, bytes) => hear(message, bytes, { editor, folders }));
  program.files.mkdir(HOME);
  program.files.chdir(HOME);

  const folders = new Folders(program.files);
  const editor = new Editor(folders, ask);
  const filesPane = new FilesPane(folders, ask);
  const storage = new Storage(folders, (isFromAnotherTab) => {
    filesPane.refresh();
    if (isFromAnotherTab) {
      ask({ kind: "filesChanged" });
    }
  });
  await storage.start();
  filesPane.refresh();
  setUpPanes();
  setUpSound();

  const battle = parameters.get("battle");
  if (battle) {
    ask({ kind: "open", path: battle });
  }
  window.wasm_exports = program.exports;
  window.wasm_memory = program.exports.memory;
  if (program.run([]) !== 0) {
    throw new Error("one of your mods may be in the way, and you can delete it under Files");
  }
}

start().catch((error) => {
  showFailure(`Acies could not start: ${error.message}.`);
  console.error(error);
});
