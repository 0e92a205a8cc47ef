// Shares jobs out among some workers. An urgent job takes the worker of a less urgent one, which
// starts again later.

import { Unanswered } from "../app/engine.js";

/** The kinds of job, the most urgent first. */
export const Urgency = { AWAITED: 0, ANALYSIS: 1, REVIEW: 2 };

/**
 * @typedef {object} Options
 * @property {number} [urgency]
 * @property {boolean} [needsLast] Whether only the last worker will do, as it holds the archive.
 * @property {AbortSignal} [signal]
 * @property {(step: any) => void} [progress]
 */

/**
 * @typedef {object} Waiting
 * @property {import("./messages.js").Job} job
 * @property {import("./messages.js").Knowledge | undefined} knowledge
 * @property {number} urgency
 * @property {(answer: any) => void} resolve
 * @property {(cause: unknown) => void} reject
 * @typedef {Options & Waiting} Task
 */

/**
 * @typedef {object} Slot
 * @property {Pick<import("./worker-handle.js").WorkerHandle, "run" | "stop" | "close">} worker
 * @property {Task} [task]
 * @property {boolean} [isStopping]
 */

export class Pool {
  /** @type {Slot[]} */
  #slots;
  /** @type {Task[]} */
  #waiting = [];
  #isNarrow = false;

  /** @param {Slot["worker"][]} workers */
  constructor(workers) {
    this.#slots = workers.map((worker) => ({ worker }));
  }

  /**
   * @param {import("./messages.js").Job} job
   * @param {import("./messages.js").Knowledge | undefined} knowledge
   * @param {Options} options
   * @returns {Promise<any>} The answer. It fails if that is an error, or once the signal is given.
   */
  run(job, knowledge, options) {
    const { signal } = options;
    let abort = () => {};
    const answer = new Promise((resolve, reject) => {
      if (signal?.aborted) throw new Unanswered();
      const task = { urgency: Urgency.AWAITED, ...options, job, knowledge, resolve, reject };
      abort = () => this.#abort(task);
      signal?.addEventListener("abort", abort);
      this.#waiting.push(task);
      this.#assign();
    });
    return answer.finally(() => signal?.removeEventListener("abort", abort));
  }

  /**
   * Ends all workers, which frees their memory. Their jobs start again later.
   * @param {boolean} isNarrow Whether to use only the last worker from now on.
   */
  restart(isNarrow) {
    this.#isNarrow = isNarrow;
    this.#endWorkers();
    this.#assign();
  }

  /** Ends all workers for good. No job is answered after this. */
  close() {
    this.#endWorkers();
    this.#slots = [];
  }

  #endWorkers() {
    for (const slot of this.#slots) {
      slot.isStopping = slot.task !== undefined;
      slot.worker.close();
    }
  }

  /** @param {Task} task */
  #abort(task) {
    this.#waiting = this.#waiting.filter((other) => other !== task);
    const slot = this.#slots.find((it) => it.task === task);
    if (slot) this.#stop(slot);
    task.reject(new Unanswered());
  }

  /** @param {Slot} slot */
  #stop(slot) {
    slot.isStopping = true;
    slot.worker.stop();
  }

  #assign() {
    /** The slots that will soon be free, and that a waiting task counts on. */
    const promised = new Set();
    for (const task of this.#waiting.toSorted((a, b) => a.urgency - b.urgency)) {
      const fitting = task.needsLast || this.#isNarrow ? this.#slots.slice(-1) : this.#slots;
      const slots = fitting.filter((slot) => !promised.has(slot));
      // The first workers are worth a short wait, since the later ones may have no weights yet.
      const slot = slots.find((it) => !it.task || it.isStopping) ?? leastUrgent(slots, task);
      if (slot?.task) {
        promised.add(slot);
        this.#stop(slot);
      } else if (slot) {
        this.#waiting.splice(this.#waiting.indexOf(task), 1);
        this.#start(slot, task);
      }
    }
  }

  /**
   * @param {Slot} slot
   * @param {Task} task
   */
  async #start(slot, task) {
    slot.task = task;
    const answer = await slot.worker
      .run(task.job, task.knowledge, task.progress)
      .catch((cause) => ({ error: cause.message, stopped: slot.isStopping }));
    slot.task = undefined;
    slot.isStopping = false;
    if (task.signal?.aborted) task.reject(new Unanswered());
    else if (answer.stopped) this.#waiting.unshift(task);
    else if (answer.error) task.reject(new Error(answer.error));
    else task.resolve(answer);
    this.#assign();
  }
}

/**
 * The slot whose task is the least urgent, if that is less urgent than `rival`.
 * @param {Slot[]} slots
 * @param {Task} rival
 */
function leastUrgent(slots, rival) {
  const urgency = (/** @type {Slot} */ slot) => slot.task?.urgency ?? 0;
  const [least] = slots.toSorted((a, b) => urgency(b) - urgency(a));
  return least && urgency(least) > rival.urgency ? least : undefined;
}
