// The ways in: files, pasted text, examples, projects and a calculator page.
import assert from "node:assert/strict";
import { copyFileSync, truncateSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { bundledProject, folderWith } from "../folder.js";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";
import { serve, Workbench, WORKBENCH } from "./workbench.js";

testWorkbench("a file can be dropped anywhere", async (bench, page) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "hits.csv"));
    return transfer;
  }, HITS);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await bench.settle();
  await bench.shows(".counts", /4 readings/);
});

const PASTES = {
  "cells from a spreadsheet": HITS.replaceAll(",", "\t"),
  "a Markdown table": "| STR | damage |\n| - | - |\n| 10 | 52 |\n| 20 | 92 |\n| 30 | 133 |\n| 40 | 500 |",
  "a wiki table": "{|\n! STR !! damage\n|-\n| 10 || 52\n|-\n| 20 || 92\n|-\n| 30 || 133\n|-\n| 40 || 500\n|}",
  JSON: '[{"STR":10,"damage":52},{"STR":20,"damage":92},\n{"STR":30,"damage":133},{"STR":40,"damage":500}]',
  "JSON lines": '{"STR":10,"damage":52}\n{"STR":20,"damage":92}\n{"STR":30,"damage":133}\n{"STR":40,"damage":500}',
};
for (const [kind, text] of Object.entries(PASTES)) {
  testWorkbench(`${kind} can be pasted, corrected and downloaded`, async (bench, page) => {
    await page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, text);
    await bench.settle();
    await bench.writeFormula(HITS_FORMULA);
    await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
    assert.match((await bench.project()).run("check").stdout, /PASSED: 2 of 4/);

    await bench.goTo("Readings");
    await page.locator(".readings td", { hasText: "500" }).click();
    await bench.settle();
    await bench.fillRow({ damage: "172" }, "Save the correction");
    await bench.hasCounts({ exact: 3, lenient: 1 });
    assert.match((await bench.project()).run("check").stdout, /PASSED: 3 of 4/);
  });
}

testWorkbench("a file over the limit is refused", async (bench) => {
  const folder = folderWith({ "huge.csv": HITS });
  truncateSync(folder.path("huge.csv"), 50_000_001);
  await bench.giveFile(folder.path("huge.csv"));
  await bench.shows(".alerts", /huge\.csv is over the workbench's limit of 50 MB/);
  await bench.shows("h1", /Find the formula/);
});

testWorkbench("a file that holds no readings gets a reason", async (bench) => {
  await bench.giveText("hits.xls", "not a workbook");
  await bench.shows(".notices", /save it as \.xlsx or \.csv/);
  await bench.press("Open…");
  await bench.giveText("project.zip", "not a zip");
  await bench.shows(".alerts", /zip file cannot be read/);
});

testWorkbench("each example opens with its grades, and keeps its evidence", async (bench) => {
  await bench.openExample("Compare three theories");
  await bench.hasCounts({ exact: 66, lenient: 3 });
  await bench.press("Open…");
  await bench.openExample("Random damage in a battle log");
  await bench.shows(".next", /odds are not tested/);
  const checked = (await bench.project()).run("check");
  assert.deepEqual([checked.status, checked.stderr], [0, ""]);
  await bench.press("Open…");
  await bench.openExample("Find a damage formula");
  assert.match((await bench.project()).read("validate.toml"), /evidence = "synthetic"/);
});

testWorkbench("a downloaded project opens again, with its choices of columns", async (bench) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  const zip = await bench.download("Project (zip)");
  await bench.press("Open…");
  await bench.giveFile(zip, "Open its zip");
  assert.equal(await bench.formula(), HITS_FORMULA);
  await bench.correct(5, { damage: "172" });
  await bench.enter("Name of STR in formulas", "power");
  await bench.hasCounts({ exact: 3, lenient: 1 });
  assert.equal((await bench.project()).run("check").status, 0);
  await bench.shows(".panel", /snapshots now hold today's grades/);
});

testWorkbench("a project's folder opens, and its Lua is listed as not run", async (bench) => {
  const original = bundledProject();
  await bench.giveFile(original.path(""), "Open its folder");
  await bench.choose("Part of the project", "dragon-shield");
  await bench.press("client (not run)");
  await bench.shows(".panel", /client is not run, because it is in Lua/);
  const checked = (await bench.project()).run("check");
  assert.equal(checked.stdout, original.run("check").stdout);
  await bench.shows(".panel", /Its formulas pass\. But the workbench cannot run dragon-shield client/);
});

testWorkbench("a config that was edited outside is not written over", async (bench, page) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  const project = await bench.project();
  project.write("validate.toml", `tolerance = 0\n${project.read("validate.toml")}`);
  await bench.press("Open…");
  await bench.giveFile(project.path(""), "Open its folder");
  await bench.correct(5, { damage: "172" });
  await bench.hasCounts({ exact: 3, failed: 1 });
  assert.equal(await page.locator(".columns").count(), 0);

  page.once("dialog", (dialog) => dialog.dismiss());
  await bench.giveText("hits.csv", "STR,damage\n50,212\n", "Add a file of readings");
  await bench.giveText("more.csv", "STR,damage\n50,212\n", "Add a file of readings");
  await bench.hasCounts({ exact: 4, failed: 1 });
});

testWorkbench("a project whose config has a mistake opens, and can be mended", async (bench) => {
  const config = '[suites.hits]\ninputs = { STR = { type = "int" } }\noutputs = { damage = {} }\n';
  const folder = folderWith({ "validate.toml": config.replace("int", "itn"), "formulas/hits/v1.formula": HITS_FORMULA, "fixtures/hits/a.csv": HITS });
  await bench.giveFile(folder.path(""), "Open its folder");
  await bench.shows(".notices", /itn/);
  await bench.writeFormula(config);
  await bench.press("Open the first suite");
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
});

testWorkbench("what a page could not hand over is said at once", async (_, page) => {
  const project = bundledProject();
  project.run("check", "-s", "dragon-shield", "--format", "html", "-o", "page.html", "--workbench", "theorycheck.html");
  copyFileSync(WORKBENCH, project.path("theorycheck.html"));
  await page.goto(pathToFileURL(project.path("page.html")).href);
  const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: "Open in the workbench" }).click()]);
  await popup.locator(".alerts", { hasText: "client" }).waitFor();
});

for (const source of ["a disk", "a server"]) {
  testWorkbench(`a page hands over its suite, without its private columns (from ${source})`, async (_, page) => {
    const folder = folderWith({ "hits.csv": "STR,damage,Phone\n10,52,555-0100\n30,133,555-0199\n" });
    folder.run("check", "hits.csv", "-e", HITS_FORMULA, "--format", "html", "-o", "page.html", "--workbench", "theorycheck.html");
    copyFileSync(WORKBENCH, folder.path("theorycheck.html"));
    const { origin } = await serve({ "/page.html": folder.path("page.html"), "/theorycheck.html": WORKBENCH });
    await page.goto(source === "a disk" ? pathToFileURL(folder.path("page.html")).href : `${origin}/page.html`);
    const [popup] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: "Open in the workbench" }).click()]);
    await popup.waitForSelector(".counts");
    const bench = new Workbench(popup);
    await bench.settle();
    await bench.hasCounts({ exact: 1, lenient: 1 });
    await bench.goTo("Readings");
    await bench.shows(".readings", /133/);
    assert.doesNotMatch(await popup.innerText("body"), /555|Phone/);
  });
}
