// The Research tab.
import { useState } from "preact/hooks";
import { Disclosure, Tick } from "../parts/controls";
import { LiveReport } from "../parts/reports";
import { grades } from "../work/answers";
import type { Work } from "../work/model";
import { isSearching, run, startSearch } from "./search";
import { SearchPanel } from "./SearchPanel";

export function Research({ work }: { work: Work }) {
  const graded = grades.value.value;
  if (graded?.readings === 0)
    return <section class="quiet">Research needs readings that can be read. See the Readings tab.</section>;
  const hasFormula = graded?.counts !== undefined;
  return (
    <>
      {run.value && <SearchPanel work={work} run={run.value} />}
      <Searches hasFormula={hasFormula} />
      {hasFormula && !isSearching.value && (
        <>
          <section>
            <h2>Diagnosis</h2>
            <LiveReport work={work} question={{ kind: "diagnose" }} />
          </section>
          <section>
            <h2>What to record next</h2>
            <LiveReport work={work} question={{ kind: "nextReading" }} />
          </section>
        </>
      )}
    </>
  );
}

function Searches({ hasFormula }: { hasFormula: boolean }) {
  const [fit, setFit] = useState({ rounding: true, order: false, numbers: false });
  const needsFormula = !hasFormula || isSearching.value;
  return (
    <section class="offers">
      <h2>Search for a formula</h2>
      <div>
        <button
          class={hasFormula || run.value ? "" : "main"}
          disabled={isSearching.value}
          onClick={() => startSearch({ kind: "discover" })}
        >
          Discover
        </button>
        <p>Looks for a formula from your readings alone. It works best with 20 or more.</p>
      </div>
      <div>
        <button disabled={needsFormula} onClick={() => startSearch({ kind: "mend" })}>
          Mend
        </button>
        <p>Starts from your formula, and looks for a change that makes it exact.</p>
      </div>
      <div>
        <button disabled={needsFormula} onClick={() => startSearch({ kind: "fit", ...fit })}>
          Fit
        </button>
        <div>
          <p>
            Keeps your formula's shape, and finds the best value for each number that you have marked, as in{" "}
            <code>param rate = 2 in 1..3 step 0.01</code>.
          </p>
          {hasFormula && (
            <Disclosure title="What else Fit may change">
              <Tick
                label="Where and how it rounds"
                isOn={fit.rounding}
                onToggle={(rounding) => setFit({ ...fit, rounding })}
              />
              <Tick
                label="The order of steps that are joined by |>"
                isOn={fit.order}
                onToggle={(order) => setFit({ ...fit, order })}
              />
              <Tick
                label="Whether the game's arithmetic has tiny errors (floating point)"
                isOn={fit.numbers}
                onToggle={(numbers) => setFit({ ...fit, numbers })}
              />
            </Disclosure>
          )}
        </div>
      </div>
      {!hasFormula && <p class="quiet">Mend and Fit need a formula to start from.</p>}
    </section>
  );
}
