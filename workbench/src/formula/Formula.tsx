// The Formula tab.
import { useState } from "preact/hooks";
import type { Outline } from "../../generated/engine";
import { Disclosure, Menu } from "../parts/controls";
import { LiveReport, Notices, ReportView } from "../parts/reports";
import { grades, outline } from "../work/answers";
import { asBytes, CONFIG, fileName, textOf, withFile, type Work } from "../work/model";
import { change, edit, replaceWork, work as openWork } from "../work/state";
import { Editor } from "./Editor";
import { LanguageHelp } from "./LanguageHelp";

export function Formula({ work }: { work: Work }) {
  const { value: suite, notices: configNotices } = outline.value;
  const graded = grades.value;
  const version = suite?.versions.find(({ name }) => name === work.version);
  const versionPath = version?.path ?? `formulas/${work.suite}/${work.version}.formula`;
  const [chosen, setChosen] = useState<{ forVersion: string; path: string }>();
  const otherPaths = [...work.files.keys()].filter((path) => isOtherText(path, work));
  const paths = [versionPath, ...otherPaths].filter((path) => work.files.has(path));
  const path = chosen?.forVersion === work.version && paths.includes(chosen.path) ? chosen.path : paths[0];
  if (path === undefined || !work.files.has(CONFIG)) {
    return (
      <section class="quiet">You can write a formula once your readings can be read. See the Readings tab.</section>
    );
  }
  const notices = suite
    ? (graded.value?.notices ?? []).filter(({ file }) => !file?.startsWith("fixtures/"))
    : configNotices;
  return (
    <>
      <section>
        {suite && <Versions work={work} suite={suite} />}
        {version?.notRun ? (
          <p>
            {version.name} is not run, because {version.notRun}.
          </p>
        ) : (
          <>
            <Editor
              path={path}
              text={textOf(work, path)}
              notices={graded.isStale ? undefined : notices}
              onEdit={(text) => write(path, text)}
            />
            <div aria-busy={graded.isStale}>
              <Notices notices={notices} />
              {graded.value && <ReportView report={graded.value.remarks} />}
            </div>
          </>
        )}
        {graded.value?.counts && (
          <p class="quiet">
            Exact means that the formula gives just what you saw. Lenient means that it is off by a little, and failed
            that it is off by more.
          </p>
        )}
        {!suite && configNotices.length > 0 && (
          <button onClick={() => void edit({ kind: "open" })}>Open the first suite</button>
        )}
        <Disclosure title="How to write a formula" startsOpen={!graded.value?.counts}>
          <LanguageHelp inputs={suite?.inputs ?? []} output={suite?.outputs[0] ?? "damage"} />
        </Disclosure>
        {!version?.notRun && (
          <Disclosure title="Tables and settings" startsOpen={path !== versionPath}>
            <Menu
              label="File in the editor"
              value={path}
              options={paths.map((other) => [other, fileName(other)])}
              onChoose={(path) => setChosen({ forVersion: work.version, path })}
            />
            {work.setup && path === CONFIG && (
              <p class="lenient">
                Once you edit this file, the columns are set here, and no longer under Readings. Undo turns that back.
              </p>
            )}
          </Disclosure>
        )}
      </section>
      {suite && suite.versions.length > 1 && (
        <section>
          <h2>The versions compared</h2>
          <LiveReport work={work} question={{ kind: "compare" }} />
        </section>
      )}
    </>
  );
}

function isOtherText(path: string, { suite }: Work): boolean {
  return path === CONFIG || (path.startsWith(`formulas/${suite}/`) && /\.(csv|tsv)$/i.test(path));
}

function write(path: string, text: string): void {
  const before = openWork.value;
  if (!before) return;
  // The setup would write over a config that the user has edited.
  const setup = path === CONFIG ? undefined : before.setup;
  change({ ...withFile(before, path, asBytes(text)), setup }, { isKeystroke: true });
}

function Versions({ work, suite }: { work: Work; suite: Outline }) {
  const formulas = suite.versions.filter(({ path }) => path !== undefined);
  const isFormula = formulas.some(({ name }) => name === work.version);
  return (
    <div class="row versions">
      <h2>Formula</h2>
      <span class="switch" role="group" aria-label="Versions">
        {suite.versions.map(({ name, notRun }) => (
          <button
            key={name}
            aria-pressed={name === work.version}
            onClick={() => replaceWork({ ...work, version: name })}
          >
            {name}
            {notRun && " (not run)"}
          </button>
        ))}
      </span>
      {isFormula && (
        <button class="link" onClick={() => void edit({ kind: "copyVersion" })}>
          Copy to a new version
        </button>
      )}
      {isFormula && formulas.length > 1 && (
        <button class="link" onClick={() => void edit({ kind: "removeVersion" })}>
          Delete {work.version}
        </button>
      )}
    </div>
  );
}
