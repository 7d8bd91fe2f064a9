// The editor that lies over the picture. CodeMirror is fetched when it is first shown.

import { wake } from "./program.js";

/**
 * As `Sheet` in src/host/page.rs.
 * @typedef {{ file: string, text: string, line: number | null, is_fault: boolean, is_sought: boolean, rect: number[] }} Sheet
 */

const PAUSE_MS = 500;

const frame = /** @type {HTMLElement} */ (document.getElementById("editor"));
/** @type {import("./codemirror.js").Editor | undefined} */
let editor;
/** @type {Promise<void> | undefined} */
let loading;
/**
 * What the program last showed, or was given.
 * @type {Sheet | undefined}
 */
let shown;
/**
 * By file, until the program takes it.
 * @type {Map<string, string>}
 */
const edits = new Map();
let [isWanted, isTyping, timer] = [false, false, 0];

function handOver() {
  clearTimeout(timer);
  if (isTyping && shown && editor) {
    edits.set(shown.file, editor.text());
    wake();
  }
  isTyping = false;
}

function noteTyping() {
  isTyping = true;
  clearTimeout(timer);
  timer = setTimeout(handOver, PAUSE_MS);
}

async function load() {
  frame.textContent = "Fetching the editor…";
  try {
    const { Editor } = await import("./codemirror.js");
    frame.textContent = "";
    editor = new Editor(frame, noteTyping);
    wake();
  } catch {
    frame.textContent = "The editor could not be fetched. Check the connection, and reload: your work is kept.";
  }
}

frame.addEventListener("focusout", handOver);
addEventListener("beforeunload", (event) => (isTyping || edits.size > 0) && event.preventDefault());
// The engine listens on the document, and would take these for its own.
for (const kind of ["copy", "cut", "paste"]) {
  frame.addEventListener(kind, (event) => event.stopPropagation());
}

/** @param {string} json */
export function edit(json) {
  /** @type {Sheet} */
  const sheet = JSON.parse(json);
  const [left, top, width, height] = sheet.rect.map((share) => `${100 * share}%`);
  Object.assign(frame.style, { left, top, width, height });
  [isWanted, frame.hidden] = [true, false];
  loading ??= load();
  if (!editor) {
    return undefined;
  }
  const isAnother = shown?.file !== sheet.file;
  if (isAnother) {
    handOver();
  }
  const edited = edits.get(sheet.file);
  if (edits.delete(sheet.file)) {
    // The program acts on it in the next frame, for which nothing else would ask.
    setTimeout(wake);
  }
  if (isAnother || shown?.text !== sheet.text) {
    editor.open(sheet.file, edited ?? sheet.text);
  }
  if (isAnother || sheet.is_sought || shown?.line !== sheet.line || shown.is_fault !== sheet.is_fault) {
    editor.mark(sheet.line, sheet.is_fault);
  }
  shown = { ...sheet, text: edited ?? sheet.text };
  return edited;
}

export function endFrame() {
  frame.hidden = !isWanted;
  isWanted = false;
}
