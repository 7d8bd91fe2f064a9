// Serves the built site with no special header, and visits it in Chromium, or in the Firefox that $FIREFOX names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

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

export const isFirefox = Boolean(process.env.FIREFOX);
// Firefox has WebGL only with a display, such as xvfb-run's. Playwright 1.65 sends a command that Firefox 153 lacks.
const browser = await (isFirefox
  ? firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: { "webgl.force-enabled": true, "dom.events.testing.asyncClipboard": true },
    })
  : chromium.launch({
      executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    }));
after(() => browser.close().then(() => server.close()));

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, target));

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

/** A real file or folder, by the browser's own dragging. */
export async function dropFromDisk(page, path) {
  const input = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await input.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data: { items: [], files: [path], dragOperationsMask: 1 } });
  }
}

/** The test fails if anything is written to the console as an error. */
export async function visit(test, fragment, { before, ...device } = {}) {
  const permissions = isFirefox ? [] : ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, permissions, ...device });
  context.setDefaultTimeout(PATIENCE);
  const errors = [];
  test.after(() => context.close().then(() => assert.deepEqual(errors, [])));
  if (before) {
    await context.addInitScript(before);
  }
  return openTab(context, fragment, { errors, hasTouch: device.hasTouch });
}

async function openTab(context, fragment, { errors, hasTouch }) {
  const page = await context.newPage();
  page.on("console", (line) => /error/i.test(line.type() + line.text()) && errors.push(line.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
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
    /** It has the same storage. */
    anotherTab: (fragment) => openTab(context, fragment, { errors, hasTouch }),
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
      await (hasTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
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
      await page.screenshot({ path: fileURLToPath(new URL(`screenshots/${isFirefox ? "firefox-" : ""}${name}.png`, target)) });
    },
  };
}
