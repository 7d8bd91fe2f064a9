// Calls into the program: its tasks' turns, and what the user hands to it.

/** @typedef {(kind: "file" | "port" | "refusal", text: string, bytes?: Uint8Array) => void} Report */

/** Gives the program's tasks a turn. */
export let work = () => {};
/** @type {Report} */
export let offer = () => {};
let timer = 0;

/** @param {() => void} turn */
export function setWork(turn) {
  work = turn;
}

/** @param {number} milliseconds */
export function workIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(work, milliseconds);
}

/** @param {Report} report */
export function watchOffers(report) {
  offer = report;
}
