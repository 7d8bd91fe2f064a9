// What stands before the picture: the progress bar, or why there is no picture.

const curtain = /** @type {HTMLElement} */ (document.getElementById("curtain"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const wayOut = /** @type {HTMLAnchorElement} */ (document.getElementById("way-out"));
export const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));

/** @param {string} words */
export function say(words) {
  message.textContent = words;
}

export function reveal() {
  curtain.hidden = wayOut.hidden;
}

/**
 * The first failure stays, since others follow from it.
 * @param {string} words
 * @param {string} offer
 */
export function fail(words, offer = "Start again") {
  if (wayOut.hidden) {
    say(words);
    Object.assign(wayOut, { textContent: offer, hidden: false });
    progress.hidden = true;
    curtain.hidden = false;
  }
}

/** @param {string} problem */
export function refuseLink(problem) {
  fail(`This link cannot be opened: ${problem}`, "Go to the home screen");
}
