// Correcting, disputing, adding and removing rows.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { folderWith } from "../folder.js";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";
import { workbook } from "./workbook.js";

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
  await bench.shows(".alerts", /such as Total, are now left out/);
  await add(bench, "30", "132,5");
  await bench.hasCounts({ exact: 3 });
  assert.match((await bench.project()).read("originals/hits.csv"), /Total;145/);
});

testWorkbench("a workbook's sheets stay apart when it is corrected, and the original is kept", async (bench) => {
  const bytes = workbook({ Monday: [["STR", "damage"], [10, 52], [20, 92]], Tuesday: [["STR", "damage"], [30, 132], [40, 172], [50, 999]] });
  await bench.giveText("hits.xlsx", bytes);
  await bench.writeFormula(HITS_FORMULA);
  await bench.correct(4, { damage: "212" });
  await bench.hasCounts({ exact: 5 });
  await bench.writeFormula("damage = previous(damage, 12) + 40");
  await bench.hasCounts({ exact: 4, failed: 1 });
  const project = await bench.project();
  assert.match(project.run("check").stdout, /hits\.xlsx:Tuesday!2 /);
  assert.deepEqual(readFileSync(project.path("originals/hits.xlsx")), bytes);
});

testWorkbench("a correction that would change another row's reading is refused", async (bench) => {
  const config = '[suites.hits]\ninputs = { STR = { type = "int" } }\noutputs = { damage = {} }\n[[suites.hits.sets]]\nfiles = "fixtures/hits/*.json"\nevidence = "synthetic"\n';
  const folder = folderWith({ "validate.toml": config, "formulas/hits/v1.formula": HITS_FORMULA, "fixtures/hits/a.json": '[{"STR":10,"damage":52},\n{"STR":20,"damage":0}]' });
  await bench.giveFile(folder.path(""), "Open its folder");
  await bench.correct(2, { damage: "92" });
  await bench.shows(".alerts", /other rows could not be kept/);
  await bench.hasCounts({ exact: 1, failed: 1 });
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

testWorkbench("a newer copy keeps the chosen sheet and the corrections, and drops the old original", async (bench, page) => {
  const rows = [["STR", "Email", "damage"], [10, "a@example.com", 52], [20, "b@example.com", 29], [30, "c@example.com", 999], [40, "d@example.com", 1]];
  await bench.giveText("hits.xlsx", workbook({ Old: [rows[0], [10, "", 7], [20, "", 8]], New: rows }));
  await page.getByRole("radio", { name: /^New/ }).click();
  await bench.writeFormula(HITS_FORMULA);
  await bench.correct(3, { damage: "92" });
  await bench.dispute(4, "lag");
  await bench.correct(5, { damage: "172" });
  await bench.hasCounts({ exact: 3, skipped: 1 });

  const newer = [["STR", "damage"], [5, 32], [10, 52], [20, 29], [30, 999], [40, 171]];
  await bench.giveText("hits.xlsx", workbook({ Old: [newer[0], [10, 7], [20, 8]], New: newer }), "Use a newer copy of the file");
  await bench.hasCounts({ exact: 3, lenient: 1, skipped: 1 });
  await bench.shows(".alerts", /You now have 5 readings[^]*old rows 3 and 4 of New is changed[^]*old row 5 of New could not/);
  await bench.press("OK");
  const project = await bench.project();
  assert.deepEqual(readdirSync(project.path("originals")), ["hits.xlsx"]);
  assert.doesNotMatch(project.run("inspect", "originals/hits.xlsx").stdout + project.read("workbench.json"), /example\.com/);
});

for (const kind of ["csv", "xlsx"]) {
  testWorkbench(`rows keep their numbers, and a total that does not add up can be removed (${kind})`, async (bench, page) => {
    const hits = [10, 20, 30, 40, 50, 60, 70, 80, 90].map((strength) => [strength, strength === 20 ? 29 : 4 * strength + 12]);
    const rows = [["My hits"], [], ["STR", "damage"], ...hits, [], ["Total", 77]];
    await bench.giveText(`hits.${kind}`, kind === "csv" ? rows.join("\n") : workbook({ hits: rows }));
    await bench.writeFormula(HITS_FORMULA);
    await bench.openRow(14);
    assert.equal(await bench.button("Dispute this row").count(), 0);
    await bench.press("Remove this row");
    await bench.openRow(4);
    await bench.press("Remove this row");
    await bench.press("Show the miss");
    assert.deepEqual(await page.locator(".readings tbody th").allTextContents(), ["5"]);
    await bench.correct(5, { damage: "92" });
    await bench.hasCounts({ exact: 8 });
    assert.deepEqual(readdirSync((await bench.project()).path("originals")), [`hits.${kind}`]);
  });
}

testWorkbench("a row with a cell too many shows them all, and stays a problem when another is disputed", async (bench) => {
  const config = '[suites.hits]\ninputs = { STR = { type = "int" } }\noutputs = { damage = {} }\n';
  const folder = folderWith({ "validate.toml": config, "formulas/hits/v1.formula": HITS_FORMULA, "fixtures/hits/a.csv": `${HITS}300,1,212\n` });
  await bench.giveFile(folder.path(""), "Open its folder");
  await bench.dispute(5, "lag");
  await bench.hasCounts({ exact: 2, lenient: 1, skipped: 1 });
  await bench.openRow(6);
  assert.deepEqual(await bench.page.locator(".row-panel input").evaluateAll((boxes) => boxes.map((box) => box["value"])), ["300", "1", "", "212"]);
});

/** Each case has the rows at first, what the user does to them, the newer copy, and the rows that must come of it. */
const NEWER_COPIES = {
  "a repeated row that was removed in both": ["10,52 20,92 20,92 30,132", (bench) => remove(bench, 4), "10,52 20,92 30,132 40,172"],
  "a repeated row that was corrected in both": ["10,52 20,92 20,92", (bench) => bench.correct(4, { STR: "30", damage: "132" }), "10,52 20,92 30,132"],
  "a row that was added in both, after a slip": ["10,52 20,92", async (bench) => {
    await add(bench, "40", "127");
    await bench.correct(4, { damage: "172" });
  }, "10,52 20,92 40,172"],
  "an added row that repeats another": ["10,52 20,92", (bench) => add(bench, "20", "92"), "10,52 20,92", "10,52 20,92 20,92"],
  "a removed row that has moved": ["10,52 20,999 30,132", (bench) => remove(bench, 3), "5,32 10,52 20,999 30,132", "5,32 10,52 30,132"],
  "two equal removed rows that have moved": ["10,52 20,999 20,999", async (bench) => {
    await remove(bench, 3);
    await remove(bench, 4);
  }, "5,32 6,36 10,52 20,999 20,999", "5,32 6,36 10,52"],
  "a correction, but not the equal row that was added": ["10,52 20,92", addTwinAndCorrect, "10,52 20,93", "10,52 20,93 20,92"],
  "both a correction and the equal row that was added": ["10,52 20,92", addTwinAndCorrect, "10,52 20,93 20,92"],
  "neither a correction nor the equal row that was added": ["10,52 20,92", addTwinAndCorrect, "10,52 20,92", "10,52 20,93 20,92"],
  "a correction, and a new reading with the old values": ["10,52 20,92", (bench) => bench.correct(3, { damage: "93" }), "10,52 20,93 20,92"],
  "a slip, and a new reading with the right values": ["10,52 20,29", (bench) => bench.correct(3, { damage: "92" }), "10,52 20,29 20,92", "10,52 20,92 20,92"],
  "only the twin of a corrected row": ["10,52 20,92 20,92", (bench) => bench.correct(4, { STR: "30" }), "10,52 20,92"],
  "two added rows missing, of which the first was corrected": ["10,52 20,92", async (bench) => {
    await add(bench, "30", "123");
    await add(bench, "40", "172");
    await bench.correct(4, { damage: "132" });
  }, "10,52 20,92", "10,52 20,92 30,132 40,172"],
  "an added row as it was before its correction": ["10,52 20,92", async (bench) => {
    await add(bench, "30", "123");
    await bench.correct(4, { damage: "132" });
  }, "10,52 20,92 30,123", "10,52 20,92 30,132"],
  "the first correction of a row that was then removed": ["10,52 20,999", async (bench) => {
    await bench.correct(3, { damage: "99" });
    await remove(bench, 3);
  }, "10,52 20,99", "10,52"],
  "a slip whose line now has the right values": ["10,52 20,92 20,999 30,132", (bench) => bench.correct(4, { damage: "92" }), "5,32 10,52 20,92 20,999 30,132 20,92", "5,32 10,52 20,92 20,92 30,132 20,92"],
  "two rows whose values were swapped": ["10,52 20,93 20,92 30,132", async (bench) => {
    await bench.correct(3, { damage: "92" });
    await bench.correct(4, { damage: "93" });
  }, "10,52 20,93 20,92 30,132", "10,52 20,92 20,93 30,132"],
  "two equal rows that have moved, one disputed and one removed": ["10,52 20,999 20,999 30,132", async (bench) => {
    await bench.dispute(3, "lag");
    await remove(bench, 4);
  }, "5,32 10,52 20,999 20,999 30,132", "5,32, 10,52, 20,999,lag 30,132,"],
  "a row that was corrected in both and then disputed": ["10,52 20,92 30,132", async (bench) => {
    await bench.correct(3, { damage: "93" });
    await bench.dispute(3, "lag");
  }, "10,52 20,93 30,132 20,92", "10,52, 20,93,lag 30,132, 20,92,"],
  "an added row that it writes with a decimal": ["10,52.0 20,92.0", (bench) => add(bench, "30", "132"), "10,52.0 20,92.0 30,132.0"],
};

async function addTwinAndCorrect(bench) {
  await add(bench, "20", "92");
  await bench.correct(3, { damage: "93" });
}

async function remove(bench, line) {
  await bench.openRow(line);
  await bench.press("Remove this row");
}

async function add(bench, STR, damage) {
  await bench.press("Add a reading");
  await bench.fillRow({ STR, damage }, "Add it");
}

const csvOf = (rows, header = "STR,damage") => `${header}\n${rows.replaceAll(" ", "\n")}\n`;

const rowsShown = ({ page }) => page.locator(".readings tbody").evaluateAll((rows) => rows.map((row) => [...row.querySelectorAll("[data-column]")].map((cell) => cell.textContent).join()).join(" "));

for (const [name, [rows, change, newer, expected = newer]] of Object.entries(NEWER_COPIES)) {
  testWorkbench(`a newer copy with ${name}`, async (bench) => {
    await bench.giveText("hits.csv", csvOf(rows));
    await Object(change)(bench);
    await bench.giveText("hits.csv", csvOf(newer), "Use a newer copy of the file");
    assert.equal(await rowsShown(bench), expected);
  });
}

testWorkbench("a newer copy with other headings gets no correction, and the next one does", async (bench) => {
  await bench.giveText("hits.csv", csvOf("10,52 20,999 30,132"));
  await remove(bench, 3);
  await add(bench, "10", "52");
  await bench.giveText("hits.csv", csvOf("10,52 30,132 40,172", "Strength,Dmg"), "Use a newer copy of the file");
  assert.equal(await rowsShown(bench), "10,52 30,132 40,172");
  await bench.shows(".alerts", /the old rows 3 and 5 could not be changed/);
  await bench.press("OK");
  await bench.giveText("hits.csv", csvOf("10,52 20,999 30,132 40,172"), "Use a newer copy of the file");
  assert.equal(await rowsShown(bench), "10,52 30,132 40,172 10,52");
});

testWorkbench("a newer copy is corrected on the sheet that was corrected", async (bench, page) => {
  const sheet = [["STR", "damage"], [10, 52], [20, 92]];
  const file = workbook({ Monday: sheet, Tuesday: sheet });
  await bench.giveText("hits.xlsx", file);
  await page.getByRole("button", { name: /^Open row 3/ }).last().click();
  await bench.fillRow({ STR: "30", damage: "132" }, "Save the correction");
  await bench.giveText("hits.xlsx", file, "Use a newer copy of the file");
  assert.equal(await rowsShown(bench), "10,52 20,92 10,52 30,132");
  await bench.shows(".alerts", /the old row 3 of Tuesday is changed/);
});

testWorkbench("the dispute of an added row holds in a newer copy, with or without that row", async (bench) => {
  await bench.giveText("hits.csv", csvOf("10,52 20,92"));
  await bench.writeFormula(HITS_FORMULA);
  await bench.goTo("Readings");
  await add(bench, "30", "999");
  await bench.dispute(4, "lag");
  for (const [rows, exact] of [["10,52 20,92 40,172", 3], ["10,52 20,92 40,172 50,212 30,999", 4]]) {
    await bench.giveText("hits.csv", csvOf(String(rows)), "Use a newer copy of the file");
    await bench.hasCounts({ exact, skipped: 1 });
    await bench.press("OK");
  }
});

testWorkbench("a decimal mark that was chosen after a correction holds for a newer copy", async (bench) => {
  const file = "My hits\n\nSTR,damage\n10,1.052\n20,1.092\n30,1.999\n";
  await bench.giveText("hits.csv", file);
  await bench.correct(6, { damage: "1.132" });
  await bench.disclose("How the file is read");
  await bench.choose("Decimal mark", ",");
  await bench.giveText("hits.csv", file, "Use a newer copy of the file");
  await bench.press("OK");
  await bench.writeFormula("damage = 4 * STR + 1012");
  await bench.hasCounts({ exact: 3 });
});

testWorkbench("the choices in the zip hold nothing that was removed", async (bench) => {
  await bench.giveText("hits.csv", csvOf("10,a@example.com,52 20,secret@example.com,987 30,c@example.com,132 40,d@example.com,172", "STR,Email,damage"));
  await remove(bench, 3);
  assert.doesNotMatch((await bench.project()).read("workbench.json"), /secret|\b987\b/);
});

testWorkbench("a correction that would turn a grid's Max into readings is refused", async (bench) => {
  await bench.giveText("hits.csv", csvOf("1,7,8,10,10 2,13,17,20,20 3,20,25,31,31 4,27,33,40,40", "level,Knight,Mage,Rogue,Max"));
  await bench.disclose("How the file is read");
  await bench.enter("In a grid, the headings are", "class");
  await bench.correct(4, { Rogue: "30" });
  await bench.shows(".alerts", /Max would be taken for readings/);
  await bench.fillRow({ Max: "30" }, "Save the correction");
  await bench.shows(".counts", /12 readings/);
});

testWorkbench("a reason that would not count, and a log that would lose lines, are refused", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.dispute(5, "0");
  await bench.shows(".alerts", /reason for the dispute/);
  await bench.press("OK");
  await bench.press("Open…");
  const hit = (damage) => `[20:01:05] You hit the bat for ${damage} damage.\n`;
  await bench.giveText("fight.log", `${[5, 6, 7, 8].map(hit).join("")}[20:01:09] You hit the big rat for 9 damage.\n`);
  await bench.enter("The same as a template, in which {} skips any text", "You hit the bat for {damage} damage.");
  await remove(bench, 1);
  await bench.shows(".alerts", /would be lost/);
});
