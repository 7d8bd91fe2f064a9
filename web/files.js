// Files in and out, and the settings and saved games.

import { sift, walk } from "./folders.js";
import { offer } from "./program.js";

const MOST_MIB = 256;
/** @type {Set<string>} */
const notDownloaded = new Set();

/** @typedef {Parameters<typeof offer>} Offer */

/** @param {File} file */
const bytesOf = async (file) => new Uint8Array(await file.arrayBuffer());

/**
 * @param {File} file
 * @returns {Promise<Offer[]>}
 */
async function read(file) {
  if (file.size > MOST_MIB * 2 ** 20) {
    return [["refusal", `${file.name} is over ${MOST_MIB} MiB. Open it in Crabbot's download.`]];
  }
  try {
    return [["file", file.name, await bytesOf(file)]];
  } catch {
    return [["refusal", `${file.name} cannot be read. Check that it is still there, and drop it again.`]];
  }
}

/**
 * @param {string} name
 * @param {Promise<import("./folders.js").Found[]>} found
 * @returns {Promise<Offer[]>}
 */
async function readFolder(name, found) {
  try {
    const files = sift(await found).map(async ([path, file]) => /** @type {Offer} */ (["inner file", path, await bytesOf(file)]));
    return [...(await Promise.all(files)), files.length > 0 ? ["folder", name] : ["refusal", `${name} has no files in it.`]];
  } catch (error) {
    return [["refusal", `${name} ${error instanceof RangeError ? error.message : "cannot be read. Drop a zip of it."}`]];
  }
}

/**
 * Files that come together are offered between the same two frames, so that they are taken together.
 * @param {Promise<Offer[]>[]} readings
 */
async function take(readings) {
  const offers = (await Promise.all(readings)).flat();
  offer("drop", "");
  for (const offered of offers) {
    offer(...offered);
  }
}

/** @param {DataTransferItem} item */
function readDropped(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  return entry?.isDirectory ? [readFolder(entry.name, walk(entry))] : file ? [read(file)] : [];
}

export function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  /** @param {DragEvent} event */
  const drop = (event) => {
    if (event.dataTransfer?.files.length) {
      // The editor would paste the file's text.
      event.stopPropagation();
      event.preventDefault();
      void take([...event.dataTransfer.items].flatMap(readDropped));
    }
  };
  addEventListener("drop", drop, { capture: true });
  addEventListener("drop", (event) => event.preventDefault());
}

/**
 * @param {{ multiple?: boolean, webkitdirectory?: boolean }} kind
 * @param {(files: File[]) => Promise<Offer[]>[]} readAll
 */
function choose(kind, readAll) {
  const input = Object.assign(document.createElement("input"), { type: "file", ...kind });
  input.addEventListener("change", () => input.files?.length && take(readAll([...input.files])));
  input.click();
}

export function chooseFile() {
  choose({ multiple: true }, (files) => files.map(read));
}

export function chooseFolder() {
  choose({ webkitdirectory: true }, (files) => [
    readFolder(files[0].webkitRelativePath.split("/")[0], Promise.resolve(files.map((file) => [file.webkitRelativePath, file]))),
  ]);
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  notDownloaded.delete(name);
}

/** @param {string} name */
export function guardUntilDownloaded(name) {
  notDownloaded.add(name);
}

addEventListener("beforeunload", (event) => notDownloaded.size > 0 && event.preventDefault());

/**
 * Storage may be forbidden or full. Then there is nothing in it, and `store` tells of that.
 * @template Answer
 * @param {() => Answer} use
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** @param {string} key */
export const stored = (key) => ifAllowed(() => localStorage.getItem(key));

export const storedKeys = () => ifAllowed(() => Object.keys(localStorage)) ?? [];

/**
 * @param {string} key
 * @param {string | undefined} text
 */
export function store(key, text) {
  return ifAllowed(() => (text === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, text))) !== null;
}

export const memo = () => ifAllowed(() => sessionStorage.getItem("crabbot"));

/** @param {string} text */
export const leaveMemo = (text) => ifAllowed(() => sessionStorage.setItem("crabbot", text));
