// A folder that was dropped or chosen, as files with their paths.

/** @typedef {[path: string, file: File]} Found */

const [MOST_FILES, MOST_MIB] = [2000, 64];
/** Clocks and copying blur a file's date by less than this. */
const BLUR_MS = 60_000;

/** @param {string} path */
const isHidden = (path) => /(^|\/)(\.|(node_modules|venv|__pycache__)(\/|$))/.test(path);

/**
 * It stops once it has too many.
 * @param {FileSystemEntry} entry
 * @param {Found[]} found
 */
export async function walk(entry, found = []) {
  const path = entry.fullPath.slice(1);
  if (isHidden(path) || found.length > MOST_FILES) {
    return found;
  }
  if (entry.isFile) {
    found.push([path, await new Promise((give, refuse) => /** @type {FileSystemFileEntry} */ (entry).file(give, refuse))]);
    return found;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const more = () => new Promise((give, refuse) => reader.readEntries(give, refuse));
  for (let entries = await more(); entries.length > 0; entries = await more()) {
    for (const inner of entries) {
      await walk(inner, found);
    }
  }
  return found;
}

/**
 * Leaves out what is no part of the program, and any binary from before the sketch was last changed.
 * @param {Found[]} found
 */
export function sift(found) {
  const dates = found.filter(([path]) => /\.(ino|pde|c|cpp|h|hpp)$/i.test(path)).map(([, file]) => file.lastModified);
  const changedAt = dates.reduce((latest, date) => Math.max(latest, date), 0);
  const kept = found.filter(([path, file]) => !isHidden(path) && !(/\.(hex|elf)$/i.test(path) && file.lastModified < changedAt - BLUR_MS));
  if (kept.length > MOST_FILES || kept.reduce((sum, [, file]) => sum + file.size, 0) > MOST_MIB * 2 ** 20) {
    throw new RangeError(`is past the limit of ${MOST_FILES} files and ${MOST_MIB} MiB. Put the program in a folder of its own.`);
  }
  return kept;
}
