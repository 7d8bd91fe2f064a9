import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { drop, dropFromDisk, inProject, native, visit } from "./visitor.js";

const scratch = mkdtempSync(`${tmpdir()}/crabbot-`);
after(() => rmSync(scratch, { recursive: true }));

const WENT_WELL = "run \\d+: (Finished|Home with the gold)";
const COPY_LINK = [1224, 23];
const SMALL = { viewport: { width: 900, height: 560 } };
const PICO = inProject("examples/micropython/line_follower");

/** Runs it until so many have ended, and holds the odds to the command's. */
async function checkOdds({ page, press, titled, photograph }, name, runs, words) {
  await press("g");
  if (runs < 100) {
    await page.waitForFunction((runs) => document.title.match(/(\d+) of 100 runs/)?.[1] >= runs, runs, { timeout: 600_000 });
    await press("g");
  }
  await page.waitForFunction(() => document.title.includes("succeed"), null, { timeout: 600_000 });
  await titled("\\d+ of \\d+ succeed");
  await photograph(`${name}-odds`);
  const [passed, of] = (await page.title()).match(/(\d+) of (\d+) succeed/).slice(1).map(Number);
  const { success } = JSON.parse(native(["trials", "--json", "--conditions=demo-day", `--runs=${runs}`, ...words]));
  const [low, high] = success.interval;
  assert.ok(low <= passed / of && passed / of <= high, `${passed} of ${of} against ${JSON.stringify(success)}`);
}

/** Gives the keys back to the picture. */
const leaveEditor = ({ page }) => page.locator("#crabbot").focus();

/** Adds lines to the top of the file on show. */
async function type({ page, press }, text) {
  await leaveEditor({ page });
  await press("1");
  await page.click(".cm-content");
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText(text);
}

for (const [example, runs, image, kit, floor] of [
  ["line-follower", 100, "LineFollower", "uno-car", "oval"],
  ["micromouse", 4, "Micromouse", "micromouse", "maze"],
]) {
  test(`the example ${example} is run, miswired, mended and given its odds`, async (t) => {
    const visitor = await visit(t, `#workbench?example=${example}`);
    const { page, press, titled, photograph } = visitor;
    await titled(WENT_WELL);
    await press("End");
    await photograph(`${example}-run`);
    const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
    assert.doesNotMatch(fetched.join(), /micropython/);

    const robot = native(["robot", kit]);
    await drop(page, "ours.toml", robot.replace(/^(left_motor = .*)forward(.*)backward/m, "$1backward$2forward"));
    await titled("run 2: (?!Finished|Running)");
    await press("End");
    await photograph(`${example}-broken`);
    await drop(page, "ours.toml", robot);
    await titled(WENT_WELL);
    await checkOdds(visitor, example, runs, ["--firmware", inProject(`assets/examples/${image}.elf`), "--robot", kit, "--floor", floor]);
  });
}

for (const [example, runs, words] of [
  ["pico-follower", 8, ["--firmware", PICO, "--robot", `${PICO}/robot.toml`, "--floor=oval"]],
  ["avoider", 4, ["--firmware", inProject("examples/micropython/avoider"), "--robot=avoider", "--floor=room"]],
  ["wumpus", 4, ["--firmware", inProject("examples/micropython/wumpus"), "--robot=nanonav"]],
]) {
  test(`the example ${example} is run, broken at a line, mended and given its odds`, async (t) => {
    const visitor = await visit(t, `#workbench?example=${example}`);
    const { page, press, titled, photograph } = visitor;
    await titled(WENT_WELL);
    await press("End");
    await photograph(`${example}-run`);

    await type(visitor, "\nsped = speeed * 2\n");
    await titled("main.py, line 2");
    assert.equal(await page.textContent(".cm-line.fault"), "sped = speeed * 2");
    await photograph(`${example}-broken`);
    await page.keyboard.press("Control+z");
    await titled(WENT_WELL);
    assert.equal(await page.locator(".cm-line.fault").count(), 0);
    await leaveEditor(visitor);
    await checkOdds(visitor, example, runs, words);
    assert.ok(await page.isHidden("#editor"));
  });
}

