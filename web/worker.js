// Carries out one order, with the program that the page has compiled already.

import { initSync } from "./headless.js";
import { Interpreter } from "./interpreter.js";
import { setErrand } from "./post.js";

/** @param {MessageEvent<{ program: WebAssembly.Module, python?: WebAssembly.Module, job: string, order: string }>} message */
self.onmessage = ({ data: { program, python, job, order } }) => {
  setErrand({ job, order, interpreter: python && (() => new Interpreter(python)) });
  initSync({ module: program });
  close();
};
