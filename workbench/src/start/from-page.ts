// Takes a suite from the calculator page that opened this window. The other end is src/report/page/view/workbench.js.
import { actionEngine } from "../engine/client";
import { warning } from "../engine/failure";
import { EMPTY_PROJECT } from "../work/model";
import { act, alerts } from "../work/state";
import { openProject } from "./opening";

export function askPageForSuite(): void {
  const page = window.opener as Window | null;
  if (location.hash !== "#from-page" || !page) return;
  // A reload must not make a second copy.
  history.replaceState(null, "", "#");
  const listening = new AbortController();
  const onMessage = ({ source, origin, data }: MessageEvent<{ kind?: unknown; suite?: unknown } | null>): void => {
    // A file on disk has no origin to compare.
    const isFromPage = source === page && (location.protocol === "file:" || origin === location.origin);
    if (!isFromPage || data?.kind !== "theorycheck:suite" || typeof data.suite !== "string") return;
    listening.abort();
    void open(data.suite);
  };
  addEventListener("message", onMessage, { signal: listening.signal });
  page.postMessage("theorycheck:ready", "*");
}

function open(suite: string): Promise<boolean> {
  return act(async () => {
    const { files, notes } = await actionEngine.call(EMPTY_PROJECT, "projectOfPage", [suite]);
    const { title, name } = JSON.parse(suite) as { title: string | null; name: string };
    await openProject(title ?? name, files, notes);
    alerts.value = notes.map(warning);
  });
}
