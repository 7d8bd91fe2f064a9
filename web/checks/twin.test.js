import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";
import { PHONE, drop, native, visit } from "./visitor.js";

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

const SMALL = { viewport: { width: 900, height: 560 } };
const BOARD = "...P\nWG..\n....\n..P.\n";
const RECORDING = readFileSync("../tests/fixtures/recordings/format-2.mcap");
const WRONG_FILES = {
  "photo.png": Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"),
  "empty.txt": "",
  "empty.toml": "",
  "homework.zip": "PK\x03\x04",
  "main.py": "x = 0\ny = 0\n",
  "lap.toml": "picture = 'lap.png'",
  "short-row.txt": "...P\nWGP\n....\n..P.\n",
};
/** 600 mm north, under names of the robot's own. */
const OWN_NAMES = Array.from({ length: 201 }, (_, tick) => `millis:${tick * 50} posX:0 posY:${tick * 3}\n`).join("");

async function summaryOf(visitor) {
  await visitor.frames(8);
  await visitor.press("y");
  return visitor.copied();
}

/** Presses the key that downloads a file, and gives the path of that. */
async function downloadBy(visitor, key) {
  const download = visitor.page.waitForEvent("download");
  await visitor.press(key);
  const path = join(mkdtempSync(join(tmpdir(), "crabbot-")), (await download).suggestedFilename());
  await (await download).saveAs(path);
  return path;
}

/** Gives a way to print, once the twin has found the port's baud rate. */
async function plugIn({ page, press, titled, frames }) {
  const print = (text) => page.evaluate((text) => window.robot.print(text), text);
  await press("p");
  await titled("USB 2341:0043");
  while (!/connected/.test(await page.title())) {
    await print("Hello from the robot, which has yet to move\r\n".repeat(9));
    await frames(2);
  }
  return print;
}

test("a dropped capture and a dropped recording give the native summary", async (t) => {
  const capture = join(mkdtempSync(join(tmpdir(), "crabbot-")), "jammed.txt");
  writeFileSync(capture, lines(0, 200));
  const visitor = await visit(t, "", { before: () => delete Navigator.prototype.serial });
  await visitor.shown();
  await visitor.photograph("home");
  await visitor.click(640, 560);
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

  const recording = await downloadBy(visitor, "d");
  const summary = JSON.parse(native(["twin", recording, "--headless", "--json"]));
  assert.ok(summary.samples >= 200, `${summary.samples} samples`);
  assert.equal(summary.reconnects, 1);
  assert.ok(summary.alerts.some((alert) => alert.kind === "stall"));
});

test("a live run loses nothing to wrong files, marks an unplug, and is read again under new names", async (t) => {
  const visitor = await visit(t, "#twin", { before: standInForSerial, ...SMALL });
  const { page, press, titled } = visitor;
  await visitor.shown();
  await visitor.photograph("twin-small-picker");
  const print = await plugIn(visitor);
  const printed = OWN_NAMES.split(/(?<=\n)/);
  await print("\n");
  for (const [name, content] of Object.entries({ "old.mcap": RECORDING, ...WRONG_FILES })) {
    await print(printed.splice(0, 20).join(""));
    await drop(page, name, content);
    await visitor.frames(2);
  }
  await visitor.photograph("twin-small-refusal");
  await page.evaluate(() => window.robot.unplug());
  await titled("gone");
  await page.waitForTimeout(5000);
  await page.evaluate(() => (window.robot.isPlugged = true));
  await page.waitForFunction(() => window.robot.stream);
  await print(`\n${printed.join("")}`);
  await visitor.frames(4);

  const summary = JSON.parse(native(["twin", await downloadBy(visitor, "d"), "--headless", "--json"]));
  assert.equal(summary.samples, 201);
  assert.ok(summary.alerts.some((alert) => alert.message.includes("link was lost")));
  await press("a");
  await titled("mcap: ended");
  assert.match(await summaryOf(visitor), /201 samples[^]*y 600 mm/);
});

test("names hold through a board and a saved profile, and a recording keeps its own", async (t) => {
  const visitor = await visit(t, "#twin", SMALL);
  const { page, titled } = visitor;
  await visitor.shown();
  await drop(page, "own-names.txt", OWN_NAMES);
  await titled("own-names.txt: ended");
  await visitor.press("a");
  await drop(page, "today.txt", BOARD);
  assert.match(await summaryOf(visitor), /y 600 mm/);
  await visitor.photograph("twin-small-names");

  const profile = await downloadBy(visitor, "w");
  assert.match(profile, /profile\.toml$/);
  await drop(page, "maxwell.txt", `${readFileSync(profile)}`.replace('"posY"', '"posY", scale = 0.5'));
  assert.match(await summaryOf(visitor), /y 300 mm/);

  await drop(page, "other.mcap", RECORDING);
  await titled("other.mcap: ended");
  const own = native(["twin", "../tests/fixtures/recordings/format-2.mcap", "--headless"]);
  assert.ok(own.includes(await summaryOf(visitor)));
  for (const length of [100, RECORDING.length >> 1]) {
    await drop(page, `cut-${length}.mcap`, RECORDING.subarray(0, length));
    await titled(`cut-${length}.mcap: ended`);
    assert.match(await summaryOf(visitor), /was cut off/);
  }
  await visitor.photograph("twin-small-cut");
});

for (const fragment of ["", "#sim?seed=2&agent=human", "#cave?seed=2"]) {
  test(`a wrong file leaves ${fragment || "the home screen"} as it was`, async (t) => {
    const visitor = await visit(t, fragment, SMALL);
    await visitor.shown();
    await visitor.frames(8);
    const onShow = async () => [await visitor.page.title(), visitor.page.url()];
    const before = await onShow();
    const files = Object.entries({ ...WRONG_FILES, ...(fragment && { "run.mcap": RECORDING }) });
    // Home hands a program or a course to the workbench.
    for (const [name, content] of files.filter(([name]) => fragment || !/^(main|homework|lap)\./.test(name))) {
      await drop(visitor.page, name, content);
      await visitor.frames(2);
    }
    await visitor.photograph(`refusal-${fragment.slice(1, 4) || "home"}`);
    assert.deepEqual(await onShow(), before);
  });
}

test("a phone is asked which name is which", async (t) => {
  const visitor = await visit(t, "#twin", PHONE);
  await visitor.shown();
  await visitor.photograph("twin-phone-picker");
  await drop(visitor.page, "own-names.txt", OWN_NAMES);
  await visitor.titled("own-names.txt: ended");
  await visitor.photograph("twin-phone-names");
  await visitor.press("a");
  await visitor.press("n");
  await visitor.press("End");
  await visitor.titled("on \\(0,2\\)");
  await visitor.photograph("twin-phone-verdict");
});

test("a text field takes a paste", async (t) => {
  const visitor = await visit(t, "#twin");
  await visitor.shown();
  await visitor.page.evaluate(() => navigator.clipboard.writeText("romi"));
  await visitor.click(1100, 498);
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

test("a dropped log is fitted, downloaded and handed to the workbench", async (test) => {
  const visitor = await visit(test, "#twin?robot=nanonav", SMALL);
  await visitor.titled("choose a source");
  await visitor.press("m");
  await drop(visitor.page, "steps.txt", readFileSync("../tests/fixtures/nanonav-steps.txt"));
  await visitor.pressUntil("f", ": fitted");
  assert.match(readFileSync(await downloadBy(visitor, "s"), "utf8"), /^# The NanoNav[^]*lag_seconds = 0\.06/);
  await visitor.press("t");
  await visitor.titled("Workbench");
});
