// The Publish tab.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";
import { unzipped } from "./workbench.js";
import { workbook } from "./workbook.js";

testWorkbench("each export is the one that the command writes", async (bench) => {
  await bench.openExample("Random damage in a battle log");
  const project = await bench.project();
  for (const [title, target] of [["JavaScript", "js"], ["Wiki module", "lua"], ["Python", "python"]]) {
    assert.equal(readFileSync(await bench.download(title), "utf8"), project.run("export", "--to", target).stdout);
  }
  project.run("export", "--to", "xlsx", "-o", "book.xlsx");
  const sheet = "xl/worksheets/sheet1.xml";
  assert.equal(unzipped(await bench.download("Spreadsheet")).read(sheet), unzipped(project.path("book.xlsx")).read(sheet));
});

testWorkbench("the page has only the open version, claims no pass, and names what it publishes", async (bench) => {
  await bench.giveText("hits.csv", "STR,Phone,damage\n10,5550100,52\n30,5550199,133\n");
  await bench.writeFormula("damage = draft +");
  await bench.press("Copy to a new version");
  await bench.writeFormula(HITS_FORMULA);
  const page = readFileSync(await bench.download("Calculator page"), "utf8");
  await bench.shows(".panel", /publishes these columns of hits: STR and damage\./);
  await bench.shows(".panel", /misses 1 of 2 values/);
  assert.ok(page.includes(HITS_FORMULA));
  assert.doesNotMatch(page, /5550100|PASSED|draft/);
});

testWorkbench("the page has the user's title and headings, and no download has the name of their file", async (bench, page) => {
  await bench.giveText("hits.xlsx", workbook({ hits: [["My STR", "Dmg dealt"], [10, 52], [20, 92]] }));
  await bench.writeFormula("Dmg_dealt = 4 * My_STR + 12");
  assert.match(await bench.download("Spreadsheet"), /hits-calculator\.xlsx$/);
  await page.getByLabel("Title").fill("Sword damage");
  const html = readFileSync(await bench.download("Calculator page"), "utf8");
  assert.match(html, /"title":"Sword damage".*"label":"My STR".*"label":"Dmg dealt"/);
});

testWorkbench("a project from elsewhere keeps its current version until the user marks another", async (bench) => {
  await bench.openExample("Compare three theories");
  await bench.press("v2");
  assert.match((await bench.project()).read("validate.toml"), /current = "v3"/);
  await bench.press("Mark v2 instead");
  assert.match((await bench.project()).read("validate.toml"), /current = "v2"/);
});

testWorkbench("the project has a workflow, and snapshots that catch a change", async (bench) => {
  await bench.giveText("My Hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  const project = await bench.project();
  assert.match(project.read(".github/workflows/theorycheck.yml"), /uses: \S+\/theorycheck@/);
  assert.equal(project.run("check").status, 0);
  project.write("formulas/my-hits/v1.formula", "damage = 4 * STR + 11");
  assert.equal(project.run("check").status, 1);
});

testWorkbench("a project with a mistake can still be downloaded, but is not said to pass", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula("damage = 4 *");
  assert.equal((await bench.project()).read("formulas/hits/v1.formula"), "damage = 4 *");
  await bench.shows(".panel", /does not pass/);
  await bench.shows(".notices", /v1\.formula:1/);
  assert.ok(await bench.button("Calculator page").isDisabled());
});
