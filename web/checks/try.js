import test from "node:test";
import { visit, PHONE } from "./visitor.js";
test("x", async (t) => {
  const v = await visit(t, "#cave?fair=easy&seed=7", {...PHONE, deviceScaleFactor:1.5});
  v.page.on("console", l => console.log(l.type(), l.text().slice(0,600)));
  await v.titled("Cave");
  await v.page.evaluate(()=>document.querySelector("#curtain").hidden=true);
  await v.frames(5);
  await v.photograph("p1"); await v.press("Enter");await v.press("h"); await v.photograph("p2"); await v.press("Tab"); await v.photograph("p3");
  await v.press("Escape"); await v.press("Escape"); await v.photograph("p4");
  await v.press("ArrowUp"); await v.press("ArrowUp"); await v.press("Enter"); await v.press("ArrowUp");await v.press("Enter"); await v.photograph("p5");
  await v.click(200,200); await v.photograph("p6"); await v.press("m"); await v.photograph("p7"); await v.click(215,20); await v.photograph("p8");
});
