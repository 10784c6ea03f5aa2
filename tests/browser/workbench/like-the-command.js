// The cases in which the workbench must do just what the command does. The tests and the benchmark share them.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bundledProject, folderWith, REPOSITORY } from "../folder.js";

const AS_KEPT = process.env.THEORYCHECK_REFERENCE_DATA && join(process.env.THEORYCHECK_REFERENCE_DATA, "as-kept");

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {(bench: import("./workbench.js").Workbench) => Promise<ReturnType<typeof folderWith>>} open
 *   opens it in the workbench, and returns the same project as the command makes it
 * @property {boolean} [isMissing] whether it needs reference data that is not there
 * @property {string} [suite]
 * @property {string} [formula] one to grade, for a file that comes with none
 */

/** @type {Case[]} */
export const BUNDLED_SUITES = readdirSync(join(REPOSITORY, "formulas")).map((suite) => ({
  name: suite,
  suite,
  async open(bench) {
    const project = bundledProject();
    rmSync(project.path("snapshots"), { recursive: true });
    await bench.giveFile(project.path(""), "Open its folder");
    await bench.choose("Part of the project", suite);
    return project;
  },
}));

/** `choose` does in the workbench what `flags` say to `init`. */
function keptFile(name, flags, choose, formula) {
  return {
    name,
    formula,
    isMissing: !AS_KEPT,
    async open(bench) {
      await bench.giveFile(join(AS_KEPT, name));
      await choose(bench);
      const project = folderWith({});
      copyFileSync(join(AS_KEPT, name), project.path(name));
      const { status, stderr } = project.run("init", name, ...flags);
      assert.equal(status, 0, stderr);
      return project;
    },
  };
}

async function pickTable(bench, label) {
  await bench.page.getByRole("radio", { name: label }).click();
  await bench.settle();
}

/** @type {Case[]} */
export const KEPT_FILES = [
  keptFile("combatlog.txt", ["--outputs", "new_hp", "--as-shown"], async (bench) => {
    await bench.disclose("How the file is read");
    await bench.page.getByLabel("The game shortens").check();
    await bench.settle();
  }, "new_hp = old_hp - 50 * (1 - 0.2 * clamp((distance - 20) / 80, 0, 1))"),
  keptFile("evolutions.csv", ["--outputs", "CP_post"], (bench) => bench.mark("CP_post", "Output"), "CP_post = round(1.95 * CP_pre)"),
  keptFile("idle-heroes.xlsx", ["--sheet", "Exp Data", "--range", "A1:E", "--outputs", "Confirmed"], async (bench) => {
    await pickTable(bench, "Exp Data, A1:E252");
    await bench.mark("Confirmed", "Output");
  }, "Confirmed = floor(50 * 1.25 ^ (Level - 1))"),
  keptFile("plants.xlsx", ["--range", "B10:G", "--across", "G", "--outputs", "value"], (bench) => pickTable(bench, "B10:G30"), "value = round(Step * (20 + 5 * G) / 3)"),
];

/** The formula that the command finds from the readings alone. */
export function discovered(project, suite, ...flags) {
  const { status, stdout, stderr } = project.run("discover", ...(suite ? ["-s", suite] : []), "--fresh", "--format", "json", ...flags);
  assert.equal(status, 0, stderr);
  return (JSON.parse(stdout).formula ?? "").trim();
}
