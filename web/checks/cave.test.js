import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { PHONE, isFirefox, site, visit } from "./visitor.js";

// This hunt starts in room 12. From 16, an arrow through 7, 6, 15 and 20 cannot miss.
const HUNT = "#cave?fair=easy&seed=7";
const WAY = [[11, "left"], [18, "right"], [17, "left"], [16, "right"]];

/** Where things are, in pixels. */
const ON_A_DESKTOP = {
  start: [200, 250], left: [440, 680], right: [840, 680], map: [1200, 120], shoot: [60, 180],
  arrow: [[766, 203], [835, 148], [904, 203], [872, 249]],
};
const ON_A_PHONE = {
  start: [150, 385], left: [70, 725], right: [320, 725], map: [330, 110], shoot: [42, 160],
  arrow: [[144, 434], [195, 398], [246, 434], [221, 470]],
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

const SMALL = { viewport: { width: 900, height: 560 } };

const stored = ({ page }, name) => page.evaluate((name) => localStorage.getItem(`crabbot/${name}`), name);
const save = async (visitor) => JSON.parse(await stored(visitor, "cave-save.json"));

/** Each step is some keys, and the title that should follow. */
async function play(visitor, ...steps) {
  await visitor.page.bringToFront();
  await visitor.shown();
  for (const [keys, title] of steps) {
    for (const key of keys.split(" ")) {
      await visitor.press(key);
    }
    await visitor.titled(title);
  }
}

/** From the title: the only arrow is shot into the first room that there is. */
const MISS = [["Enter", "room"], ["Tab 1 Enter", "you lose"]];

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
  assert.deepEqual((await save(visitor)).fair_hunts, { played: 1, won: 1 });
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

test("the same hunt is won by touch on a phone, whose other screens fit too", { skip: isFirefox && "Firefox cannot pass for a phone" }, async (t) => {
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

test("a reload and Back keep the hunt in hand with its marks, and count no hunt twice", async (t) => {
  const visitor = await visit(t, HUNT, SMALL);
  const { page } = visitor;
  await play(visitor, ["Enter", "room 12"], ["1", "room 11"], ["Tab ArrowUp m ArrowLeft m m", "map"]);
  const marked = (await save(visitor)).under_way;
  assert.equal(Object.keys(marked[0][1].marks).length, 2);
  await page.reload();
  await play(visitor, ["Enter", "room 11"], ["Tab", "map"]);
  await visitor.photograph("cave-marks");
  await play(visitor, ["1 Space", "map"]);
  assert.deepEqual((await save(visitor)).under_way, marked);
  await play(visitor, ["Enter", "you lose"], ["n", "room"]);

  const [address, title] = [page.url(), await page.title()];
  assert.notEqual(address, site + HUNT);
  await page.evaluate((hunt) => (location.hash = hunt), HUNT);
  await visitor.titled("Hunt the Wumpus");
  await play(visitor, ...MISS);
  await page.goBack();
  await visitor.titled("Hunt the Wumpus");
  await play(visitor, ["Enter", title]);
  assert.equal(page.url(), address);
  assert.deepEqual((await save(visitor)).fair_hunts, { played: 1, won: 0 });
});

test("the release's save opens whole, and its hunt goes on", async (t) => {
  const released = readFileSync(new URL("../../tests/fixtures/cave-save-1.json", import.meta.url), "utf8");
  const visitor = await visit(t, "#cave", SMALL);
  const { page } = visitor;
  await page.evaluate((text) => localStorage.setItem("crabbot/cave-save.json", text), released);
  await page.goto("about:blank");
  await page.goto(`${site}#cave?expedition`);
  await play(visitor, ["Enter", "room 2$"], ["Tab ArrowDown 5", "map"], ["Tab", "room 2$"]);
  const [before, after] = [JSON.parse(released), await save(visitor)];
  assert.deepEqual(Object.values(after.expedition.attempt.marks), [{ suspect: "pit" }]);
  const kept = ({ daily, best_expedition, expedition: { stars, gold, attempt } }) => [daily, best_expedition, stars, gold, attempt.turns];
  assert.deepEqual(kept(after), kept(before));
});

test("two tabs keep each other's turns and keys", async (t) => {
  const first = await visit(t, "#cave?expedition", SMALL);
  await first.shown();
  const second = await first.anotherTab("#cave?expedition");
  await second.shown();
  await play(first, ["Enter", "room 1$"], ["3", "room 2$"]);
  await play(second, ["Enter", "room"]);
  // A tab that is told of its focus has caught up already.
  if ((await second.page.title()).endsWith("room 1")) {
    await play(second, ["1", "room 2$"]);
  }
  await second.photograph("cave-overtaken");
  assert.deepEqual((await save(second)).expedition.attempt.turns, [2]);

  for (const [tab, keys] of [[first, "Enter i"], [second, "ArrowDown Enter k"]]) {
    await tab.page.bringToFront();
    await tab.pressUntil("Escape", "paused");
    await play(tab, ["ArrowDown Enter", "settings"], ["ArrowUp ArrowUp Enter", "keys"], [keys, "keys"]);
  }
  assert.match(await stored(first, "cave.toml"), /back = "KeyK"\s+forward = "KeyI"|forward = "KeyI"\s+back = "KeyK"/);
});

test("of the daily hunts, only today's first try counts", async (t) => {
  const before = () => {
    const { now } = Date;
    Date.now = () => Date.UTC(2027, 0, 2) + (now() % 36e5);
  };
  const visitor = await visit(t, "#cave?daily", { ...SMALL, before });
  await visitor.shown();
  const second = await visitor.anotherTab("#cave?daily");
  await second.shown();
  await play(visitor, ...MISS);
  const counted = await save(visitor);
  assert.deepEqual(Object.keys(counted.daily), ["2027-01-02"]);
  await play(second, ...MISS);
  await second.photograph("cave-second-daily");
  await second.page.goto("about:blank");
  await second.page.goto(`${site}#cave?daily=2027-01-03`);
  await play(second, ...MISS);
  assert.deepEqual(await save(second), counted);
});

test("a clipboard that refuses shows the text to copy by hand, and play goes on with no storage", async (t) => {
  const before = () => {
    const writeText = () => Promise.reject(new DOMException("No", "NotAllowedError"));
    Object.defineProperty(navigator, "clipboard", { value: { writeText } });
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  };
  const visitor = await visit(t, HUNT, { ...SMALL, before });
  await play(visitor, ["Enter", "room 12"], ["1", "room 11"]);
  await visitor.photograph("cave-not-saved");
  await play(visitor, ["Escape ArrowUp ArrowUp ArrowUp Enter", "paused"]);
  const field = visitor.page.locator("dialog[open] textarea:focus");
  assert.equal(await field.inputValue(), site + HUNT);
  await visitor.photograph("cave-copy-by-hand");
  await visitor.press("Escape");
  await play(visitor, ["Escape", "room 11"]);
});
