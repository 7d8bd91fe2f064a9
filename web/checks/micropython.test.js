// The site's MicroPython against the computer's own, each under the download's simulator.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = mkdtempSync(`${tmpdir()}/crabbot-`);
after(() => rmSync(folder, { recursive: true }));

function sim(words, PATH) {
  const all = ["sim", "--headless", "--robot", "nanonav", "--timeout", "60", ...words];
  const { stdout, stderr } = spawnSync(process.env.CRABBOT ?? inProject("target/release/crabbot"), all, { env: { ...process.env, PATH }, encoding: "utf8" });
  return stdout + stderr;
}

const inPage = (words) => sim(words, `${inProject("web/checks/bin")}:${process.env.PATH}`);
const onComputer = (words) => sim(words, process.env.PATH);

function program(source, seconds = 5) {
  writeFileSync(`${folder}/main.py`, source);
  return ["--firmware", folder, "--time-limit", String(seconds)];
}

test("the example leaves the same trace on a bad day", () => {
  const words = ["--firmware", inProject("examples/micropython/wumpus"), "--conditions", "demo-day", "--json"];
  const verdict = JSON.parse(inPage(words));
  assert.equal(verdict.outcome, "gold");
  assert.deepEqual(verdict, JSON.parse(onComputer(words)));
});

const ALIKE = {
  "tasks wait, fail and are cancelled": `import uasyncio as asyncio, sys, time
from machine import Timer
def say(*words): print("at", time.ticks_ms(), "ms:", *words)
async def slow(ms, error=None):
    try: await asyncio.sleep_ms(ms)
    finally: say("left", ms)
    if error: raise error
    return ms
async def hold(lock, event):
    async with lock: await event.wait()
    say("held")
async def main():
    say(await asyncio.gather(slow(30), slow(10), slow(20, KeyError(1)), return_exceptions=True))
    try: await asyncio.wait_for(slow(500), 0.05)
    except asyncio.TimeoutError: say("too slow")
    task = asyncio.create_task(slow(900))
    await asyncio.sleep(0.01)
    say(task.cancel(), task.done())
    try: await task
    except asyncio.CancelledError: say("cancelled", task.done())
    lock, event, flag = asyncio.Lock(), asyncio.Event(), asyncio.ThreadSafeFlag()
    holders = [asyncio.create_task(hold(lock, event)) for _ in "ab"]
    timer = Timer(period=40, mode=Timer.ONE_SHOT, callback=lambda _: flag.set())
    await flag.wait()
    event.set()
    await holders[1]
    try: await asyncio.wait_for_ms(asyncio.StreamReader(sys.stdin).readline(), 20)
    except asyncio.TimeoutError: say("no line")
    asyncio.get_event_loop().set_exception_handler(lambda loop, context: say(repr(context["exception"])))
    asyncio.create_task(slow(5, ValueError("unseen")))
    return await slow(15)
say(asyncio.run(main()))
loop = asyncio.new_event_loop()
async def stop(): await slow(7); loop.stop()
loop.create_task(stop())
loop.run_forever()
say("the end")
asyncio.run(slow(1, OSError(5)))`,

  "files are written, moved and refused": `import os
os.mkdir("logs")
with open("logs/a.txt", "w") as file: file.write("one\\n")
with open("logs/a.txt", "a") as file: file.write("two\\n")
with open("logs/a.txt", "r+b") as file: file.seek(1); file.write(b"N"); print(file.read(), file.tell())
os.rename("logs", "kept")
print(os.listdir(), os.listdir("kept"), os.stat("kept/a.txt"), open("/kept/../kept/a.txt").readlines())
for attempt in (lambda: os.stat("logs"), lambda: os.rmdir("kept"), lambda: os.mkdir("kept"), lambda: open("../board/machine.py")):
    try: attempt()
    except OSError as error: print("refused with", error.errno)
os.remove("kept/a.txt"); os.rmdir("kept")
print(os.listdir(), "the end")`,

  "a hard handler sets a duty": `import time
from machine import PWM, Pin, Timer
motor = PWM(Pin(18), freq=1000)
timer = Timer(period=10, hard=True, callback=lambda _: motor.duty_u16(motor.duty_u16() + 9000))
time.sleep_ms(55)
timer.deinit()
print("duty is", motor.duty_u16(), "the end")
motor.duty_u16(0)`,

  "the stack and the heap run out": `def down(depth):
    try: return down(depth + 1)
    except RuntimeError: return depth
print("calls fit:", 40 < down(0) < 60, "the end")
log = []
while True: log.append(str(len(log)) * 20)`,
};

for (const [name, source] of Object.entries(ALIKE)) {
  test(`${name} as on the computer`, () => {
    // When the heap fills, and by how much, depends on the size of a word. Our own modules' lines are left out of a traceback.
    const told = (run) => run(program(source)).replace(/[\d.]+ s\.|, allocating.*|.*asyncio\/core.*\n/g, "");
    const inThePage = told(inPage);
    assert.match(inThePage, /the end/);
    assert.equal(inThePage, told(onComputer));
  });
}

test("garbage is collected, and what is in use is not", () => {
  const source = `import time
def churn(depth):
    mine = [str(depth) * 30, {depth: 0.5}]
    if depth: total = sum(map(churn, [depth - 1]))
    else:
        total = 0
        for turn in range(12000):
            try: time.sleep_ms(1); raise ValueError(bytearray(8000))
            except ValueError as error: total += len(error.args[0])
    assert mine == [str(depth) * 30, {depth: 0.5}]
    return total
print("made", churn(8), "bytes")`;
  assert.match(inPage(program(source, 30)), /made 96000000 bytes/);
});

test("one call that fills the memory is named", () => {
  assert.match(inPage(program("sum(range(10**9))")), /\| MemoryError/);
});

test("a lock works, and a second core is refused with the cure, not taken for a missing file", () => {
  const told = inPage(program("from _thread import *\nwith allocate_lock():\n    start_new_thread(print, ())"));
  assert.match(told, /line 3.*_thread cannot be emulated here.*download for Linux or macOS/s);
  assert.doesNotMatch(told, /beside the program/);
});

test("a program finds no way to the browser", () => {
  const source = `for name in ("js", "jsffi", "pyscript"):
    try: __import__(name)
    except ImportError: print(name, "is not there")
import sys, time
time.sleep(0.1)
sys.modules.clear()
import js
js.fetch`;
  const told = inPage(program(source));
  assert.match(told, /js is not there.*jsffi is not there.*pyscript is not there/s);
  assert.match(told, /the program reached for the browser, which it may not/);
});
