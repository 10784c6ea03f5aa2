// The frame around every screen.
import { actionEngine } from "./engine/client";
import { Formula } from "./formula/Formula";
import { Menu } from "./parts/controls";
import { Notices, Words } from "./parts/reports";
import { PlotPane } from "./plot/PlotPane";
import { Publish } from "./publish/Publish";
import { Readings } from "./readings/Readings";
import { RowPanel } from "./readings/RowPanel";
import { Research } from "./research/Research";
import { Score } from "./Score";
import { isDraggingFile } from "./start/dropping";
import { Start } from "./start/Start";
import { outline } from "./work/answers";
import type { Work } from "./work/model";
import { alerts, edit, future, past, pendingActions, redo, saving, undo, work } from "./work/state";
import { chosenTab, isNarrow, selection, tab, type Tab } from "./work/view";

const TABS: Tab[] = ["Readings", "Plot", "Formula", "Research", "Publish"];
const PANELS = { Readings, Formula, Research, Publish };
const SAVING = { saved: "Saved in this browser", saving: "Saving…", failed: "" };

export function App() {
  return (
    <>
      <header>
        <a class="brand" href="#">
          theorycheck
        </a>
        {work.value ? <Toolbar work={work.value} /> : <span class="quiet">workbench</span>}
      </header>
      {work.value ? <Bench key={work.value.id} work={work.value} /> : <Start />}
      <div class="alerts" role="alert">
        {alerts.value.length > 0 && (
          <>
            <Notices notices={alerts.value} />
            <button onClick={() => (alerts.value = [])}>OK</button>
          </>
        )}
      </div>
      {pendingActions.value > 0 && (
        <div class="busy">
          Working…{" "}
          <button class="link" onClick={() => actionEngine.cancel?.()}>
            Cancel
          </button>
        </div>
      )}
      {isDraggingFile.value && (
        <div class="dragging">{work.value ? "Drop it to start new work. This work is kept." : "Drop it anywhere"}</div>
      )}
    </>
  );
}

function showTab(name: Tab): void {
  chosenTab.value = name;
  scrollTo(0, 0);
}

function Toolbar({ work }: { work: Work }) {
  return (
    <>
      <h1>{work.title}</h1>
      <span class="quiet saving">{SAVING[saving.value]}</span>
      <button disabled={past.value.length === 0} onClick={undo}>
        Undo
      </button>
      <button disabled={future.value.length === 0} onClick={redo}>
        Redo
      </button>
      <button onClick={() => (location.hash = "")}>Open…</button>
    </>
  );
}

function Bench({ work }: { work: Work }) {
  const suites = outline.value.value?.suites ?? [];
  const Panel = tab.value === "Plot" ? undefined : PANELS[tab.value];
  return (
    <main class="bench">
      {saving.value === "failed" && (
        <p class="warning" role="alert">
          This browser could not save your work. Before you leave, download the project under Publish.
        </p>
      )}
      <Score work={work} />
      {work.notes.length > 0 && (
        <ul class="notes">
          {work.notes.map((note) => (
            <li key={note}>
              <Words text={note} />
            </li>
          ))}
        </ul>
      )}
      <div class="panel">
        <nav aria-label="Steps">
          {TABS.filter((name) => name !== "Plot" || isNarrow.value).map((name) => (
            <button key={name} aria-current={name === tab.value} onClick={() => showTab(name)}>
              {name}
            </button>
          ))}
        </nav>
        {suites.length > 1 && (
          <div class="row">
            <Menu
              label="Part of the project"
              value={work.suite}
              options={suites.map(({ name, title }) => [name, title])}
              onChoose={(name) => void edit({ kind: "openSuite", name })}
            />
          </div>
        )}
        {Panel && <Panel key={work.suite} work={work} />}
      </div>
      <aside>
        <PlotPane key={work.suite} work={work} isHidden={isNarrow.value && tab.value !== "Plot"} />
      </aside>
      {selection.value && <RowPanel work={work} selected={selection.value} />}
    </main>
  );
}
