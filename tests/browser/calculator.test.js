// The calculator, and a player's own readings.
import assert from "node:assert/strict";
import { MARKUP, keep, project, shows, standalone, suiteAddress, testPage, type } from "./browser.js";

const DAMAGE = suiteAddress("flight-rising-damage");
const SCRATCH = { skill: "Scratch", STR: "120", DEF: "30" };
const stored = (page, name = "flight-rising-damage") => page.evaluate((key) => JSON.parse(localStorage.getItem(key)).readings, `theorycheck:readings:${name}`);
const keptButton = (page, text) => page.locator("#kept button", { hasText: text });

testPage("it opens empty, and the address holds a result that stays in view", DAMAGE, async (page) => {
  await shows(page, "#headline", /Fill in Skill/);
  assert.equal(await page.locator("#calculator :checked:not(option), #calculator [placeholder=optional]").count(), 0);
  await type(page, SCRATCH);
  await shows(page, "#headline", /Damage452/);
  await page.goto(page.url());
  await shows(page, "#headline", /Damage452/);
  await page.check("#field-crit");
  await page.locator("#field-burned").evaluate((box) => box.scrollIntoView());
  await shows(page, "#headline", /Damage904/);
  assert.equal((await page.locator("#headline").boundingBox()).y, 0);
  assert.equal(await page.getAttribute("#field-STR", "inputmode"), "numeric");
  assert.match(await page.textContent("#formula"), /critical\(x\) = if crit/);
});

testPage("the page says when a typed value is used in place of a lookup", DAMAGE, async (page) => {
  const target = await page.locator("#keys-target option").first().getAttribute("value");
  await type(page, { ...SCRATCH, DEF: "999", target });
  assert.match(target, /^[A-Z]\w+ [A-Z]/);
  await shows(page, "#about-DEF", /Your value is used instead of the \d+ looked up from Target/);
  await type(page, { DEF: "", target: "Nobody" });
  await shows(page, "#headline", new RegExp(`Target: .*${target}`));
  await page.selectOption("#suite-menu", "capsule-monsters");
  await page.locator("#list button").first().click();
  assert.notEqual(await page.inputValue("#field-map"), "");
  await type(page, { stage: "pegasus-2" });
  assert.equal(await page.inputValue("#field-map"), "");
  await page.locator("#field-map:not([placeholder*=…])").waitFor();
});

testPage("a message names its box", suiteAddress("capsule-monsters"), async (page) => {
  await type(page, { base_at: "900/2" });
  await shows(page, "#headline", /Base attack: “900\/2” is not a number/);
  await type(page, { base_at: "", land: "Earth 10, Dark 5" });
  await shows(page, "#headline", /Land effects: .* with a ; between items/);
  await type(page, { land: "Earth" });
  await shows(page, "#about-land", /no strength, so 0 is used/);
});

testPage("typing does not wait for heavy work", standalone("n,y\n1,1\n", "y = floor(sum(sqrt(i) for i in 1..n) * random(1..n))"), async (page) => {
  await type(page, { n: "99999" });
  await page.locator("#headline[aria-busy=true]").waitFor();
  await type(page, { note: "still here" });
  assert.equal(await page.getAttribute("#headline", "aria-busy"), "true");
  await type(page, { n: "1" });
  await shows(page, "#headline", /y1/);
});

testPage("a random output has a chart, a mean and the chance of a total", standalone("n,y\n0,1\n", "y = n + random(1..6)"), async (page) => {
  await type(page, { n: "0.1" });
  await shows(page, "#headline", /mean 3.6/);
  assert.equal(await page.locator("#results .bar").count(), 6);
  await page.fill(".least", "10.2");
  await page.fill(".hits", "2");
  await shows(page, ".total", /^16.67% /);
});

