// The Readings tab.
import { FileButton } from "../parts/controls";
import { Notices } from "../parts/reports";
import { bytesOf } from "../start/opening";
import { grades } from "../work/answers";
import { withFile, type Work } from "../work/model";
import { act, change, edit, work as openWork } from "../work/state";
import { Columns } from "./Columns";
import { FileContents } from "./FileContents";
import { EncodingOffer, FileOptions, needsEncoding } from "./FileOptions";
import { Table } from "./Table";

export function Readings({ work }: { work: Work }) {
  const { setup } = work;
  const aboutReadings = grades.value.value?.notices.filter(({ file }) => !file?.startsWith("formulas/")) ?? [];
  if (setup && needsEncoding(setup)) {
    return (
      <section>
        <EncodingOffer setup={setup} />
        <Notices notices={setup.notices.slice(0, 1)} />
      </section>
    );
  }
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
          <FileButton onFiles={(files) => void (files?.[0] && (setup ? takeNewerCopy : addToProject)(files[0]))}>
            {setup ? "Use a newer copy of the file" : "Add a file of readings"}
          </FileButton>
        </Table>
        {setup?.corrections.length ? (
          <p class="quiet">
            Your changes are made in a copy here, and not in your own file. They are made again if you use a newer copy.
          </p>
        ) : null}
      </section>
    </>
  );
}

async function takeNewerCopy(file: File): Promise<void> {
  let bytes: Uint8Array = new Uint8Array();
  if (await act(async () => void (bytes = await bytesOf(file))))
    await edit({ kind: "replaceSource", file: { path: file.name, bytes } });
}

function addToProject(file: File): Promise<boolean> {
  return act(async () => {
    const bytes = await bytesOf(file);
    const before = openWork.value;
    if (!before) return;
    const path = `fixtures/${before.suite}/${file.name}`;
    const question = `The project already has a file ${file.name}. Replace its readings with these? To keep both, rename your file first.`;
    if (!before.files.has(path) || confirm(question)) change(withFile(before, path, bytes));
  });
}
