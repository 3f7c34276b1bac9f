// Hands the pieces of background work out to Web Workers. `src/platform/page/workers.rs` is the other half.

/** @import { Inboxes } from "./program.js" */

/**
 * @typedef {object} Job
 * @property {number} id It is also the number of the inbox that its results go to.
 * @property {number} entry The function of the program that does a piece.
 * @property {Uint8Array} work
 * @property {number} pieces
 * @property {number} nextPiece
 * @property {number[]} returned The pieces that a worker was given, and was ended before it did.
 * @property {boolean} isStopped
 */

/**
 * @typedef {object} Helper
 * @property {Worker} worker
 * @property {Job | undefined} latestJob The job whose work it has.
 * @property {{ job: Job, piece: number }[]} queue It is doing the first of these.
 */

/** A worker is given its next piece ahead of time, so that it does not wait while the page draws a frame. */
const LONGEST_QUEUE = 2;
/** A worker that is still on a stopped job after this many milliseconds is ended. A new one takes a while to start. */
const PATIENCE = 400;
const MOST_WORKERS = 8;

class Pool {
  /** @type {Helper[]} */
  #helpers = [];
  /** @type {Job[]} */
  #jobs = [];
  #module;
  #inboxes;
  #size;

  /** @param {WebAssembly.Module} module @param {Inboxes} inboxes @param {number} size */
  constructor(module, inboxes, size) {
    this.#module = module;
    this.#inboxes = inboxes;
    this.#size = size;
  }

  /** @param {Job} job */
  add(job) {
    this.#jobs.push(job);
    this.#handOut();
  }

  /** @param {number} id */
  stop(id) {
    const job = this.#jobs.find((other) => other.id === id);
    if (job) {
      job.isStopped = true;
      this.#jobs = this.#jobs.filter((other) => other !== job);
      this.#endSlowWorkersLater();
    }
  }

  #endSlowWorkersLater() {
    for (const helper of this.#helpers) {
      const current = helper.queue[0];
      if (current?.job.isStopped) {
        setTimeout(() => {
          if (helper.queue[0] === current) {
            this.#end(helper);
          }
        }, PATIENCE);
      }
    }
  }

  #startHelper() {
    const worker = new Worker(`worker.js?${BUILD}`, { type: "module" });
    /** @type {Helper} */
    const helper = { worker, latestJob: undefined, queue: [] };
    worker.postMessage(this.#module);
    worker.onmessage = ({ data }) => {
      this.#finishPiece(helper, data);
      this.#endSlowWorkersLater();
      this.#handOut();
    };
    worker.onerror = () => {
      this.#finishPiece(helper, new Uint8Array());
      this.#end(helper);
    };
    this.#helpers.push(helper);
    return helper;
  }

  /** @param {Helper} helper @param {Uint8Array} result It is empty if the worker crashed. */
  #finishPiece(helper, result) {
    const done = helper.queue.shift();
    if (done && !done.job.isStopped) {
      const message = new Uint8Array(4 + result.length);
      new DataView(message.buffer).setUint32(0, done.piece, true);
      message.set(result, 4);
      this.#inboxes.put(done.job.id, message);
    }
  }

  /** @param {Helper} helper */
  #end(helper) {
    helper.worker.terminate();
    this.#helpers = this.#helpers.filter((other) => other !== helper);
    for (const { job, piece } of helper.queue.splice(0)) {
      job.returned.push(piece);
    }
    this.#handOut();
  }

  /** An idle worker comes first, then a new one, and then one that has room in its queue. */
  #freeHelper() {
    const idle = this.#helpers.find((helper) => helper.queue.length === 0);
    if (idle) {
      return idle;
    }
    if (this.#helpers.length < this.#size) {
      return this.#startHelper();
    }
    return this.#helpers.find((helper) => helper.queue.length < LONGEST_QUEUE);
  }

  #handOut() {
    for (;;) {
      const job = this.#jobs.find((other) => other.returned.length > 0 || other.nextPiece < other.pieces);
      const helper = job && this.#freeHelper();
      if (!job || !helper) {
        return;
      }
      // The job goes to the back, so that all jobs share the workers evenly.
      this.#jobs = [...this.#jobs.filter((other) => other !== job), job];

      const piece = job.returned.shift() ?? job.nextPiece++;
      helper.worker.postMessage({ entry: job.entry, piece, work: helper.latestJob === job ? undefined : job.work });
      helper.latestJob = job;
      helper.queue.push({ job, piece });
    }
  }
}

export class Jobs {
  #latestId = 0;
  #inboxes;
  #urgent;
  #patient;

  /** @param {WebAssembly.Module} module @param {Inboxes} inboxes */
  constructor(module, inboxes) {
    // Workers cannot be told to give way to the page, so one core is left for it.
    const spareCores = Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), MOST_WORKERS);
    this.#inboxes = inboxes;
    this.#urgent = new Pool(module, inboxes, 1);
    this.#patient = new Pool(module, inboxes, spareCores);
  }

  /** @param {number} entry @param {Uint8Array} work @param {number} pieces @param {boolean} isUrgent */
  start(entry, work, pieces, isUrgent) {
    this.#latestId += 1;
    const pool = isUrgent ? this.#urgent : this.#patient;
    pool.add({ id: this.#latestId, entry, work, pieces, nextPiece: 0, returned: [], isStopped: false });
    return this.#latestId;
  }

  /** @param {number} id */
  stop(id) {
    this.#urgent.stop(id);
    this.#patient.stop(id);
    this.#inboxes.close(id);
  }
}
