// A temporary folder in which to run the binary: the debug build, unless THEORYCHECK gives another path.
// A relative path starts from the top of the repository.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

const binary = resolve(REPOSITORY, process.env.THEORYCHECK ?? "target/debug/theorycheck");

const roots = [];
process.on("exit", () => roots.forEach((root) => rmSync(root, { recursive: true })));

export function folderWith(files) {
  const root = mkdtempSync(join(tmpdir(), "theorycheck-"));
  roots.push(root);
  const folder = {
    path: (name) => join(root, name),
    run: (...words) => spawnSync(binary, words, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 }),
    read: (name) => readFileSync(join(root, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    },
  };
  Object.entries(files).forEach(([name, text]) => folder.write(name, text));
  return folder;
}

/** A copy of the repository's own project, with these files besides. */
export function bundledProject(files = {}) {
  const folder = folderWith(files);
  for (const part of ["validate.toml", "formulas", "fixtures", "snapshots", "examples"]) {
    cpSync(join(REPOSITORY, part), folder.path(part), { recursive: true });
  }
  return folder;
}
