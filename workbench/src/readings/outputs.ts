// Choosing which columns are outputs.
import type { Mark, Setup } from "../../generated/engine";

const WORDS_FOR_RESULT = /(^|[^a-z])(damage|dmg|result|total|xp|exp|experience|heal(ed|ing)?|cost|price)([^a-z]|$)/i;
const WORDS_AGAINST_RESULT = /base|min|max|weapon|bonus|%|expect|predict|guess|calc|estimat/i;

export function withMark(marks: Mark[], title: string, changed: Partial<Mark>): Mark[] {
  const mark = { title, role: undefined, name: undefined, ...marks.find((mark) => mark.title === title), ...changed };
  return [...marks.filter((other) => other.title !== title), mark];
}

/** The other outputs go back to being guessed, so one that follows from this output is left out. */
export function withOnlyOutput(marks: Mark[], title: string | undefined): Mark[] {
  const without = marks.map((mark) => (mark.role === "output" ? { ...mark, role: undefined } : mark));
  return title === undefined ? without : withMark(without, title, { role: "output" });
}

/** The engine guesses the last column of numbers. Gives another setup if a heading is a better sign than that. */
export function withLikelierOutput(setup: Setup): Setup | undefined {
  const results = setup.columns.filter(
    ({ title, kind, isComputed }) =>
      ["int", "number"].includes(kind) &&
      WORDS_FOR_RESULT.test(title) &&
      !WORDS_AGAINST_RESULT.test(title) &&
      !isComputed,
  );
  const [first] = results;
  if (!first || results.some(({ role }) => role === "output")) return undefined;
  return { ...setup, marks: withOnlyOutput(setup.marks, first.title) };
}
