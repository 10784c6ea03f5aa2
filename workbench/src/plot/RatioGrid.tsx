// Seen ÷ predicted for each value of one input or step, or for each pair of values of two.
import { useState } from "preact/hooks";
import type { Axis } from "../../generated/engine";
import { Menu } from "../parts/controls";
import { LiveReport } from "../parts/reports";
import type { Work } from "../work/model";
import { distinctValues } from "./choices";

const MOST_GROUPS = 60;

export function RatioGrid({ work, axes }: { work: Work; axes: Axis[] }) {
  const [chosen, setChosen] = useState<{ rows?: string; columns?: string }>({});
  const hasFewValues = (axis: Axis): boolean =>
    distinctValues(axis).length > 1 && distinctValues(axis).length <= MOST_GROUPS;
  const names = axes
    .filter(hasFewValues)
    .toSorted((first, second) => distinctValues(first).length - distinctValues(second).length)
    .map(({ name }) => name);
  const rows = names.find((name) => name === chosen.rows) ?? names[0];
  if (rows === undefined)
    return <p class="quiet">This needs an input with only a few different values, such as a skill or an enemy.</p>;
  const others = names.filter((name) => name !== rows);
  const columns = others.find((name) => name === chosen.columns) ?? "";
  const options = (list: string[]): [string, string][] => list.map((name) => [name, name]);
  return (
    <>
      <p class="quiet">A ratio far from 1 shows where the formula lacks a factor.</p>
      <div class="fields">
        <Menu
          label="A row for each"
          value={rows}
          options={options(names)}
          onChoose={(rows) => setChosen({ ...chosen, rows })}
        />
        <Menu
          label="A column for each"
          value={columns}
          options={[["", "nothing"], ...options(others)]}
          onChoose={(columns) => setChosen({ ...chosen, columns })}
        />
      </div>
      <LiveReport work={work} question={{ kind: "ratios", by: columns ? [rows, columns] : [rows] }} />
    </>
  );
}
