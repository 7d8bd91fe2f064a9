// WebAssembly that scripts/web has packed, since a plain file server would send all its megabytes.
// scripts/web bundles this file with the library, since browsers can unpack only gzip, which is half as large again.

import { XzReadableStream } from "xz-decompress";

/**
 * @param {string} name
 * @param {Transformer<Uint8Array<ArrayBuffer>>} [watcher] Sees the bytes as they come.
 */
export async function compilePacked(name, watcher) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const unpacked = new XzReadableStream(response.body.pipeThrough(new TransformStream(watcher)));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "Content-Type": "application/wasm" } }));
}
