// With a graphics card, every scene turns on effects that software rendering is spared.

import assert from "node:assert/strict";
import test from "node:test";
import { visit } from "./visitor.js";

/** Runs in the page. */
function poseAsAGraphicsCard() {
  const gl = WebGL2RenderingContext.prototype;
  const { getParameter, renderbufferStorageMultisample } = gl;
  const UNMASKED_RENDERER = 0x9246;
  gl.getParameter = function (name) {
    return name === UNMASKED_RENDERER ? "A graphics card" : getParameter.call(this, name);
  };
  gl.renderbufferStorageMultisample = function (target, samples, ...rest) {
    window.samples = samples;
    renderbufferStorageMultisample.call(this, target, samples, ...rest);
  };
}

for (const [name, fragment] of [["cave", "#cave?seed=1"], ["workbench", "#workbench?example=micromouse"], ["simulator", "#sim?seed=1"]]) {
  test(`the ${name} is drawn smoothly on a graphics card, with no error`, async (t) => {
    const visitor = await visit(t, fragment, { before: poseAsAGraphicsCard, viewport: { width: 900, height: 560 } });
    await visitor.shown();
    await visitor.page.waitForFunction(() => window.samples > 1);
    await visitor.photograph(`graphics-card-${name}`);
    assert.equal(await visitor.page.evaluate(() => window.samples), 4);
  });
}
