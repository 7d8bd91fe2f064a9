#!/usr/bin/env node
// The site's interpreter, behind the command line and the pipes that the download expects of its own.

import { execFileSync } from "node:child_process";
import { readFileSync, readSync, readdirSync, statSync, writeSync } from "node:fs";
import { Interpreter, Starved } from "../../interpreter.js";

if (!process.argv.includes("-X")) {
  console.log("1 27");
  process.exit();
}

const [site, modules] = ["target/web/", "assets/micropython/"].map((path) => new URL(`../../../${path}`, import.meta.url));
const packed = readdirSync(site, { recursive: true }).find((path) => path.endsWith("micropython.packed"));
const python = new Interpreter(new WebAssembly.Module(execFileSync("xz", ["--decompress"], { input: readFileSync(new URL(packed, site)) })));
for (const name of readdirSync(modules).filter((name) => name.endsWith(".py"))) {
  python.put(true, name, readFileSync(new URL(name, modules)));
}
python.put(true, "arguments", Buffer.from(["", ...process.argv.slice(-2)].join("\0")));
for (const path of readdirSync(".", { recursive: true }).filter((path) => statSync(path).isFile())) {
  python.put(false, path, readFileSync(path));
}

const buffer = Buffer.alloc(1 << 16);
for (;;) {
  try {
    writeSync(1, `${python.receive()}\n`);
  } catch (error) {
    if (!(error instanceof Starved)) {
      throw error;
    }
    let lines = "";
    while (!lines.endsWith("\n")) {
      lines += buffer.toString("latin1", 0, readSync(0, buffer) || process.exit());
    }
    python.send(lines.slice(0, -1));
  }
}
