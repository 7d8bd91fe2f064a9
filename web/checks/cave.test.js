import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, site, visit } from "./visitor.js";

// This hunt starts in room 12. From 16, an arrow through 7, 6, 15 and 20 cannot miss.
const HUNT = "#cave?fair=easy&seed=7";
const WAY = [[11, "left"], [18, "right"], [17, "left"], [16, "right"]];

/** Where things are, in pixels. */
const ON_A_DESKTOP = {
  start: [200, 250], left: [440, 680], right: [840, 680], map: [1200, 82], shoot: [60, 180],
  arrow: [[760, 220], [835, 160], [910, 220], [875, 270]],
};
const ON_A_PHONE = {
  start: [150, 385], left: [70, 725], right: [320, 725], map: [330, 77], shoot: [42, 160],
  arrow: [[137, 448], [195, 409], [252, 448], [224, 489]],
};

/** Runs in the page. */
function listenToTheSpeaker() {
  const { start } = AudioBufferSourceNode.prototype;
  window.loudest = 0;
  AudioBufferSourceNode.prototype.start = function (...when) {
    window.loudest = Math.max(window.loudest, ...this.buffer.getChannelData(0));
    start.apply(this, when);
  };
}

async function hunt(visitor, places, name, way) {
  const { page, click, titled, photograph } = visitor;
  for (const [room, side] of way) {
    await click(...places[side]);
    await titled(`room ${room}$`);
  }
  await photograph(`${name}-room`);
  await click(...places.map);
  for (const room of places.arrow) {
    await click(...room);
  }
  await photograph(`${name}-map`);
  await click(...places.shoot);
  await titled("you win");
  await photograph(`${name}-review`);
  assert.ok((await page.evaluate(() => window.loudest)) > 0.05);

  await page.reload();
  await visitor.shown();
  const save = await page.evaluate(() => localStorage.getItem("crabbot/cave-save.json"));
  assert.deepEqual(JSON.parse(save).fair_hunts, { played: 1, won: 1 });
  await photograph(`${name}-after-reload`);
}

test("a fair hunt is won by clicks, with sound, and is in the tally after a reload", async (t) => {
  const visitor = await visit(t, HUNT, { before: listenToTheSpeaker });
  await visitor.shown();
  await visitor.click(...ON_A_DESKTOP.start);
  await visitor.titled("room 12");
  for (const key of ["Escape", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"]) {
    await visitor.press(key);
  }
  assert.equal(await visitor.copied(), site + HUNT);
  await visitor.press("Escape");
  await hunt(visitor, ON_A_DESKTOP, "cave", WAY);
});

test("the same hunt is won by touch on a phone, whose other screens fit too", async (t) => {
  const visitor = await visit(t, HUNT, { ...PHONE, before: listenToTheSpeaker });
  const { page, click, titled, photograph } = visitor;
  await visitor.shown();
  await click(...ON_A_PHONE.start);
  await titled("room 12");
  await visitor.swipe([280, 400], [170, 400]);
  await photograph("phone-swiped");
  await click(195, 390);
  await titled("room 11");
  await hunt(visitor, ON_A_PHONE, "phone", WAY.slice(1));

  for (const [screen, fragment] of Object.entries({ Home: "", Twin: "#twin", Simulator: "#sim?agent=human" })) {
    await page.goto("about:blank");
    await page.goto(site + fragment);
    await visitor.shown();
    await titled(screen);
    await photograph(`phone-${screen.toLowerCase()}`);
  }
  await click(105, 540);
  await titled("at \\(0,1\\)");
});
