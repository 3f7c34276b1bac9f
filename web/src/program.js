// One running copy of the program. The page has one, and so has each Web Worker.

import load from "acies-loader";

/** @import { Bytes } from "./messages.js" */

/** The messages that wait for the program, by the numbers of their inboxes. `src/platform/page/bridge.rs` takes them. */
export class Inboxes {
  /** @type {Map<number, Uint8Array[]>} */
  #queues = new Map();

  /** @param {number} inbox @param {Uint8Array} message */
  put(inbox, message) {
    const queue = this.#queues.get(inbox) ?? [];
    queue.push(message);
    this.#queues.set(inbox, queue);
  }

  /** @param {number} inbox */
  nextLength(inbox) {
    return this.#queues.get(inbox)?.[0]?.length ?? -1;
  }

  /** @param {number} inbox */
  take(inbox) {
    return this.#queues.get(inbox)?.shift() ?? new Uint8Array();
  }

  /** @param {number} inbox */
  close(inbox) {
    this.#queues.delete(inbox);
  }
}

export const MAIN_INBOX = 0;

/**
 * Makes a copy of the program, and does not yet run it.
 * @param {WebAssembly.Module} module
 * @param {object} options
 * @param {Inboxes} options.inboxes
 * @param {Record<string, string>} options.environment
 * @param {(copy: (address: number, length: number) => Bytes) => Record<string, Function>} options.imports
 *   Gives the functions that the program may call. They read its memory with `copy`.
 * @param {(line: string) => void} [options.print]
 */
export async function instantiate(module, { inboxes, environment, imports, print = console.log }) {
  /** @type {Record<string, any>} */
  let exports = {};
  // The buffer is looked up each time, because it is replaced whenever the memory grows.
  const memory = () => new Uint8Array(/** @type {ArrayBuffer} */ (exports.memory.buffer));
  const own = {
    acies_next_length: (/** @type {number} */ inbox) => inboxes.nextLength(inbox),
    acies_take: (/** @type {number} */ inbox, /** @type {number} */ to) => memory().set(inboxes.take(inbox), to),
    ...imports((address, length) => memory().slice(address, address + length)),
  };

  /** @type {Awaited<ReturnType<typeof load>>} */
  const loaded = await new Promise((resolve, reject) => {
    load({
      print,
      printErr: console.log,
      preRun: [(/** @type {{ ENV: object }} */ { ENV }) => Object.assign(ENV, environment)],
      /** @param {WebAssembly.Imports} usual @param {(instance: WebAssembly.Instance) => void} done */
      instantiateWasm(usual, done) {
        const all = /** @type {WebAssembly.Imports} */ ({ ...usual, env: { ...usual.env, ...own } });
        WebAssembly.instantiate(module, all).then((instance) => {
          exports = instance.exports;
          done(instance);
        }, reject);
      },
    }).then(resolve, reject);
  });
  return { files: loaded.FS, run: loaded.callMain, exports };
}

/**
 * Fetches and compiles the program. It is stored compressed, since not every server would compress it.
 * @param {(share: number) => void} onProgress
 */
export async function download(onProgress) {
  const response = await fetch(`acies.bin?${BUILD}`);
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      onProgress(received / PROGRAM_BYTES);
      output.enqueue(chunk);
    },
  });
  const stream = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(stream, { headers: { "Content-Type": "application/wasm" } }));
}
