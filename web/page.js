// The browser round the canvas: its graphics, its keys and its title.

import { attendToHistory } from "./address.js";
import { attendToClipboard } from "./clipboard.js";
import { fail } from "./curtain.js";

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("crabbot"));
const probe = document.createElement("canvas").getContext("webgl2");
export const hasWebGl2 = probe !== null;

export function drawsInSoftware() {
  const names = probe?.getExtension("WEBGL_debug_renderer_info");
  return /swiftshader|llvmpipe|basic render/i.test(names ? probe?.getParameter(names.UNMASKED_RENDERER_WEBGL) : "");
}

const touchOnly = matchMedia("(hover: none) and (pointer: coarse)");

export function isHandheld() {
  return touchOnly.matches;
}

export function hasThePointer() {
  return document.pointerLockElement === canvas;
}

/**
 * The engine would cancel every key, and told not to, it would give phones no keyboard.
 * So the browser's shortcuts are shielded from it, but for those that size the text.
 * @param {KeyboardEvent} event
 */
function shieldShortcuts(event) {
  const { key, altKey } = event;
  const isChord = event.ctrlKey || event.metaKey;
  if (isChord && key === "s") {
    // It is the work that is to be saved, and not the page.
    event.preventDefault();
  } else if (event.target instanceof Element && event.target.closest("#editor")) {
    return;
  } else if (isChord && "cvx".includes(key)) {
    // These arrive as clipboard events. In a slow frame, the letter would be typed too.
    event.stopPropagation();
  } else if (isChord ? !"+=-0".includes(key) : altKey || /^F([2-9]|1\d)$/.test(key)) {
    event.preventDefault = () => {};
  }
}

export function attend() {
  attendToClipboard();
  addEventListener("keydown", shieldShortcuts, { capture: true });
  // Where a phone is emulated this size is wrong, and without it the engine works out the right one.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  canvas.addEventListener("webglcontextlost", () => fail("The browser took its graphics back. Saved games are kept."));
  addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) {
      fail("Crabbot has stopped on an error, which the browser's console shows. Saved games are kept.");
    }
  });
  attendToHistory();
  // The engine writes its window's title there.
  const showTitle = () => (document.title = canvas.getAttribute("alt") ?? document.title);
  new MutationObserver(showTitle).observe(canvas, { attributeFilter: ["alt"] });
}
