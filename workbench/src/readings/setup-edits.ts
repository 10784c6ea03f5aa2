// Changes to how the user's file is read.
import type { Mark, ReadOptions, Setup, TableChoice } from "../../generated/engine";
import { Failure } from "../engine/failure";
import { edit } from "../work/state";
import { withMark, withOnlyOutput } from "./outputs";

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
  return changeSetup(({ marks }) => ({ marks: withMark(marks, title, changed) }));
}

export function makeOnlyOutput(title: string): Promise<boolean> {
  return changeSetup(({ marks }) => ({ marks: withOnlyOutput(marks, title) }));
}

/** The marks and names stay, for the columns that this table has too. */
export function chooseTable({ options, output, titles }: TableChoice): Promise<boolean> {
  return changeSetup(({ marks }) => {
    const outputs = marks.filter(({ role }) => role === "output");
    const hasSameOutputs = outputs.length > 0 && outputs.every(({ title }) => titles.includes(title));
    return { options, marks: hasSameOutputs ? marks : withOnlyOutput(marks, output) };
  });
}
