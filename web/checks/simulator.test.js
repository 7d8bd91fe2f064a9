import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, drop, native, site, visit } from "./visitor.js";

const MISSIONS = [
  "board=...P/WGP./..../..P.&rules=aima&seed=4&agent=bold",
  "board=..P./.W../...G/....&rules=crabbot&seed=2&conditions=demo-day&fault=jam_left_at=3&agent=safe",
];

const SMALL = { viewport: { width: 900, height: 560 } };

/** The options of a link, as words of a command. */
const wordsIn = (link) => [...new URLSearchParams(link.split("?")[1])].map(([name, value]) => `--${name}=${value}`);
const addressed = (page, words) => page.waitForFunction((words) => location.hash.includes(words), words);

for (const [number, options] of MISSIONS.entries()) {
  test(`the link ${options} plays to the native outcome, and is copied back`, async (t) => {
    const words = options.split("&").map((option) => `--${option}`);
    const { outcome } = JSON.parse(native(["sim", "--headless", "--json", ...words]));
    const visitor = await visit(t, `#sim?${options}`);
    await visitor.shown();
    await visitor.pressUntil("End", "ended");
    assert.match(await visitor.page.title(), new RegExp(`ended: ${outcome}$`));
    await visitor.press("y");
    await visitor.photograph(`link-${number}`);

    const copied = await visitor.copied();
    assert.ok(copied.startsWith(`${site}#sim?`), copied);
    assert.equal(visitor.page.url(), copied);
    assert.equal(native(["sim", "--headless", "--json", ...wordsIn(copied)]), native(["sim", "--headless", "--json", ...words]));
  });
}

test("a board is dropped, edited, downloaded, given a fault, played by hand and quizzed on", async (t) => {
  const visitor = await visit(t, "#sim");
  const { page, press, titled } = visitor;
  await visitor.shown();
  await drop(page, "ours.txt", "....\r\n....\r\nG...\r\n...W\r\n");
  await titled("run 2: safe on your own");

  await press("e");
  await visitor.click(550, 350);
  const download = page.waitForEvent("download");
  await press("s");
  const saved = await (await download).path();
  assert.match(native(["sim", "--headless", "--board", saved]), /P/);
  await visitor.photograph("editor");
  await press("e");

  await press("f");
  await page.mouse.click(1110, 153, { delay: 2000 });
  await titled("run 4");
  await press("y");
  assert.match(await visitor.copied(), /fault=battery=0\.\d/);
  await visitor.photograph("faults");

  await press("m");
  await press("ArrowUp");
  await titled("you on your own - at \\(0,1\\)");
  await press("m");
  await press("q");
  await titled("question 1");
});

test("a dropped robot file outlasts a reload", async (t) => {
  const { page, shown } = await visit(t, "#sim", SMALL);
  await shown();
  await drop(page, "ours.toml", "[motors]\nfree_rpm = 123\n");
  await addressed(page, "robot=ours.toml");
  await page.reload();
  await shown();
  await addressed(page, "robot=ours.toml");
});

test("a reload and Back lose no drawn board, no move and no question", async (t) => {
  const visitor = await visit(t, "#sim?board=..G/.../...", SMALL);
  const { page, press, titled } = visitor;
  const reload = () => page.reload().then(visitor.shown);
  await visitor.shown();
  await press("e");
  await press("x");
  await visitor.click(315, 265);
  await addressed(page, "edit=.../.P./...");
  await reload();
  await titled("editing");
  await press("3");
  await visitor.click(420, 265);
  await press("x");
  await press("u");
  await press("e");
  await addressed(page, "board=.../.PG/...");

  await press("m");
  await press("ArrowUp");
  await addressed(page, "moves=n");
  await reload();
  await titled("you on your own - at \\(0,1\\)");

  await page.evaluate(() => (window.wasNotReloaded = true));
  await press("Escape");
  await titled("Home");
  assert.equal(page.url(), site);
  await page.goBack();
  await titled("you on your own - at \\(0,1\\)");
  assert.ok(await page.evaluate(() => window.wasNotReloaded));

  await page.evaluate(() => (location.hash = "sim?seed=40&quiz=8"));
  await titled("question 8");
  await visitor.shown();
  // There is no next question until the run has got that far.
  await visitor.pressUntil("s", "question 9");
  await addressed(page, "quiz=9");
});

test("faults set by hand outlast a new board, and the address gives that run", async (t) => {
  const visitor = await visit(t, "#sim?seed=2&fault=tilt_deg=6&fault=place_mm=60", SMALL);
  const { page, press } = visitor;
  await visitor.shown();
  await press("n");
  await press("f");
  await visitor.click(850, 135);
  await page.keyboard.type("0,5", { delay: 300 });
  await press("Enter");
  await addressed(page, "fault=battery=0.5&fault=tilt_deg=6&fault=place_mm=60");
  await press("Escape");
  await visitor.pressUntil("End", "ended");
  const { outcome } = JSON.parse(native(["sim", "--headless", "--json", ...wordsIn(page.url())]));
  assert.match(await page.title(), new RegExp(`ended: ${outcome}$`));
  await visitor.photograph("faults-kept");
});

for (const [name, device] of [["small", SMALL], ["phone", PHONE]]) {
  test(`the quiz, the review and the keys are shown on a ${name} screen`, async (t) => {
    const visitor = await visit(t, "#sim?board=...G/..../..../.W..&rules=aima&quiz=2", device);
    const { press, titled, photograph } = visitor;
    await visitor.shown();
    await titled("question 2: open");
    await photograph(`${name}-scream`);
    await press("q");
    await titled("playing|ended");

    await press("m");
    await press("ArrowRight");
    await press("Enter");
    await titled("reviewing 1");
    await photograph(`${name}-review`);
    await press("h");
    await photograph(`${name}-keys`);
    await press("Escape");
    await titled("reviewing 1");
  });
}

test("what a page cannot do is said plainly", async (t) => {
  for (const [fragment, before, words] of [
    ["#sim?brain=python3+brain.py", undefined, /a brain.*download/],
    ["#sim?board=<img src=x>", undefined, /link cannot be opened/],
    ["", () => (HTMLCanvasElement.prototype.getContext = () => null), /WebGL2/],
  ]) {
    const visitor = await visit(t, fragment, { before });
    await visitor.page.waitForSelector("#way-out");
    assert.match(await visitor.page.textContent("#message"), words);
    assert.equal(await visitor.page.locator("#message *").count(), 0);
    await visitor.photograph("refusal");
  }
});
