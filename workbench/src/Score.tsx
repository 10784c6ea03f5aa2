// The grades of the open version, and what to do next. It is above every tab.
import type { Grades, RowFilter } from "../generated/engine";
import { Notices } from "./parts/reports";
import { counted, GRADE_MARKS, listed, withCommas } from "./parts/words";
import { isSearching, run, startSearch } from "./research/search";
import { grades, outline } from "./work/answers";
import { CONFIG, type Work } from "./work/model";
import { chosenTab, rowFilter, tab, type Tab } from "./work/view";

const GRADES = ["exact", "lenient", "failed", "error", "skipped"] as const;
const MEANINGS = {
  exact: "The formula gives just what was seen.",
  lenient: "The formula is off by a little.",
  failed: "The formula is off by more than a little.",
  error: "The formula has no answer.",
  skipped: "Disputed, or not meant for this version.",
};
/** With fewer misses than this, the readings are a likelier cause than the formula. */
const SHARE_OF_FEW_MISSES = 0.1;

interface NextStep {
  sentence: string;
  buttons: [text: string, action: () => void][];
}

const DISCOVER: NextStep["buttons"][number] = ["Discover", () => startSearch({ kind: "discover" })];

const goTo = (text: string, target: Tab): NextStep["buttons"] =>
  tab.value === target ? [] : [[text, () => (chosenTab.value = target)]];

function showRows(filter: RowFilter): void {
  rowFilter.value = filter;
  chosenTab.value = "Readings";
  requestAnimationFrame(() => document.getElementById("rows")?.scrollIntoView());
}

function nextStep(work: Work, graded: Grades): NextStep {
  if (!work.files.has(CONFIG))
    return {
      sentence: "This file cannot be used yet.",
      buttons: goTo("See why", "Readings"),
    };
  if (run.value) {
    const sentence = isSearching.value ? "A search is running." : "The search has ended.";
    return { sentence, buttons: goTo(isSearching.value ? "See its progress" : "See the result", "Research") };
  }
  const errors = graded.notices.filter(({ isWarning }) => !isWarning);
  const inReadings = errors.filter(({ file }) => file?.startsWith("fixtures/"));
  if (inReadings.length > 0) {
    const filter = inReadings.some(({ line }) => line !== undefined) ? "problems" : "all";
    return {
      sentence: "Some of your readings cannot be read, and are not counted.",
      buttons: [
        ["Show the problems", () => showRows(filter)],
        ...(graded.isBlank && graded.readings > 0 ? [DISCOVER] : []),
      ],
    };
  }
  if (graded.isBlank) {
    const outputs = listed(outline.value.value?.outputs ?? []);
    return {
      sentence: `Check that “${outputs}” is the result. Then let Discover look for its formula.`,
      buttons: [DISCOVER, ...goTo("Write my own", "Formula")],
    };
  }
  if (!graded.counts || errors.length > 0)
    return {
      sentence:
        tab.value === "Formula" ? "Correct the mistake below to see the grades." : "The formula cannot be graded yet.",
      buttons: goTo("See why", "Formula"),
    };
  return stepAfterGrades(graded.counts, graded.odds);
}

function stepAfterGrades(
  { exact, lenient, failed, error }: NonNullable<Grades["counts"]>,
  odds: Grades["odds"],
): NextStep {
  const misses = lenient + failed + error;
  const showMisses: NextStep["buttons"][number] = [
    misses === 1 ? "Show the miss" : "Show the misses",
    () => showRows("misses"),
  ];
  if (misses > SHARE_OF_FEW_MISSES * (exact + misses)) {
    return {
      sentence: "Mend can look for what the formula lacks.",
      buttons: [["Mend", () => startSearch({ kind: "mend" })], showMisses],
    };
  }
  if (odds === "rejected" || odds === "doubtful") {
    const verdict = odds === "rejected" ? "do not fit" : "may not fit";
    const sentence = `The odds of the rolls ${verdict} the readings. A roll may be too wide, or a chance wrong.`;
    return { sentence, buttons: goTo("See the diagnosis", "Research") };
  }
  if (misses > 0)
    return {
      sentence: "Nearly there. A rare miss may be a typing mistake.",
      buttons: [showMisses, ...goTo("Publish", "Publish")],
    };
  if (exact === 0) return { sentence: "No reading is graded under this version.", buttons: [] };
  if (odds === "untested")
    return {
      sentence: "The formula allows every value, but its odds are not tested. A wider roll would pass too.",
      buttons: goTo("Publish", "Publish"),
    };
  return { sentence: "Every value is exact. New readings are the best test.", buttons: goTo("Publish", "Publish") };
}

export function Score({ work }: { work: Work }) {
  const { value: graded, notices, isStale } = grades.value;
  if (!graded)
    return (
      <div class="score" aria-busy={isStale}>
        {isStale ? <span class="quiet">Reading…</span> : <Notices notices={notices} />}
      </div>
    );
  const { counts } = graded;
  const { sentence, buttons } = nextStep(work, graded);
  const shownGrades = GRADES.filter((grade, index) => index < 3 || counts?.[grade]);
  return (
    <div class="score">
      <div class="counts" role="status" aria-busy={isStale}>
        {counts ? (
          <>
            <span class="numbers">
              {shownGrades.map((grade) => (
                <b key={grade} class={counts[grade] > 0 ? grade : "none"} title={MEANINGS[grade]}>
                  {GRADE_MARKS[grade]} {withCommas(counts[grade])} {grade}{" "}
                </b>
              ))}
            </span>
            <span class="bar" aria-hidden>
              {GRADES.map((grade) => (
                <i key={grade} class={grade} style={{ flexGrow: counts[grade] }} hidden={counts[grade] === 0} />
              ))}
            </span>
          </>
        ) : (
          <b>{counted(graded.readings, "reading")}</b>
        )}
      </div>
      <div class="next">
        <span>{sentence}</span>
        {buttons.map(([text, action], index) => (
          <button key={text} class={index === 0 ? "main" : ""} onClick={action}>
            {text}
          </button>
        ))}
      </div>
    </div>
  );
}
