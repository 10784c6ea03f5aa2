// The Formula tab, and the plot beside it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { manyHits, MANY_HITS_FORMULA } from "./readings.js";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";

testWorkbench("grades follow the typing, with colours, completions and errors in place", async (bench, page) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula("é = 12 # flat\ndamage = floor(4 * STRR) + é");
  assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["STRR"]);
  await bench.shows(".notices", /did you mean STR/);
  await bench.shows(".token-function", /floor/);
  await bench.shows(".token-comment", /# flat/);

  await bench.writeFormula("damage = 12 + 4 * ");
  await page.keyboard.type("S");
  await page.locator(".cm-tooltip-autocomplete [aria-selected]", { hasText: "STR" }).waitFor();
  await page.locator(".cm-tooltip-autocomplete [aria-selected]").click();
  await bench.settle();
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
});

testWorkbench("versions are kept and compared, and the open one is published", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  await bench.press("Copy to a new version");
  await bench.writeFormula("damage = 4 * STR + 13");
  await bench.hasCounts({ exact: 1, lenient: 2, failed: 1 });
  await bench.shows(".panel", /1\s+v1\s+2\s+1\s+1[^]*2\s+v2 \*\s+1\s+2\s+1/);
  assert.match((await bench.project()).read("validate.toml"), /current = "v2"/);

  await bench.goTo("Formula");
  await bench.press("v1");
  assert.match(readFileSync(await bench.download("Python"), "utf8"), /\+ 12/);
  assert.match((await bench.project()).read("validate.toml"), /current = "v1"/);
  await bench.goTo("Formula");
  await bench.press("Delete v1");
  assert.equal(await bench.formula(), "damage = 4 * STR + 13");
  assert.equal((await bench.project()).run("check").status, 0);
});

testWorkbench("a formula's table can be edited", async (bench) => {
  await bench.openExample("Compare three theories");
  await bench.disclose("Tables and settings");
  await bench.choose("File in the editor", "formulas/capsule-monsters/rules.csv");
  await bench.writeFormula("monster\n");
  await bench.shows(".notices", /rules/);
  await bench.press("Undo");
  await bench.hasCounts({ exact: 66, lenient: 3 });
});

testWorkbench("a point leads to its reading, which shows its steps", async (bench, page) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula("base = 4 * STR\ndamage = base + 12");
  assert.equal(await page.locator(".plot .predictions path").count(), 1);
  const { x, y, width, height } = await page.locator(".plot .misses path").last().boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await bench.settle();
  await bench.shows(".row-panel", /Row 5[^]*base = 160[^]*500\s+172/);
});

testWorkbench("no line is drawn where a list changes the prediction, and one tap opens a point", async (bench, page) => {
  await bench.giveText("hits.csv", "STR,buffs,damage\n10,1; 2,13\n20,5; 9,34\n30,1; 1,32\n40,7; 2,49\n");
  await bench.writeFormula("damage = STR + sum(buffs)");
  await bench.goTo("Plot");
  assert.equal(await page.locator(".plot .predictions circle").count(), 4);
  await page.locator(".plot .points circle").last().tap({ force: true });
  await bench.settle();
  await bench.shows(".row-panel", /Row 5/);
}, { screen: "phone" });

testWorkbench("each example under the editor is valid", async (bench, page) => {
  await bench.giveText("hits.csv", "attack,crit,skill,enemy,damage\n10,no,Slash,Rat,52\n20,yes,Jab,Rat,92\n30,no,Jab,Owl,132\n40,no,Slash,Owl,172\n");
  await bench.goTo("Formula");
  const examples = (await page.locator(".panel dt").allTextContents()).flatMap((text) => text.split("  "));
  const lines = examples.map((code, index) => (/^(base|param|unknown) /.test(code) ? code : `step${index} = ${code}`));
  await bench.writeFormula(["x = 5", ...lines, "damage = base"].join("\n"));
  await bench.hasCounts({ exact: 4 });
});

testWorkbench("errors and ratios are plotted against a step, and the grid of ratios shows a missing factor", async (bench, page) => {
  await bench.giveText("hits.csv", "STR,skill,foe,damage\n10,jab,Rat,40\n20,jab,Rat,80\n10,kick,Rat,60\n20,kick,Rat,120\n10,jab,Owl,40\n20,kick,Owl,240\n");
  await bench.writeFormula("base = 4 * STR\ndamage = base");
  await bench.choose("Along the bottom", "base");
  await bench.choose("Colour by", "foe");
  await bench.choose("Up the side", "ratio");
  assert.match(await page.locator(".plot").textContent(), /Owl.*Rat.*3.*seen ÷ predicted.*80.*base/s);
  await bench.choose("Up the side", "error");
  assert.match(await page.locator(".plot").textContent(), /-160/);
  await bench.disclose("Grid of ratios");
  await bench.choose("A row for each", "skill");
  await bench.choose("A column for each", "foe");
  await bench.shows(".plot-pane .report", /skill\s+Owl\s+Rat\s+jab\s+1\.000\s+1\.000\s+kick\s+3\.000\s+1\.500/);
});

testWorkbench("a large table is plotted as a sample that has its rare miss", async (bench, page) => {
  await bench.giveText("hits.csv", `${manyHits(20_000)}100,0,no,999\n`);
  await bench.writeFormula(MANY_HITS_FORMULA);
  await bench.hasCounts({ exact: 20_000, failed: 1 });
  await bench.shows(".plot-pane", /a sample of 1,200 of the 20,001 readings/);
  assert.equal(await page.locator(".plot .misses path").count(), 1);
  await bench.press("Show the miss");
  await bench.shows(".readings", /20002\s+✗ failed\s+100\s+0\s+no\s+999\s+100/);
});