test("an endless call and a full memory are stopped, and the page goes on", async (t) => {
  const visitor = await visit(t, "#workbench?example=pico-follower");
  const { page, titled, photograph } = visitor;
  await titled(WENT_WELL);
  await type(visitor, "all(range(1, 10**9)) and all(range(1, 10**9))\n");
  await titled("It cannot run");
  await photograph("endless");
  await page.keyboard.press("Control+z");
  await titled(WENT_WELL);
  await page.keyboard.insertText("log = []\nwhile True: log.append([0] * 99)\n");
  await titled("main.py, line 2");
  await photograph("full-memory");
});

test("work outlasts a reload, and is passed on as a zip and as a link that reaches nothing", async (t) => {
  const visitor = await visit(t, "#workbench?example=pico-follower");
  const { page, titled } = visitor;
  await titled(WENT_WELL);
  await type(visitor, "import js\n");
  await titled("main.py, line 1");
  await page.reload();
  await titled("main.py, line 1");
  assert.equal(await page.textContent(".cm-line.fault"), "import js");

  await visitor.click(...COPY_LINK);
  const link = await visitor.copied();
  const download = page.waitForEvent("download");
  await leaveEditor(visitor);
  await page.keyboard.down("Control");
  await visitor.press("s");
  execFileSync("unzip", ["-q", await (await download).path(), "-d", scratch]);
  assert.equal(readFileSync(`${scratch}/line_follower/main.py`, "utf8"), `import js\n${readFileSync(`${PICO}/main.py`)}`);
  assert.equal(readFileSync(`${scratch}/line_follower/robot.toml`, "utf8"), readFileSync(`${PICO}/robot.toml`, "utf8"));

  const friend = await visit(t, link.slice(link.indexOf("#")));
  await friend.titled("main.py, line 1");
  await friend.photograph("link");
  const cut = await visit(t, link.slice(link.indexOf("#"), link.indexOf("&files=") + 200));
  await cut.page.getByText("its files are cut short or damaged; copy it again").waitFor();
});

test("a sketch's folder runs by its exported binary, unless that is out of date", async (t) => {
  const folder = `${scratch}/LineFollower`;
  const binary = `${folder}/build/arduino.avr.uno/LineFollower.ino.elf`;
  cpSync(inProject("examples/arduino/LineFollower"), folder, { recursive: true });
  appendFileSync(`${folder}/LineFollower.ino`, "// Ours now.\n");
  cpSync(inProject("assets/examples/LineFollower.elf"), binary);
  utimesSync(binary, 0, 0);
  const { page, press, shown, titled, photograph } = await visit(t, "#workbench");
  await shown();
  await photograph("welcome");
  await dropFromDisk(page, folder);
  await titled("It cannot run");
  await photograph("sketch");

  utimesSync(binary, new Date(), new Date());
  await dropFromDisk(page, folder);
  await titled(WENT_WELL);
  await press("End");
  await photograph("drafted");
  await page.reload();
  await titled(WENT_WELL);
});

test("two tabs each keep their unsaved work, and find their own after a reload", async (t) => {
  const first = await visit(t, "#workbench?example=pico-follower", SMALL);
  await first.titled(WENT_WELL);
  await type(first, "first = one\n");
  await first.titled("main.py, line 1");
  const second = await first.anotherTab("#workbench");
  await second.titled("main.py, line 1");
  await type(second, "\nsecond = two\n");
  await second.titled("main.py, line 2");
  await first.page.bringToFront();
  await type(first, "\n\n");
  await first.titled("main.py, line 3");
  for (const [tab, fault] of [[second, "second = two"], [first, "first = one"]]) {
    await tab.page.bringToFront();
    await tab.page.reload();
    await tab.titled("main.py, line");
    await tab.press("1");
    assert.equal(await tab.page.textContent(".cm-line.fault"), fault);
  }
  await first.photograph("other-work");
});
