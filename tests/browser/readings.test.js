// The recorded readings: their list, plots, odds and scores.
import assert from "node:assert/strict";
import { MARKUP, shows, standalone, suiteAddress, testPage } from "./browser.js";

const MONSTERS = suiteAddress("capsule-monsters");

testPage("the list filters, sorts and loads a reading", MONSTERS, async (page) => {
  const names = () => page.locator("#list button").allTextContents();
  await page.selectOption("#filter", "misses");
  assert.deepEqual(await names(), ["reading-28", "reading-68"]);
  const mark = page.locator("#list td:nth-child(3)").first();
  assert.match(await mark.innerText(), /172, too low by 3/);
  const { x, width } = await mark.boundingBox();
  assert.ok(x + width <= page.viewportSize().width);
  assert.doesNotMatch(await page.textContent("#readings"), /➖/);
  await page.selectOption("#sort", { label: "Base attack" });
  assert.deepEqual(await names(), ["reading-68", "reading-28"]);
  await page.locator("#list button").last().press("Enter");
  assert.equal(await page.inputValue("#field-base_at"), "178");
  await shows(page, "#grades", /172, too low by 3/);
  await page.getByText("Show the steps").click();
  await shows(page, "#steps", /at = 172/);
});

testPage("search narrows by a column, even one that is only published", MONSTERS, async (page) => {
  const counts = { "monster Dark": 4, "attribute=dark": 4, "base attack 178 thunder": 1, "base_at > 9999": 0 };
  for (const [query, count] of Object.entries(counts)) {
    await page.fill("#search", query);
    assert.match(await page.textContent("#shown"), new RegExp(`^${count} of 23`), query);
  }
  await page.selectOption("#suite-menu", "clock");
  await page.fill("#search", "fighter ryu");
  assert.match(await page.textContent("#shown"), /^1 of/);
  assert.ok((await page.textContent("#list")).includes(`${MARKUP} (an address)`));
  assert.equal(await page.locator("main img").count(), 0);
});

const SKILLS = standalone("skill,bonus,x,y\nGreater Fireball,,1,50\nLesser Ice Lance,2,2,4\nGreater Fireball,5,3,9\n", 'base = 2 * x; y = base + (if skill == "a" and given(bonus) then bonus else 0)');

testPage("a plot leaves nothing out, and its points can be reached", SKILLS, async (page) => {
  await page.selectOption("#plot-input", { label: "bonus" });
  await shows(page, "#plots svg", /blank/);
  assert.deepEqual(await Promise.all([".point", ".point.failed", ".bar.failed", ".bar.lenient"].map((kind) => page.locator(`#plots ${kind}`).count())), [3, 1, 1, 1]);
  await page.locator("#plots .point.failed").click({ force: true });
  await shows(page, "#point", /hits.csv:2: y seen 50, predicted 2/);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#point", /hits.csv:3/);
  await page.selectOption("#plot-input", { label: "skill" });
  await shows(page, "#plots svg text", /^Greater Fireball$/);
  await page.selectOption("#plot-input", { label: "base" });
  await page.selectOption("#plot-measure", "ratio");
  await page.selectOption("#plot-colour", { label: "skill" });
  await shows(page, "#plots .legend", /Lesser Ice Lance/);
  assert.match(await page.textContent("#plots figcaption"), /Seen ÷ predicted against base/);
  assert.equal(await page.locator("#plots .point.colour-0").count(), 2);
});

testPage("a score leads to its readings, and Back to the game before", suiteAddress("clock"), async (page) => {
  await page.selectOption("#suite-menu", "dragon-shield");
  assert.match(await page.textContent("#calculator"), /no calculator for client: it is written in Lua/);
  await page.goBack();
  await shows(page, "h1", /The clock/);
  await page.locator("#scores a", { hasText: "v2" }).click();
  await shows(page, "#list th:nth-child(3)", /v2/);
  await page.goBack();
  await shows(page, "h1", /The clock/);
});

testPage("odds are shown as seen against predicted, and every control is large enough", suiteAddress("attack-table"), async (page, screen) => {
  assert.match(await page.textContent("#findings"), /fits.*seen5.9\d*%predicted6%.*rejected/);
  const heights = await page.locator("button, select, nav a, #scores a, summary, label.flag").filter({ visible: true }).evaluateAll((controls) => controls.map((control) => control.offsetHeight));
  assert.ok(heights.length > 0);
  assert.ok(Math.min(...heights) >= (screen === "phone" ? 44 : 36));
});
