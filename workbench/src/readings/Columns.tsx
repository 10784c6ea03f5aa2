// Marking each column as an input, an output or unused, and naming it.
import { useState } from "preact/hooks";
import type { Column, Setup, Use } from "../../generated/engine";
import { TextBox, Tick } from "../parts/controls";
import { listed } from "../parts/words";
import { makeOnlyOutput, markColumn } from "./setup-edits";

const USES: [Use, string][] = [
  ["input", "Input"],
  ["output", "Output"],
  ["unused", "Unused"],
];

export function Columns({ setup }: { setup: Setup }) {
  const [wantsSeveral, setWantsSeveral] = useState(false);
  if (setup.columns.length === 0) return null;
  const [first, second] = setup.columns.filter(({ role }) => role === "output");
  const hasSeveral = wantsSeveral || second !== undefined;
  const allowSeveral = (isOn: boolean): void => {
    setWantsSeveral(isOn);
    if (!isOn && first && second) void makeOnlyOutput(first.title);
  };
  return (
    <>
      <h2>Which column is the result?</h2>
      <p class="quiet">
        The <b>output</b> is the result that you want a formula for. The <b>inputs</b> are what it may depend on. These
        marks are a guess, so check them.
      </p>
      <div class="columns">
        <div class="quiet headings" aria-hidden>
          <span>In your file</span>
          <span>Use as</span>
          <span>Name in formulas</span>
        </div>
        {setup.columns.map((column) => (
          <ColumnRow key={column.title} column={column} addsOutput={hasSeveral} />
        ))}
      </div>
      {setup.unreadableColumns.length > 0 && (
        <p class="quiet">
          Not read: {listed(setup.unreadableColumns)}. A column needs a heading of its own, and one value in each cell.
        </p>
      )}
      <Tick
        label="The game showed several results, so I need several outputs"
        isOn={hasSeveral}
        onToggle={allowSeveral}
      />
    </>
  );
}

function ColumnRow({ column, addsOutput }: { column: Column; addsOutput: boolean }) {
  const { title, role, name, examples, remark, canBeOutput } = column;
  return (
    <div role="group" aria-label={title}>
      <span class="about">
        <b>{title}</b> <span class="quiet">{examples.join("; ")}</span>
        {remark && <span class="quiet remark">{remark}</span>}
      </span>
      <span class="switch">
        {USES.map(([use, text]) => (
          <button
            key={use}
            class={use}
            aria-pressed={role === use}
            disabled={use === "output" && !canBeOutput}
            title={use === "output" && !canBeOutput ? "An output must hold numbers, or yes and no." : undefined}
            onClick={() =>
              void (use === "output" && !addsOutput ? makeOnlyOutput(title) : markColumn(title, { role: use }))
            }
          >
            {text}
          </button>
        ))}
      </span>
      {name !== undefined && (
        <TextBox
          label={`Name of ${title} in formulas`}
          hidesLabel
          value={name}
          onCommit={(typed) => markColumn(title, { name: typed.trim() || undefined })}
        />
      )}
    </div>
  );
}
