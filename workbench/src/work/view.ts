// What is on the screen. None of this is saved.
import { computed, effect, signal } from "@preact/signals";
import type { RowFilter, RowKey } from "../../generated/engine";
import { work } from "./state";

export type Tab = "Readings" | "Plot" | "Formula" | "Research" | "Publish";

/** The row that is open, or the set that a new row is for. `column` is the cell to put the cursor in. */
export type Selection =
  { key: RowKey; column?: number; isFromPlot?: boolean } | { newRowIn: number; headings: string[] };

// The style sheet uses the same width.
const narrowScreen = matchMedia("(width < 62rem)");
export const isNarrow = signal(narrowScreen.matches);
narrowScreen.addEventListener("change", () => (isNarrow.value = narrowScreen.matches));

export const chosenTab = signal<Tab>("Readings");
/** A wide screen always shows the plot, so it has no tab for that. */
export const tab = computed(() => (chosenTab.value === "Plot" && !isNarrow.value ? "Readings" : chosenTab.value));
export const selection = signal<Selection | undefined>(undefined);
export const rowFilter = signal<RowFilter>("all");

/** It changes whenever other work or another suite is opened. */
export const openSuite = computed(() => `${work.value?.id} ${work.value?.suite}`);
effect(() => {
  void openSuite.value;
  selection.value = undefined;
  rowFilter.value = "all";
});

// Another file may have other rows on the same lines.
const openSource = computed(() => work.value?.setup && work.value.files.get(work.value.setup.path));
effect(() => {
  void openSource.value;
  selection.value = undefined;
});

export const isSameRow = (first: RowKey, second: RowKey): boolean =>
  first.set === second.set && first.sheet === second.sheet && first.line === second.line && first.nth === second.nth;

export const selectedKey = computed(() =>
  selection.value && "key" in selection.value ? selection.value.key : undefined,
);
