// A Web Worker. Its first message is the compiled program, and each later one is a piece of work.

import { Inboxes, MAIN_INBOX, instantiate } from "./program.js";

const inboxes = new Inboxes();

/** @param {WebAssembly.Module} module */
async function start(module) {
  const program = await instantiate(module, {
    inboxes,
    environment: { ACIES_WORKER: "1" },
    imports: (copy) => ({
      acies_finish_piece: (/** @type {number} */ at, /** @type {number} */ length) => postMessage(copy(at, length)),
    }),
  });
  program.run([]);
  return program.exports.__indirect_function_table;
}

/** @type {Promise<WebAssembly.Table> | undefined} */
let functions;

onmessage = async ({ data }) => {
  if (!functions) {
    functions = start(data);
    return;
  }
  try {
    const table = await functions;
    if (data.work) {
      inboxes.put(MAIN_INBOX, data.work);
    }
    table.get(data.entry)(data.piece, Boolean(data.work));
  } catch (error) {
    // An error that nothing catches would reach the page by itself, but one in a promise does not.
    reportError(error);
  }
};
