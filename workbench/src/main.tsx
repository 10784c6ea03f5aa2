import { effect } from "@preact/signals";
import { render } from "preact";
import "../../src/report/page/theme.css";
import { App } from "./App";
import { listenForFiles } from "./start/dropping";
import { askPageForSuite } from "./start/from-page";
import "./style.css";
import { vocabulary } from "./work/answers";
import { act, redo, saving, showWork, undo, work } from "./work/state";
import { loadWork } from "./work/storage";

/** The address names the open work, so that a reload and the Back button both do what people expect. */
function followAddress(): void {
  const id = /^#work=(.+)$/.exec(location.hash)?.[1];
  if (id === work.value?.id) return;
  if (work.value && saving.value === "failed" && !confirm("This work could not be saved. Leave it, and lose it?")) {
    history.pushState(null, "", `#work=${work.value.id}`);
    return;
  }
  showWork(undefined);
  if (id !== undefined) void act(async () => showWork(await loadWork(id)));
}

function undoByKeyboard(event: KeyboardEvent): void {
  // A box that has not been committed yet keeps the browser's own undo.
  const isInBox = event.target instanceof Element && event.target.matches("textarea, input:not([type])");
  if (isInBox || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) redo();
  else undo();
}

addEventListener("hashchange", followAddress);
addEventListener("keydown", undoByKeyboard);
addEventListener("beforeunload", (event) => {
  if (work.value && saving.value === "failed") event.preventDefault();
});
effect(() => {
  document.title = work.value ? `${work.value.title} – theorycheck` : "theorycheck workbench";
});
listenForFiles();
askPageForSuite();
followAddress();
render(<App />, document.getElementById("app") ?? document.body);

// This reports a browser that cannot run the engine, before the user has chosen a file.
void act(async () => {
  await vocabulary;
  performance.mark("ready");
});
