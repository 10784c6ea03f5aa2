// One row: its cells, which can be corrected or disputed, and the steps of its prediction.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Correction, RowKey, RowProblem } from "../../generated/engine";
import { liveEngine } from "../engine/client";
import { Notices, ReportView, Words } from "../parts/reports";
import { useAnswer } from "../work/answers";
import type { Work } from "../work/model";
import { edit } from "../work/state";
import { type Selection, selection } from "../work/view";

export function RowPanel({ work, selected }: { work: Work; selected: Selection }) {
  const panel = useRef<HTMLElement>(null);
  const isFromPlot = "key" in selected && selected.isFromPlot;
  useEffect(() => {
    const opener = document.activeElement;
    // The plot keeps the focus, so that the arrow keys can go on to the next point.
    if (!isFromPlot) panel.current?.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body)
        opener.focus({ preventScroll: true });
    };
  }, [selected]);
  const close = (): void => void (selection.value = undefined);
  const title =
    "key" in selected
      ? `Row ${selected.key.line}${selected.key.sheet ? ` of ${selected.key.sheet}` : ""}`
      : "A new reading";
  return (
    <section
      class={isFromPlot ? "row-panel from-plot" : "row-panel"}
      ref={panel}
      tabIndex={-1}
      aria-label={title}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <div class="title">
        <h2>{title}</h2>
        <button onClick={close}>Close</button>
      </div>
      {"key" in selected ? (
        <ExistingRow key={JSON.stringify(selected.key)} work={work} rowKey={selected.key} column={selected.column} />
      ) : (
        <RowForm set={selected.newRowIn} headings={selected.headings} cells={[]} problems={[]} column={0} />
      )}
    </section>
  );
}

function ExistingRow({ work, rowKey, column }: { work: Work; rowKey: RowKey; column?: number }) {
  const { value: details, notices, isStale } = useAnswer(liveEngine, work, "row", rowKey);
  if (!details)
    return (
      <div aria-busy={isStale}>
        <Notices notices={notices} />
      </div>
    );
  const { cells, problems } = details.row;
  return (
    <>
      <RowForm
        key={JSON.stringify(cells)}
        set={rowKey.set}
        row={rowKey}
        headings={details.headings}
        cells={cells}
        problems={problems}
        column={column}
      />
      <div aria-busy={isStale}>
        <ReportView report={details.steps} />
      </div>
    </>
  );
}

interface RowFormProps {
  set: number;
  /** A new row has none. */
  row?: RowKey;
  headings: string[];
  cells: string[];
  problems: RowProblem[];
  column?: number;
}

function RowForm({ set, row, headings: named, cells, problems, column }: RowFormProps) {
  // A row may have more cells than there are headings.
  const headings = Array.from({ length: Math.max(named.length, cells.length) }, (_, index) => named[index] ?? "");
  // A row that cannot be read is a problem even if it is disputed.
  const isReadable = problems.every(({ isWarning }) => isWarning);
  const [typed, setTyped] = useState(headings.map((_, index) => cells[index] ?? ""));
  const [dispute, setDispute] = useState<string>();
  const boxes = useRef<HTMLDivElement>(null);
  useEffect(() => boxes.current?.querySelectorAll("input")[column ?? -1]?.select(), [column]);
  const save = async (correction: Correction): Promise<void> => {
    if (await edit({ kind: "correct", correction })) selection.value = undefined;
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    const contents = { cells: typed, dispute: dispute?.trim() };
    void save(row ? { kind: "change", row, ...contents } : { kind: "add", set, ...contents });
  };
  const isChanged = typed.some((text, index) => text !== (cells[index] ?? ""));
  return (
    <form onSubmit={submit}>
      <div class="fields" ref={boxes}>
        {headings.map((heading, index) => (
          <label key={index} hidden={heading === "" && !cells[index]}>
            {heading || "(no heading)"}
            <input
              value={typed[index]}
              aria-invalid={problems.some((problem) => problem.column === index)}
              onInput={(event) => setTyped(typed.with(index, event.currentTarget.value))}
            />
          </label>
        ))}
      </div>
      {problems.map(({ message, isWarning }, index) => (
        <p key={index} class={isWarning ? "lenient" : "failed"}>
          <Words text={message} />
        </p>
      ))}
      {dispute !== undefined && (
        <label>
          Why do you doubt this row? It stays in the file, but it is no longer graded.
          <input
            ref={(box) => void (dispute === "" && box?.focus())}
            required
            value={dispute}
            onInput={(event) => setDispute(event.currentTarget.value)}
          />
        </label>
      )}
      <div class="row">
        <button class="main" disabled={!isChanged && !dispute?.trim()}>
          {!row ? "Add it" : dispute === undefined ? "Save the correction" : "Save the dispute"}
        </button>
        {row && isReadable && dispute === undefined && (
          <button type="button" onClick={() => setDispute("")}>
            Dispute this row
          </button>
        )}
        {row && dispute === undefined && (
          <button type="button" onClick={() => void save({ kind: "remove", row })}>
            Remove this row
          </button>
        )}
      </div>
    </form>
  );
}
