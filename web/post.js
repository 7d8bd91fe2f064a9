// All that src/host/web/worker.rs imports: a worker's order, its way back to the page, and its interpreter.

/**
 * @typedef {object} Errand
 * @property {string} job
 * @property {string} order
 * @property {() => import("./interpreter.js").Interpreter} [interpreter]
 */
/** @typedef {{ news: string[], isInPython: boolean }} Letter */

const LETTER_MS = 100;

/** @type {Errand | undefined} */
let errand;
/** @type {string[]} */
let news = [];
let sentAt = 0;
let interpreters = 0;

/** @param {Errand} given */
export function setErrand(given) {
  errand = given;
}

export const isWorker = () => errand !== undefined;
export const givenJob = () => errand?.job;
export const givenOrder = () => errand?.order;

function flush() {
  postMessage(/** @satisfies {Letter} */ ({ news, isInPython: interpreters > 0 }));
  [news, sentAt] = [[], performance.now()];
}

function flushIfDue() {
  if (performance.now() - sentAt > LETTER_MS) {
    flush();
  }
}

/**
 * @param {string} item
 * @param {boolean} mayWait
 */
export function tell(item, mayWait) {
  news.push(item);
  (mayWait ? flushIfDue : flush)();
}

/** While there is one, the page expects letters, and takes silence for a call that never ends. */
export class Python {
  #interpreter;

  constructor() {
    if (!errand?.interpreter) {
      throw new Error("MicroPython was not sent with this job");
    }
    this.#interpreter = errand.interpreter();
    interpreters += 1;
    flush();
  }

  /** @type {import("./interpreter.js").Interpreter["put"]} */
  put(...file) {
    this.#interpreter.put(...file);
  }

  /** @param {string} line */
  send(line) {
    this.#interpreter.send(line);
    flushIfDue();
  }

  /** What is thrown is text. */
  receive() {
    try {
      return this.#interpreter.receive();
    } catch (error) {
      throw error instanceof Error ? error.message : String(error);
    }
  }

  end() {
    interpreters -= 1;
    flush();
  }
}
