// The Readings tab.
import assert from "node:assert/strict";
import { MARKUP } from "../chromium.js";
import { HITS, testWorkbench } from "./testing.js";
import { workbook } from "./workbook.js";

const FARM = "Growth,,,,,Prices,\nstep,0x G,1x G,2x G,,crop,price\n1,7,8,10,,Corn,120g\n2,13,17,20,,Hemp,NA\n3,20,25,31,,Pumpkin,950g\n4,27,33,,,,\n";
const LOG = [
  "[20:01:05] Aria hits Snow Owl for 412 damage.",
  "[20:01:06] Aria hits Rat for 824 damage. Critical!",
  "[20:01:07] Aria says: nice one",
  "[20:01:08] Aria hits Wolf for 412 damage.",
  "[20:01:09] Aria hits Rat for 800 damage. Critical!",
].join("\n");

testWorkbench("a table is chosen among several, and a grid's cell is corrected", async (bench, page) => {
  await bench.giveText("farm.csv", FARM);
  await bench.shows(".counts", /11 readings/);
  await page.getByRole("radio", { name: /F2:G5/ }).click();
  await bench.settle();
  await bench.shows(".readings", /Pumpkin/);
  await page.getByRole("radio", { name: /A2:D6/ }).click();
  await bench.settle();
  await bench.enter("Name of value in formulas", "growth");
  await bench.writeFormula("growth = round(step * (20 + 5 * G) / 3)");
  await bench.hasCounts({ exact: 10, lenient: 1 });

  await bench.correct(5, { "2x G": "30" });
  await bench.hasCounts({ exact: 11 });
  const project = await bench.project();
  assert.match(project.run("check").stdout, /PASSED: 11 values exact/);
  assert.equal(project.read("originals/farm.csv"), FARM);
});

testWorkbench("columns can be marked as input, output or unused", async (bench) => {
  await bench.giveText("hits.csv", "damage,enemy,STR,luck\n52,Rat,10,7\n92,Bat,20,3\n132,Owl,30,5\n");
  await bench.shows(".columns", /Left out, because it looks like names or comments/);
  await bench.shows(".next", /“damage” is the result/);
  await bench.mark("luck", "Output");
  await bench.shows(".next", /“luck” is the result/);
  await bench.mark("luck", "Unused");
  await bench.shows(".notices", /No column is an output yet/);
  await bench.mark("damage", "Output");
  await bench.mark("enemy", "Input");
  await bench.writeFormula('damage = if enemy == "Owl" then 0 else 4 * STR + 12');
  await bench.hasCounts({ exact: 2, failed: 1 });
  assert.doesNotMatch((await bench.project()).read("validate.toml"), /luck/);
});

testWorkbench("a new name goes into the formulas, unless it is taken", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula("# STR counts four times\nbonus = 12\ndamage = 4 * STR + bonus");
  await bench.goTo("Readings");
  for (const [name, refusal] of [["bonus", /already uses the name/], ["Damage", /Another column is called/]]) {
    await bench.enter("Name of STR in formulas", name);
    await bench.shows(".alerts", refusal);
    await bench.press("OK");
  }
  await bench.enter("Name of STR in formulas", "raw strength");
  await bench.goTo("Formula");
  assert.equal(await bench.formula(), "# STR counts four times\nbonus = 12\ndamage = 4 * raw_strength + bonus");
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
});

testWorkbench("a column that shares a function's name can be renamed, and keeps its name in another sheet", async (bench, page) => {
  const rows = [["round", "max", "damage"], [1, 3, 2], [2, 5, 5], [3, 7, 11]];
  await bench.giveText("hits.xlsx", workbook({ Old: rows, New: rows.slice(0, 3) }));
  await bench.writeFormula("damage = round(round * max / 2)");
  await bench.goTo("Readings");
  await bench.enter("Name of round in formulas", "turn");
  await page.getByRole("radio", { name: /^New/ }).click();
  await bench.goTo("Formula");
  assert.equal(await bench.formula(), "damage = round(turn * max / 2)");
  await bench.hasCounts({ exact: 2 });
});

testWorkbench("the author's own theory is not guessed to be the output", async (bench) => {
  await bench.giveText("hits.csv", "Expected damage,STR,Seen\n50,10,52\n90,20,92\n130,31,136\n");
  await bench.shows(".next", /“Seen” is the result/);
});

testWorkbench("a reading can have several outputs", async (bench, page) => {
  await bench.giveText("stats.csv", "level,health,mana\n1,17,5\n2,31,9\n3,40,20\n");
  await page.getByLabel("several results").check();
  await bench.mark("health", "Output");
  await bench.writeFormula("health = 17\nmana = 20");
  await bench.hasCounts({ exact: 2, failed: 4 });
});

testWorkbench("the parts of a log's line can be marked, and a line disputed", async (bench) => {
  await bench.giveText("fight.log", LOG);
  await bench.shows(".counts", /4 readings/);
  await bench.press("Aria", ".example-line");
  await bench.shows(".columns", /name\s+Aria/);
  await bench.writeFormula("damage = if crit then 824 else 412");
  await bench.hasCounts({ exact: 3, failed: 1 });
  assert.match((await bench.project()).read("validate.toml"), /\{name\} hits/);

  await bench.dispute(5, "the last hit is capped");
  await bench.hasCounts({ exact: 3, skipped: 1 });
  const project = await bench.project();
  assert.match(project.run("check").stdout, /the last hit is capped/);
  assert.equal(project.read("originals/fight.log"), LOG);
});

testWorkbench("an encoding and a decimal mark can be chosen where a file needs them", async (bench) => {
  await bench.giveText("hits.csv", Buffer.from("Stärke;damage\n1,250;5\n2,500;10\n3,750;15\n", "latin1"));
  await bench.press("English or Western European");
  await bench.writeFormula("damage = 4 * Stärke");
  await bench.hasCounts({ exact: 3 });
  await bench.goTo("Readings");
  await bench.disclose("How the file is read");
  await bench.choose("Decimal mark", ".");
  await bench.hasCounts({ failed: 3 });
});

testWorkbench("users' text stays text", async (bench, page) => {
  const cell = `"${MARKUP.replaceAll('"', '""')}"`;
  await bench.giveText("<b>.csv", `${cell},kind,note,damage\n1,${cell},${cell},5\n2,${cell},,9\n3,b,,13\n4,b,,17\n`);
  await bench.writeFormula("damage = 5");
  await bench.openRow(2);
  await bench.shows(".plot", /<img src=x/);
  await bench.shows(".readings", /<img src=x/);
  await bench.shows(".row-panel", /note: <img src=x/);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), "<b>.csv – theorycheck");
});
