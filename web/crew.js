// The workers that do a job's orders, for src/host/web/crew.rs.

import { compilePacked } from "./packed.js";
import { wake } from "./program.js";

const MOST_WORKERS = 8;
const PATIENCE_SECONDS = 5;
const STUCK = `the program computed for ${PATIENCE_SECONDS} s in one built-in call, where no simulated time passes, and was stopped. Look for one that never ends`;

/** @type {WebAssembly.Module} */
let program;
/** @type {Promise<WebAssembly.Module> | undefined} */
let python;
/** @type {Map<number, Crew>} */
const crews = new Map();
let lastCrew = 0;

/** @param {WebAssembly.Module} compiled */
export function setProgram(compiled) {
  program = compiled;
}

/** A core is left for the picture, if there are several. */
export function workerCount() {
  const cores = navigator.hardwareConcurrency || 1;
  return Math.min(cores > 2 ? cores - 1 : cores, MOST_WORKERS);
}

class Crew {
  /** @type {string[]} */
  news = [];
  #dismissal = new AbortController();

  /**
   * @param {string} job
   * @param {string[]} orders
   * @param {boolean} needsPython
   */
  async start(job, orders, needsPython) {
    try {
      const errand = { program, job, python: needsPython ? await (python ??= compilePacked("micropython.packed")) : undefined };
      for (const order of this.#dismissal.signal.aborted ? [] : orders) {
        this.#hire().postMessage({ ...errand, order });
      }
    } catch (error) {
      python = undefined;
      this.#fail(`what runs the program could not be loaded (${error}). Check the connection, and run it again`);
    }
  }

  #hire() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    let [isInPython, silentSeconds] = [false, 0];
    /** @param {MessageEvent<import("./post.js").Letter>} letter */
    worker.onmessage = ({ data }) => {
      [isInPython, silentSeconds] = [data.isInPython, 0];
      if (data.news.length > 0) {
        this.news = this.news.concat(data.news);
        wake();
      }
    };
    worker.onerror = (event) => {
      event.preventDefault();
      this.#fail(`the run stopped (${event.message ?? "its script did not load"}). Check the connection and the free memory, and run it again`);
    };
    // Seconds are counted, not measured, so that a slow frame or a sleeping laptop is not taken for silence.
    const watchdog = setInterval(() => isInPython && ++silentSeconds > PATIENCE_SECONDS && this.#fail(STUCK), 1000);
    this.#dismissal.signal.addEventListener("abort", () => {
      clearInterval(watchdog);
      worker.terminate();
    });
    return worker;
  }

  /** @param {string} message */
  #fail(message) {
    this.dismiss();
    this.news.push(JSON.stringify({ Done: { Err: { message } } }));
    wake();
  }

  dismiss() {
    this.#dismissal.abort();
  }
}

/** @param {Parameters<Crew["start"]>} errand */
export function startCrew(...errand) {
  const crew = new Crew();
  crews.set(++lastCrew, crew);
  void crew.start(...errand);
  return lastCrew;
}

/** @param {number} id */
export function takeNews(id) {
  return crews.get(id)?.news.splice(0) ?? [];
}

/** @param {number} id */
export function dismissCrew(id) {
  crews.get(id)?.dismiss();
  crews.delete(id);
}
