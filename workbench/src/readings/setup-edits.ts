// Changes to how the user's file is read.
import type { Mark, ReadOptions, Setup, TableChoice } from "../../generated/engine";
import { Failure } from "../engine/failure";
import { edit } from "../work/state";

export function changeSetup(change: (setup: Setup) => Partial<Setup>, { afresh = false } = {}): Promise<boolean> {
  return edit(({ setup }) => {
    if (!setup) throw Failure.saying("this project's columns are set in its config");
    return { kind: "setUp", setup: { ...setup, ...change(setup) }, afresh };
  });
}

export function changeOptions(changed: Partial<ReadOptions>): Promise<boolean> {
  return changeSetup(({ options }) => ({ options: { ...options, ...changed } }));
}

export function markColumn(title: string, changed: Partial<Mark>): Promise<boolean> {
  return changeSetup(({ marks }) => {
    const mark = { title, role: undefined, name: undefined, ...marks.find((mark) => mark.title === title), ...changed };
    return { marks: [...marks.filter((other) => other.title !== title), mark] };
  });
}

/** The other outputs go back to being guessed, so one that follows from this output is left out. */
export function makeOnlyOutput(title: string): Promise<boolean> {
  return changeSetup(({ marks }) => ({
    marks: marks.map((mark) => (mark.role === "output" && mark.title !== title ? { ...mark, role: undefined } : mark)),
  }));
}

export function chooseTable({ options, output }: TableChoice): Promise<boolean> {
  const marks: Mark[] = output === undefined ? [] : [{ title: output, role: "output", name: undefined }];
  return changeSetup(() => ({ options, marks, columns: [] }));
}
