// The one search that may run at a time. It goes on while the user looks at other tabs.
import { computed, effect, signal } from "@preact/signals";
import type { Notice, Search, SearchResult } from "../../generated/engine";
import { searchEngine } from "../engine/client";
import { noticesOf } from "../engine/failure";
import { newStopSignal } from "../engine/stop-signal";
import type { Work } from "../work/model";
import { work } from "../work/state";
import { chosenTab, openSuite } from "../work/view";

export interface SearchRun {
  search: Search;
  /** The work as it was when the search began. */
  startedFrom: Work;
  startedAt: number;
  share: number;
  isStopping: boolean;
  stopSignal: string;
  cancelling: AbortController;
  outcome?: { result: SearchResult } | { notices: Notice[] };
}

export const SEARCH_NAMES = { discover: "Discover", mend: "Mend", fit: "Fit" };

export const run = signal<SearchRun | undefined>(undefined);
export const isSearching = computed(() => run.value !== undefined && !run.value.outcome);

export function startSearch(search: Search): void {
  const startedFrom = work.value;
  if (!startedFrom) return;
  dismissSearch();
  const stopSignal = newStopSignal();
  const cancelling = new AbortController();
  const update = (changed: Partial<SearchRun>): void => {
    if (run.value?.cancelling === cancelling) run.value = { ...run.value, ...changed };
  };
  run.value = { search, startedFrom, startedAt: Date.now(), share: 0, isStopping: false, stopSignal, cancelling };
  chosenTab.value = "Research";
  const onProgress = (share: number): void => {
    update({ share });
    // Stop may have been pressed before the worker had begun.
    if (run.value?.isStopping) searchEngine.stopSearch(stopSignal);
  };
  const options = { signal: cancelling.signal, stopSignal, onProgress };
  searchEngine
    .call(startedFrom, "prepareSearch", [search], options)
    .then(() => searchEngine.call(startedFrom, "searchResult", [], options))
    .then(
      (result) => update({ outcome: { result } }),
      (thrown: unknown) => update({ outcome: { notices: noticesOf(thrown) } }),
    );
}

export function stopSearch(): void {
  if (!run.value) return;
  searchEngine.stopSearch(run.value.stopSignal);
  run.value = { ...run.value, isStopping: true };
}

export function dismissSearch(): void {
  const dismissed = run.peek();
  if (!dismissed) return;
  searchEngine.stopSearch(dismissed.stopSignal);
  dismissed.cancelling.abort();
  run.value = undefined;
}

// A result is of no use in another suite.
effect(() => {
  void openSuite.value;
  dismissSearch();
});
