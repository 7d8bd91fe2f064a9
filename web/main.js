// Fetches the program, and starts it.

import start from "./crabbot.js";
import { setProgram } from "./crew.js";
import { fail, progress, say } from "./curtain.js";
import { acceptDrops } from "./files.js";
import { compilePacked } from "./packed.js";
import { attend, hasWebGl2 } from "./page.js";

/** @type {Transformer<Uint8Array<ArrayBuffer>>} */
const counter = {
  transform(chunk, stream) {
    progress.value += chunk.length;
    stream.enqueue(chunk);
  },
  flush: () => say("Lighting the torch…"),
};

if (hasWebGl2) {
  say(`Fetching ${(progress.max / 1e6).toFixed(0)} MB…`);
  attend();
  acceptDrops();
  try {
    const program = await compilePacked("crabbot.packed", counter);
    setProgram(program);
    await start({ module_or_path: program });
  } catch (error) {
    fail(`Crabbot could not be loaded (${error}). Check the connection, and that the browser is up to date.`);
  }
} else {
  fail("Crabbot draws with WebGL2, which this browser lacks or has turned off. Turn on graphics acceleration in its settings, try another browser, or use Crabbot's download for Windows, macOS and Linux.");
}
