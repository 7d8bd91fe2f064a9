// Serves the built site with no special header, and visits it in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const target = new URL("../../target/", import.meta.url);
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const PATIENCE = 60_000;

export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://site").pathname.replace(/\/$/, "/index.html");
  const body = await readFile(new URL(`web${path}`, target)).catch(() => undefined);
  response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
export const site = `http://127.0.0.1:${server.address().port}/`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
after(() => browser.close().then(() => server.close()));

/** What the desktop's program prints. */
export function native(words, input = "") {
  const program = process.env.CRABBOT ?? fileURLToPath(new URL("release/crabbot", target));
  return execFileSync(program, words, { input, encoding: "utf8" });
}

/** As if dragged from the desktop. */
export function drop(page, name, content) {
  return page.evaluate(([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, [name, [...Buffer.from(content)]]);
}

/** The test fails if anything is written to the console as an error. */
export async function visit(test, fragment, { before, ...device } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...device });
  context.setDefaultTimeout(PATIENCE);
  const [page, errors] = [await context.newPage(), []];
  page.on("console", (line) => /error/i.test(line.type() + line.text()) && errors.push(line.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  test.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  if (before) {
    await page.addInitScript(before);
  }
  await page.goto(`${site}${fragment}`);

  const frames = async (count) => {
    for (let frame = 0; frame < count; frame++) {
      await page.evaluate(() => new Promise(requestAnimationFrame));
    }
  };
  const press = async (key) => {
    await page.keyboard.press(key);
    await frames(4);
  };
  return {
    page,
    frames,
    press,
    async pressUntil(key, words) {
      while (!(await page.title()).includes(words)) {
        await press(key);
      }
    },
    shown: () => page.waitForSelector("#curtain", { state: "hidden" }),
    /** The page's title tells what state the screen is in. */
    titled: (words) =>
      page
        .waitForFunction((words) => new RegExp(words).test(document.title), words)
        .catch(async () => assert.match(await page.title(), new RegExp(words))),
    async click(x, y) {
      await frames(3);
      await (device.hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
      await frames(4);
    },
    async swipe(from, to) {
      const screen = await context.newCDPSession(page);
      for (const [type, ...points] of [["touchStart", from], ["touchMove", to], ["touchEnd"]]) {
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
        await frames(3);
      }
    },
    copied: () => page.evaluate(() => navigator.clipboard.readText()),
    async photograph(name) {
      await frames(6);
      await page.screenshot({ path: fileURLToPath(new URL(`screenshots/${name}.png`, target)) });
    },
  };
}
