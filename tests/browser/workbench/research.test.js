// The Research tab.
import assert from "node:assert/strict";
import { bundledProject } from "../folder.js";
import { manyHits, MANY_HITS_FORMULA, NOISE } from "./readings.js";
import { HITS, testWorkbench } from "./testing.js";

testWorkbench("Mend shows a diff, which can be left or taken as a new version", async (bench) => {
  await bench.giveText("hits.csv", manyHits(60));
  const rough = MANY_HITS_FORMULA.replace("1.5", "2");
  await bench.writeFormula(rough);
  assert.match(await bench.search("Mend"), /- .*then 2 else 1.*\n\+ .*then 1\.5 else 1/);
  await bench.press("Leave it");
  await bench.goTo("Formula");
  assert.equal(await bench.formula(), rough);

  await bench.search("Mend");
  await bench.press("Use this formula");
  await bench.hasCounts({ exact: 60 });
  await bench.press("v1");
  assert.equal(await bench.formula(), rough);
});

testWorkbench("Fit finds a param and a rounding, and says when there is nothing to vary", async (bench, page) => {
  await bench.giveText("hits.csv", manyHits(60));
  await bench.writeFormula(`param k = 80 in 1..200\n${MANY_HITS_FORMULA.replace("+ 100", "+ k").replace("floor", "round")}`);
  await bench.search("Fit");
  await bench.shows(".search", /\+ param k = 100/);
  await bench.press("Use this formula");
  await bench.hasCounts({ exact: 60 });

  await bench.writeFormula(MANY_HITS_FORMULA);
  await bench.goTo("Research");
  await bench.disclose("What else Fit may change");
  await page.getByLabel("Where and how it rounds").uncheck();
  await bench.search("Fit");
  await bench.shows(".search", /nothing to change/);
});

testWorkbench("Discover works while the formula has a mistake, and keeps that formula", async (bench) => {
  await bench.giveText("hits.csv", manyHits(60));
  await bench.writeFormula("damage = (attack");
  await bench.search("Discover");
  await bench.shows(".search", /How it differs from v1\s+- damage = \(attack/);
  await bench.press("Use this formula");
  await bench.hasCounts({ exact: 60 });
  await bench.press("v1");
  assert.equal(await bench.formula(), "damage = (attack");
});

testWorkbench("typing goes on during a search, and Stop keeps the best so far", async (bench, page) => {
  await bench.giveText("noise.csv", NOISE);
  await bench.press("Discover");
  await page.waitForFunction(() => document.querySelector("progress").value > 0.02, null, { timeout: 120_000 });
  await bench.writeFormula("result = 0 - 99");
  await bench.hasCounts({ failed: 200 });
  await bench.press("See its progress");
  await bench.button("Stop, and keep the best so far").click();
  await bench.button("Use this formula").waitFor();
  await bench.shows(".search", /The search was interrupted[^]*result = .*\ba\b/);
});

testWorkbench("a result says so when the readings have changed since", async (bench) => {
  await bench.giveText("hits.csv", manyHits(60));
  await bench.search("Discover");
  await bench.correct(2, { damage: "1" });
  await bench.goTo("Research");
  await bench.shows(".search", /changed since this search began/);
});

testWorkbench("a result cannot be taken into another suite", async (bench) => {
  await bench.giveFile(bundledProject().path(""), "Open its folder");
  await bench.choose("Part of the project", "clock");
  await bench.search("Discover");
  assert.equal(await bench.button("Use this formula").count(), 1);
  await bench.choose("Part of the project", "combo-scaling");
  assert.equal(await bench.button("Use this formula").count(), 0);
});

testWorkbench("the diagnosis, the unknowns and the next reading are shown", async (bench) => {
  await bench.giveText("hits.csv", HITS.replace("30,133", "30,123"));
  await bench.writeFormula("damage = if STR > 900 then 0 else 4 * STR + 12");
  await bench.goTo("Research");
  await bench.shows(".panel", /change damage from 123 to 132[^]*What to record next[^]*STR/);

  await bench.press("Open…");
  await bench.giveText("foes.csv", "ATK,foe,damage\n100,Rat,30\n130,Rat,40\n100,Owl,20\n160,Owl,40\n");
  await bench.writeFormula("unknown DEF in 1..99 by foe\ndamage = (ATK - DEF) // 3");
  await bench.goTo("Research");
  await bench.shows(".panel", /Owl: DEF 38\.\.40\s+Rat: DEF 8\.\.10/);
});

testWorkbench("rejected odds are not passed off as a right formula", async (bench) => {
  await bench.giveText("hits.csv", `STR,damage\n${"10,11\n20,21\n".repeat(60)}`);
  await bench.writeFormula("damage = STR + random(1..4)");
  await bench.hasCounts({ exact: 120 });
  await bench.shows(".next", /odds of the rolls do not fit/);
  await bench.press("See the diagnosis");
  await bench.shows(".panel", /rejected: damage/);
});
