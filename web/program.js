// Calls into the program: its tasks' turns, and what the user hands to it.

/** @typedef {(kind: "drop" | "file" | "inner file" | "folder" | "port" | "refusal", text: string, bytes?: Uint8Array) => void} Report */

/** Gives the program's tasks a turn. */
export let work = () => {};
/** @type {Report} */
export let offer = () => {};
/** Asks for a frame. */
export let wake = () => {};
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

/** @param {() => void} waker */
export function setWaker(waker) {
  wake = waker;
}
