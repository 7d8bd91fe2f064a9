import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { drop, native, visit } from "./visitor.js";

/** The right wheel jams after 1.2 s. */
const line = (tick) => `t:${tick * 20} ml:150 mr:150 l:${tick * 6} r:${Math.min(tick, 60) * 6}\r\n`;
const lines = (from, to) => Array.from({ length: to - from }, (_, index) => line(from + index)).join("");

/** Runs in the page. As a real port does, it gives noise at any rate but its own, and has no stream while unplugged. */
function standInForSerial() {
  const robot = (window.robot = { isPlugged: true, rates: [], heard: "", stream: null });
  robot.print = (text) => {
    const bytes = new TextEncoder().encode(text);
    robot.stream?.enqueue(robot.rates.at(-1) === 9600 ? bytes : bytes.map((byte) => byte | 0x80));
  };
  robot.unplug = () => {
    robot.stream.error(new DOMException("The device has been lost.", "NetworkError"));
    robot.isPlugged = port.readable = robot.stream = null;
  };
  const port = {
    getInfo: () => ({ usbVendorId: 0x2341, usbProductId: 0x43 }),
    setSignals: async () => {},
    async open({ baudRate }) {
      if (!robot.isPlugged || port.writable) {
        throw new DOMException("Failed to open serial port.", "NetworkError");
      }
      robot.rates.push(baudRate);
      port.readable = new ReadableStream({ start: (stream) => (robot.stream = stream), cancel: () => (robot.stream = null) });
      port.writable = new WritableStream({ write: (bytes) => (robot.heard += new TextDecoder().decode(bytes)) });
    },
    close: async () => (port.readable = port.writable = null),
  };
  Object.defineProperty(navigator, "serial", { value: { requestPort: async () => port } });
}

test("a dropped capture and a dropped recording give the native summary", async (t) => {
  const capture = join(mkdtempSync(join(tmpdir(), "crabbot-")), "jammed.txt");
  writeFileSync(capture, lines(0, 200));
  const visitor = await visit(t, "", { before: () => delete Navigator.prototype.serial });
  await visitor.shown();
  await visitor.photograph("home");
  await visitor.click(640, 400);
  await visitor.photograph("twin-without-serial");

  for (const file of [capture, "../tests/fixtures/recordings/format-1.mcap"]) {
    const name = file.split("/").at(-1);
    await drop(visitor.page, name, readFileSync(file));
    await visitor.titled(`${name}: ended`);
    await visitor.press("End");
    await visitor.press("y");
    const summary = await visitor.copied();
    assert.ok(summary.length > 100, summary);
    assert.equal(native(["twin", file, "--headless"]).trimEnd().slice(-summary.trimEnd().length), summary.trimEnd());
    await visitor.photograph(`twin-${name}`);
  }
});

test("a robot on a serial port is followed through noise, an unplug and a release, and its recording is downloaded", async (t) => {
  const visitor = await visit(t, "#twin?board=textbook", { before: standInForSerial });
  const { page, press, titled } = visitor;
  const opened = () => page.waitForFunction(() => window.robot.stream);
  const print = (text) => page.evaluate((text) => window.robot.print(text), text);
  await visitor.shown();
  await visitor.click(1040, 137);
  await titled("USB 2341:0043");
  while (!/connected/.test(await page.title())) {
    await print("Hello from the robot, which has yet to move\r\n".repeat(9) + line(0));
    await visitor.frames(2);
  }
  assert.equal(await page.evaluate(() => window.robot.rates.at(-1)), 9600);
  await print(lines(1, 150));
  await titled("on \\(0,1\\) - first alert");
  await press("k");
  assert.equal(await page.evaluate(() => window.robot.heard), "ir:2\n");
  await visitor.photograph("twin-live");

  await page.evaluate(() => window.robot.unplug());
  await titled("gone");
  await page.evaluate(() => (window.robot.isPlugged = true));
  await opened();
  await press("u");
  await page.waitForFunction(() => !window.robot.stream);
  await press("u");
  await opened();
  await print(`\n${lines(150, 200)}`);
  await visitor.frames(4);

  const download = page.waitForEvent("download");
  await press("d");
  const recording = join(mkdtempSync(join(tmpdir(), "crabbot-")), (await download).suggestedFilename());
  await (await download).saveAs(recording);
  const summary = JSON.parse(native(["twin", recording, "--headless", "--json"]));
  assert.ok(summary.samples >= 200, `${summary.samples} samples`);
  assert.equal(summary.reconnects, 1);
  assert.ok(summary.alerts.some((alert) => alert.kind === "stall"));
});

test("a text field takes a paste", async (t) => {
  const visitor = await visit(t, "#twin");
  await visitor.shown();
  await visitor.page.evaluate(() => navigator.clipboard.writeText("romi"));
  await visitor.click(1100, 434);
  for (const key of ["Control+v", "Control+v", "Shift+Home", "Control+c"]) {
    await visitor.page.keyboard.press(key, { delay: key === "Shift+Home" ? 2000 : 0 });
    await visitor.frames(4);
  }
  assert.equal(await visitor.copied(), "romiromi");
});

test("a demo finds its jammed wheel", async (t) => {
  const visitor = await visit(t, "#twin");
  await visitor.shown();
  await visitor.press("j");
  await visitor.titled("first alert: stall");
});
