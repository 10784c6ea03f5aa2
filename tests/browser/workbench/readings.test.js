// The Readings tab.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { MARKUP } from "../chromium.js";
import { folderWith } from "../folder.js";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";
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
  await bench.shows(".columns", /Left out, because it may hold private text/);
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

testWorkbench("a problem shows at its cell, which can be corrected", async (bench, page) => {
  await bench.giveText("hits.csv", `${HITS}50,212\n60,252\n7O,292\n80,332\n90,372\n100,412\n110,452\n120,492\n`);
  await bench.press("Show the problems");
  assert.deepEqual(await page.locator(".at-fault").allTextContents(), ["7O"]);
  await bench.shows(".readings .problem", /STR: .*7O/);
  await bench.correct(8, { STR: "70" });
  await bench.shows(".counts", /12 readings/);
  const project = await bench.project();
  assert.match(project.read("fixtures/hits/hits.csv"), /\n70,292\n/);
  assert.equal(existsSync(project.path("originals")), false);
});

testWorkbench("a reading can be added, and a total does not become one", async (bench) => {
  await bench.giveText("hits.csv", "STR;damage\n10;52,5\n20;92,5\nTotal;145\n");
  await bench.writeFormula("damage = 4 * STR + 12.5");
  await bench.correct(2, { STR: "11", damage: "56,5" });
  await bench.press("Add a reading");
  await bench.fillRow({ STR: "30", damage: "132,5" }, "Add it");
  await bench.hasCounts({ exact: 3 });
});

testWorkbench("a workbook's sheets are corrected as one table, and the workbook is kept", async (bench) => {
  const bytes = workbook({ Monday: [["STR", "damage"], [10, 52], [20, 92]], Tuesday: [["STR", "damage"], [30, 132], [40, 172], [50, 999]] });
  await bench.giveText("hits.xlsx", bytes);
  await bench.writeFormula(HITS_FORMULA);
  await bench.correct(4, { damage: "212" });
  await bench.hasCounts({ exact: 5 });
  const project = await bench.project();
  assert.equal(project.read("fixtures/hits/hits.csv"), "STR,damage\n10,52\n20,92\n30,132\n40,172\n50,212\n");
  assert.deepEqual(readFileSync(project.path("originals/hits.xlsx")), bytes);
});

testWorkbench("a correction that would change another row's reading is refused", async (bench) => {
  const config = '[suites.hits]\ninputs = { STR = { type = "int" } }\noutputs = { damage = {} }\n[[suites.hits.sets]]\nfiles = "fixtures/hits/*.json"\nevidence = "synthetic"\n';
  const folder = folderWith({ "validate.toml": config, "formulas/hits/v1.formula": HITS_FORMULA, "fixtures/hits/a.json": '[{"STR":10,"damage":52},\n{"STR":20,"damage":0}]' });
  await bench.giveFile(folder.path(""), "Open its folder");
  await bench.correct(2, { damage: "92" });
  await bench.shows(".alerts", /other rows would be read differently/);
  await bench.hasCounts({ exact: 1, failed: 1 });
});

testWorkbench("an encoding and a decimal mark can be chosen where a file needs them", async (bench) => {
  await bench.giveText("hits.csv", Buffer.from("Stärke;damage\n1,250;5\n2,500;10\n3,750;15\n", "latin1"));
  await bench.shows(".notices", /choose the file's encoding/);
  await bench.choose("Encoding", "windows-1252");
  await bench.writeFormula("damage = 4 * Stärke");
  await bench.hasCounts({ exact: 3 });
  await bench.goTo("Readings");
  await bench.disclose("How the file is read");
  await bench.choose("Decimal mark", ".");
  await bench.hasCounts({ failed: 3 });
});

testWorkbench("a newer copy of the file keeps the formula and the names", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.enter("Name of STR in formulas", "strength");
  await bench.writeFormula("damage = 4 * strength + 12");
  await bench.goTo("Readings");
  await bench.giveText("hits (1).csv", `${HITS}50,212\n`, "Use a newer copy of the file");
  await bench.hasCounts({ exact: 3, lenient: 1, failed: 1 });
  assert.match((await bench.project()).run("check").stdout, /PASSED: 3 of 5/);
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
