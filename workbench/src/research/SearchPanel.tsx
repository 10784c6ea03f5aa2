// A search's progress, and then its result.
import { useEffect, useRef } from "preact/hooks";
import type { Proposal, SearchResult } from "../../generated/engine";
import { Notices, ReportView } from "../parts/reports";
import { grades } from "../work/answers";
import { haveSameReadings, type Work } from "../work/model";
import { edit } from "../work/state";
import { chosenTab } from "../work/view";
import { dismissSearch, SEARCH_NAMES, type SearchRun, stopSearch } from "./search";

export function SearchPanel({ work, run }: { work: Work; run: SearchRun }) {
  const panel = useRef<HTMLElement>(null);
  // The button that was pressed is now gone or disabled, so the focus would be lost.
  useEffect(() => {
    const isTyping = document.activeElement?.matches("input, select");
    if (!isTyping) panel.current?.focus();
  }, [run.startedAt, run.outcome]);
  const name = SEARCH_NAMES[run.search.kind];
  return (
    <section class="search" ref={panel} tabIndex={-1} aria-label={name}>
      {!run.outcome ? (
        <Progress run={run} />
      ) : "result" in run.outcome ? (
        <Result name={name} result={run.outcome.result} isOutdated={!haveSameReadings(run.startedFrom, work)} />
      ) : (
        <>
          <h2>{name} could not run</h2>
          <Notices notices={run.outcome.notices} />
          <button onClick={dismissSearch}>Close</button>
        </>
      )}
    </section>
  );
}

function Progress({ run }: { run: SearchRun }) {
  const seconds = Math.floor((Date.now() - run.startedAt) / 1000);
  return (
    <>
      <h2>{run.isStopping ? "Stopping…" : `${SEARCH_NAMES[run.search.kind]} is searching…`}</h2>
      <progress value={Math.min(run.share, 1)} aria-label="Share of the longest search" />
      <p class="quiet">
        {seconds} s so far. It ends as soon as it has an exact formula, and a hard search takes a few minutes. You can
        go on working.
      </p>
      {run.isStopping ? (
        <button onClick={dismissSearch}>Cancel, and keep nothing</button>
      ) : (
        <button onClick={stopSearch}>Stop, and keep the best so far</button>
      )}
    </>
  );
}

async function take(proposal: Proposal): Promise<void> {
  if (!(await edit({ kind: "take", proposal }))) return;
  dismissSearch();
  chosenTab.value = "Formula";
}

function Result({ name, result, isOutdated }: { name: string; result: SearchResult; isOutdated: boolean }) {
  const { report, proposal } = result;
  return (
    <>
      <h2>{proposal ? `${name} found this` : `${name} found nothing new`}</h2>
      {isOutdated && (
        <p class="lenient">
          Your readings or columns have changed since this search began, so what it says is about the earlier ones.
        </p>
      )}
      <ReportView report={report} />
      {!proposal && (
        <p>
          Check that every input that matters is marked under Readings. More readings help, above all ones that change
          one input at a time.
        </p>
      )}
      <div class="row">
        {proposal && (
          <button class="main" onClick={() => void take(proposal)}>
            Use this formula
          </button>
        )}
        <button onClick={dismissSearch}>{proposal ? "Leave it" : "Close"}</button>
        {proposal && !grades.value.value?.isBlank && (
          <span class="quiet">It becomes a new version, and yours is kept.</span>
        )}
      </div>
    </>
  );
}
