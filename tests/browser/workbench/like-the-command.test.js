// The workbench grades and discovers just as the command does. Snapshots hold every prediction, so they are compared.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { BUNDLED_SUITES, discovered, KEPT_FILES } from "./like-the-command.js";
import { testWorkbench } from "./testing.js";

function snapshotsOf(project, suite, versions) {
  const names = readdirSync(project.path(`snapshots/${suite}`)).filter((name) => versions.some((version) => name.endsWith(`@${version}.snap`)));
  assert.notEqual(names.length, 0);
  return names.map((name) => [name, project.read(`snapshots/${suite}/${name}`)]);
}

for (const { name, suite: bundledSuite, formula, open, isMissing: skip } of [...BUNDLED_SUITES, ...KEPT_FILES]) {
  testWorkbench(`${name} gets the grades of check`, async (bench) => {
    const project = await open(bench);
    const suite = bundledSuite ?? readdirSync(project.path("formulas"))[0];
    if (formula) {
      project.write(`formulas/${suite}/v1.formula`, formula);
      await bench.writeFormula(formula);
    }
    const versions = readdirSync(project.path(`formulas/${suite}`)).flatMap((file) => /^(.*)\.formula$/.exec(file)?.[1] ?? []);
    const { results } = JSON.parse(project.run("check", "-s", suite, "--format", "json").stdout);
    for (const version of versions) {
      const { exact, lenient, failed, error, skipped } = results.find((result) => result.version === version).counts;
      await bench.press(version, ".versions");
      assert.deepEqual(await bench.counts(), { exact, lenient, failed, error, skipped });
    }
    project.run("accept", "-s", suite);
    assert.deepEqual(snapshotsOf(await bench.project(), suite, versions), snapshotsOf(project, suite, versions));
  }, { skip });

  testWorkbench(`${name} gets the formula of discover`, async (bench) => {
    const project = await open(bench);
    assert.equal(await bench.search("Discover"), discovered(project, bundledSuite));
    await bench.shows(".search h2", /Discover found/);
  }, { skip });
}
