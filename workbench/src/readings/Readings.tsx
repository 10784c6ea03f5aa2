// The Readings tab.
import type { Setup } from "../../generated/engine";
import { FileButton } from "../parts/controls";
import { Notices } from "../parts/reports";
import { bytesOf } from "../start/opening";
import { grades } from "../work/answers";
import { withFile, type Work } from "../work/model";
import { act, change, edited, work as openWork } from "../work/state";
import { Columns } from "./Columns";
import { FileContents } from "./FileContents";
import { FileOptions } from "./FileOptions";
import { Table } from "./Table";

export function Readings({ work }: { work: Work }) {
  const { setup } = work;
  const aboutReadings = grades.value.value?.notices.filter(({ file }) => !file?.startsWith("formulas/")) ?? [];
  return (
    <>
      {setup && (
        <section>
          <FileContents work={work} setup={setup} />
          <Notices notices={setup.notices} />
          <Columns setup={setup} />
          <FileOptions setup={setup} notices={[...setup.notices, ...aboutReadings]} />
        </section>
      )}
      <section id="rows">
        <h2>Your readings</h2>
        {!setup?.notices.length && <Notices notices={aboutReadings} />}
        <Table key={work.suite} work={work}>
          <FileButton onFiles={(files) => bringIn(files?.[0])}>
            {setup ? "Use a newer copy of the file" : "Add a file of readings"}
          </FileButton>
        </Table>
      </section>
    </>
  );
}

function bringIn(file: File | undefined): void {
  if (!file) return;
  void act(async () => {
    const bytes = await bytesOf(file);
    const before = openWork.value;
    if (!before) return;
    if (before.setup) change(await withNewSource(before, before.setup, file.name, bytes));
    else change(withFile(before, `fixtures/${before.suite}/${file.name}`, bytes));
  });
}

/** The formulas stay. So do the choices, unless the file cannot be read with them. */
async function withNewSource(before: Work, old: Setup, name: string, bytes: Uint8Array): Promise<Work> {
  const files = new Map(before.files);
  files.delete(old.path);
  const setup = { ...old, name, path: `fixtures/${name}` };
  const replaced = withFile({ ...before, files }, setup.path, bytes);
  const readAsBefore = await edited(replaced, { kind: "setUp", setup, afresh: false });
  if (readAsBefore.setup?.notices.length === 0) return readAsBefore;
  return edited(replaced, {
    kind: "setUp",
    setup: { ...setup, options: { ...setup.options, encoding: undefined } },
    afresh: true,
  });
}
