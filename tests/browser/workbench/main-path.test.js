// From a sheet to a formula, a calculator page and a project.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { testWorkbench } from "./testing.js";
import { MADE_UP_HITS, ON_DISK, serve } from "./workbench.js";

const { origin } = await serve();
const ADDRESSES = { "a disk": ON_DISK, "a server": `${origin}/theorycheck.html` };

for (const [source, address] of Object.entries(ADDRESSES)) {
  for (const screen of ["desktop", "phone"]) {
    testWorkbench(`a sheet becomes a formula, a page and a project (${screen}, from ${source})`, async (bench, page) => {
      await bench.giveFile(MADE_UP_HITS);
      if (screen === "phone") await bench.goTo("Plot");
      assert.equal(await page.locator(".plot .points circle").count(), 40);

      assert.match(await bench.search("Discover"), /100 \* attack \/\/ \(armour \+ 100\)/);
      await bench.press("Use this formula");
      await bench.hasCounts({ exact: 39, failed: 1 });
      await bench.correct(18, { damage: "196" });
      await page.reload();
      await bench.settle();
      await bench.hasCounts({ exact: 40 });

      const checked = (await bench.project()).run("check");
      assert.deepEqual([checked.status, checked.stderr], [0, ""]);
      assert.match(checked.stdout, /PASSED: 40 values exact/);
      assert.doesNotMatch(checked.stdout, /accept/);

      const calculator = await page.context().newPage();
      await calculator.goto(pathToFileURL(await bench.download("Calculator page")).href);
      await calculator.fill("#field-attack", "200");
      await calculator.fill("#field-armour", "60");
      await calculator.locator("#headline", { hasText: "125" }).waitFor();
    }, { screen, address });
  }
}

testWorkbench("the keyboard alone is enough", async (bench, page) => {
  const reach = async (selector, text = "") => {
    const isThere = () => page.evaluate(([selector, text]) => document.activeElement.matches(selector) && document.activeElement.textContent.includes(text), [selector, text]);
    for (let presses = 0; !(await isThere()); presses++) {
      assert.ok(presses < 150, `Tab never reaches ${selector} ${text}`);
      await page.keyboard.press("Tab");
    }
  };
  const press = async (text) => {
    await reach("button", text);
    await page.keyboard.press("Enter");
    await bench.settle();
  };
  await press("Find a damage formula");
  await press("Discover");
  await bench.button("Use this formula").waitFor();
  await press("Use this formula");
  await reach(".cm-content");
  await reach(".plot");
  await page.keyboard.press("ArrowRight");
  await bench.settle();
  await bench.shows(".row-panel", /Row \d+[^]*base = /);

  await press("Show the miss");
  await press("18");
  await reach(".row-panel label:last-child input");
  await page.keyboard.type("196\n");
  await bench.settle();
  await bench.hasCounts({ exact: 40 });
  await press("Publish");
  await Promise.all([page.waitForEvent("download"), press("Calculator page")]);
});