testPage("a kept reading survives a reload, and check grades its download the same", DAMAGE, async (page) => {
  await keep(page, { ...SCRATCH, skill: "Shred", damage: "457", bleed: "150", note: `=${MARKUP}` });
  await keep(page, { damage: ">=500" });
  await page.reload();
  await shows(page, "#kept", /too low by 43/);
  const shown = await page.locator("#kept td:nth-child(3) [role=img]").evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
  assert.deepEqual(shown, ["exact", "lenient", "failed"]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await download.saveAs(project.path("mine.csv"));
  const { readings } = JSON.parse(project.run("-s", "flight-rising-damage", "-f", "guide", "mine.csv", "--all", "--format", "json").stdout).results[0];
  assert.deepEqual(readings.flatMap((reading) => Object.values(reading.outputs).map((value) => value.grade)), shown);
  assert.equal(readings[0].note, `=${MARKUP}`);
  assert.equal(await page.locator("main img").count(), 0);
});

testPage("one gesture keeps or deletes one reading", DAMAGE, async (page) => {
  const damages = async () => (await stored(page)).map(({ damage }) => damage);
  await type(page, { ...SCRATCH, damage: "1" });
  await page.dblclick("#keep");
  await shows(page, "#notice", /Kept/);
  await page.keyboard.press("Enter");
  await type(page, { damage: "2" });
  assert.equal(await page.textContent("#notice"), "");
  await keep(page, {});
  await keep(page, { damage: "3" });
  await keptButton(page, "Delete").first().dblclick();
  assert.deepEqual(await damages(), ["2", "3"]);
  await keptButton(page, "Undo").click();
  assert.deepEqual(await damages(), ["1", "2", "3"]);
  await keptButton(page, "Edit").first().click();
  await keptButton(page, "Delete").nth(1).click();
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Undo");
  await keep(page, { damage: "4" });
  assert.deepEqual(await damages(), ["4", "3"]);
});

testPage("readings kept by the first release open with nothing lost", DAMAGE, async (page) => {
  const readings = [{ ...SCRATCH, crit: "true", damage: "904", gone: "kept" }, { ...SCRATCH, damage: "900/2" }];
  await page.evaluate((text) => localStorage.setItem("theorycheck:readings:flight-rising-damage", text), JSON.stringify({ format: 1, readings }));
  await page.reload();
  await shows(page, "#kept", /✅\s904.*“900\/2” is not a number/);
  await keptButton(page, "Edit").first().click();
  await keep(page, {});
  assert.deepEqual(await stored(page), readings);
});

const OTHER_GAME = standalone("INT,damage\n10,52\n", "damage = 5 * INT");

testPage("a page with no project shares no kept readings with another, and names no local folder", standalone("STR,foe,damage\n10,Rat,52\n", "damage = 4 * STR + 12"), async (page) => {
  await page.evaluate(() => localStorage.setItem("theorycheck:readings:damage", '{"format":1,"readings":[{"STR":"1","damage":"16"}]}'));
  await keep(page, { STR: "2", damage: "20" });
  await shows(page, "#kept", /✅\s16.*✅\s20/);
  assert.doesNotMatch(await page.content(), /theorycheck-\w{6}/);
  assert.doesNotMatch(await page.textContent("main"), /snapshot|accepted|fixtures/);
  assert.match(await page.textContent("#formula"), /damage = 4 \* STR \+ 12/);
  await page.goto(OTHER_GAME);
  await shows(page, "#headline", /Fill in INT/);
  assert.equal(await page.textContent("#kept"), "");
});

testPage("pasted rows are graded at once", DAMAGE, async (page) => {
  await page.fill("#paste", "Skill\tSTR\tdef\tdamage 1\tdamage 2\twho\nscratch\t120\t30\t452\t450\tme\nScratch\t120\t30\t400\nScratch\tlots\t30\t1\nAverage\t\t\t300\n");
  await shows(page, "#pasted", /guide \(current\): 1 exact, 1 lenient, 1 failed.*2 of 5 could not.*ignored: who.*“lots” is not a number.*looks like totals/);
});

testPage("a value as shown is graded as check grades it", standalone("n,y\n0.16264,0.1626\n", "y = n", "--as-shown", "--tolerance", "0"), async (page) => {
  await page.click("#list button");
  await shows(page, "#grades", /✅/);
  await type(page, { n: "0.1628" });
  await shows(page, "#grades", /❌/);
});

testPage("an unknown is an input, and a text output is graded", standalone("target,ATK,result\nRat,31,hit\nRat,30,miss\n", 'unknown DEF in 1..99 by target; result = if ATK > DEF then "hit" else "miss"'), async (page) => {
  assert.match(await page.textContent("#findings"), /Rat: DEF 30/);
  await type(page, { target: "Rat", ATK: "50", DEF: "60", result: "HIT" });
  await shows(page, "#grades", /❌\smiss/);
});

testPage("a flag in the address is read or refused, and never dropped", `${DAMAGE}&skill=Scratch&STR=120&DEF=30&crit=1.0`, async (page) => {
  await shows(page, "#headline", /Damage904/);
  await page.goto(page.url().replace("1.0", "maybe"));
  await shows(page, "#headline", /Critical hit: “maybe” is not yes or no/);
});

testPage("an unknown that the readings settle is filled in", standalone("target,ATK,y\nStone Golem,50,20\nRat,50,45\n", "unknown DEF in 1..99 by target; y = ATK - DEF"), async (page) => {
  assert.deepEqual(await page.locator("#keys-target option").evaluateAll((options) => options.map(({ value }) => value).sort()), ["Rat", "Stone Golem"]);
  await page.locator("#list button").first().click();
  await type(page, { target: "rat", ATK: "60" });
  await shows(page, "#headline", /y55/);
  await type(page, { DEF: "150" });
  await shows(page, "#headline", /above the maximum of 99/);
});

const TWO_SOLUTIONS = standalone("target,ATK,y\nRat,50,40\nBat,50,30\n", "unknown DEF in 1..30 by target; y = ATK - DEF", "-e", "unknown DEF in 1..99 by target; y = ATK - DEF / 2");

testPage("each version fills in an unknown from its own solution", TWO_SOLUTIONS, async (page) => {
  await page.locator("#list button").first().click();
  await shows(page, "#grades", /✅.*✅/s);
  await type(page, { target: "Bat", ATK: "60", y: "40" });
  await shows(page, "#grades", /✅\s40.*✅\s40/s);
  await type(page, { DEF: "40" });
  await shows(page, "#grades", /❌\s20.*✅\s40/s);
});
