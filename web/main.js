// Fetches the program, and starts it.

import start from "./crabbot.js";
import { fail, progress, say } from "./curtain.js";
import { acceptDrops } from "./files.js";
import { attend, hasWebGl2 } from "./page.js";

/** It is packed here, since a plain file server would send all its megabytes. */
async function fetchProgram() {
  const response = await fetch(new URL("crabbot.packed", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.value += chunk.length;
      stream.enqueue(chunk);
    },
    flush: () => say("Lighting the torch…"),
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked, { headers: { "Content-Type": "application/wasm" } });
}

if (hasWebGl2) {
  say(`Fetching ${(progress.max / 1e6).toFixed(0)} MB…`);
  attend();
  acceptDrops();
  try {
    await start({ module_or_path: await fetchProgram() });
  } catch (error) {
    fail(`Crabbot could not be loaded (${error}). Check the connection, and that the browser is up to date.`);
  }
} else {
  fail("Crabbot draws with WebGL2, which this browser lacks or has turned off. Turn on graphics acceleration in its settings, try another browser, or use Crabbot's download for Windows, macOS and Linux.");
}
