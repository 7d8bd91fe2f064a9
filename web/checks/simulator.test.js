import assert from "node:assert/strict";
import test from "node:test";
import { drop, native, site, visit } from "./visitor.js";

const MISSIONS = [
  "board=...P/WGP./..../..P.&rules=aima&seed=4&agent=bold",
  "board=..P./.W../...G/....&rules=crabbot&seed=2&conditions=demo-day&fault=jam_left_at=3&agent=safe",
];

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
    const again = [...new URLSearchParams(copied.split("?")[1])].map(([name, value]) => `--${name}=${value}`);
    assert.equal(native(["sim", "--headless", "--json", ...again]), native(["sim", "--headless", "--json", ...words]));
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

test("what a page cannot do is said plainly", async (t) => {
  for (const [fragment, before, words] of [
    ["#sim?brain=python3+brain.py", undefined, /your own program.*download/],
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
