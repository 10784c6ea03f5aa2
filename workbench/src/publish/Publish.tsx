// The Publish tab.
import { useState } from "preact/hooks";
import workflowTemplate from "../../../docs/theorycheck.yml?raw";
import type { Grades, Notice, Product, ProjectFile, Report } from "../../generated/engine";
import { actionEngine } from "../engine/client";
import { noticesOf } from "../engine/failure";
import { TextBox } from "../parts/controls";
import { Notices, ReportView } from "../parts/reports";
import { counted, listed, withCommas } from "../parts/words";
import { changeSetup } from "../readings/setup-edits";
import { grades, outline } from "../work/answers";
import type { Work } from "../work/model";
import { edit, workAfterActions } from "../work/state";

/** Such as `owner/theorycheck@v1.0`. Only the build of a release knows it. */
declare const RELEASE: string | null;

const workflow = RELEASE
  ? workflowTemplate.replace(/^.*# OWNER .*\n/m, "").replace("OWNER/theorycheck@TAG", RELEASE)
  : workflowTemplate;

const OFFERS: { product: Product; title: string; description: string }[] = [
  {
    product: { kind: "page" },
    title: "Calculator page",
    description:
      "One web page for other players, with a calculator, the formula and the readings. Send the file, or put it on any website.",
  },
  {
    product: { kind: "xlsx" },
    title: "Spreadsheet",
    description: "A calculator for Excel, Google Sheets or LibreOffice.",
  },
  {
    product: { kind: "lua" },
    title: "Wiki module",
    description: "Lua for a MediaWiki wiki, such as one on Fandom or wiki.gg.",
  },
  { product: { kind: "js" }, title: "JavaScript", description: "A module for a website or a bot." },
  { product: { kind: "python" }, title: "Python", description: "A module for a script or a bot." },
];

const PROJECT_OFFER = {
  product: { kind: "project", workflow } satisfies Product,
  title: "Project (zip)",
  description:
    "Everything here, to back up, to open again, or to put on GitHub, where each change is then checked. It holds your whole file, even the unused columns.",
};

export function Publish({ work }: { work: Work }) {
  const versions = outline.value.value?.versions ?? [];
  const graded = grades.value.value;
  const isBlank = !graded?.counts;
  const open = versions.find(({ name }) => name === work.version);
  const current = versions.filter(({ isCurrent }) => isCurrent).map(({ name }) => name);
  return (
    <>
      <section class="offers">
        <h2>Share your formula</h2>
        {graded?.counts ? (
          <Caution
            counts={graded.counts}
            names={open?.isCurrent ? current : [work.version]}
            hasOthers={versions.length > 1}
          />
        ) : (
          <p class="quiet">
            There is no working formula to share yet. Let Discover look for one, or write one under Formula.
          </p>
        )}
        {work.setup && !isBlank && (
          <TextBox
            label="Title"
            placeholder="such as Emberfall: sword damage"
            value={work.setup.title ?? ""}
            onCommit={(title) => changeSetup(() => ({ title: title.trim() || undefined }))}
          />
        )}
        {OFFERS.map((offer) => (
          <Offer key={offer.title} work={work} isDisabled={isBlank} {...offer} />
        ))}
      </section>
      <section class="offers">
        <h2>Keep your work</h2>
        <p class="quiet">This browser keeps your work, but browsers can clear what they keep. Download a copy.</p>
        <Offer work={work} isDisabled={false} {...PROJECT_OFFER} />
        {!work.setup && open?.path && !open.isCurrent && (
          <p>
            In this project, {listed(current)} is marked as the right version.{" "}
            <button onClick={() => void edit({ kind: "makeCurrent" })}>Mark {open.name} instead</button>
          </p>
        )}
      </section>
    </>
  );
}

function Caution({
  counts,
  names,
  hasOthers,
}: {
  counts: NonNullable<Grades["counts"]>;
  names: string[];
  hasOthers: boolean;
}) {
  const misses = counts.lenient + counts.failed + counts.error;
  return (
    <>
      {hasOthers && <p>These use {listed(names)}. To share another version, open it under Formula.</p>}
      {misses > 0 && (
        <p class={misses > counts.exact ? "failed" : "lenient"}>
          The formula misses {withCommas(misses)} of {counted(counts.exact + misses, "value")}.
        </p>
      )}
    </>
  );
}

interface Outcome {
  from: Work;
  fileName?: string;
  report?: Report;
  notices?: Notice[];
}

function Offer(props: { work: Work; product: Product; title: string; description: string; isDisabled: boolean }) {
  const { work, product, title, description, isDisabled } = props;
  const [isBusy, setIsBusy] = useState(false);
  const [outcome, setOutcome] = useState<Outcome>();
  const download = async (): Promise<void> => {
    if (isBusy) return;
    setIsBusy(true);
    let from = work;
    try {
      // Leaving the title's box starts an edit, which the download must include.
      from = (await workAfterActions()) ?? work;
      const { file, report } = await actionEngine.call(from, "publish", [product]);
      save(file);
      setOutcome({ from, fileName: file.path, report });
    } catch (thrown) {
      setOutcome({ from, notices: noticesOf(thrown) });
    }
    setIsBusy(false);
  };
  const shown = outcome?.from === work && !isBusy ? outcome : undefined;
  return (
    <div>
      <button class={product.kind === "page" ? "main" : ""} disabled={isDisabled} onClick={() => void download()}>
        {title}
      </button>
      <div>
        <p>{description}</p>
        <div role="status">
          {isBusy && <p class="quiet">Working…</p>}
          {shown?.fileName && <p class="exact">Downloaded {shown.fileName}.</p>}
          {shown?.report && <ReportView report={shown.report} />}
          {shown?.notices && <Notices notices={shown.notices} />}
        </div>
      </div>
    </div>
  );
}

/** Long enough for the user to answer a browser that asks where to save. */
const MILLISECONDS_TO_KEEP_DOWNLOAD = 600_000;

function save({ path, bytes }: ProjectFile): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  link.download = path;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), MILLISECONDS_TO_KEEP_DOWNLOAD);
}
