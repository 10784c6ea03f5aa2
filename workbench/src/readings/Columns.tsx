// Marking each column as an input, an output or unused, and naming it.
import type { Column, Setup, Use } from "../../generated/engine";
import { TextBox } from "../parts/controls";
import { makeOnlyOutput, markColumn } from "./setup-edits";

const USES: [Use, string][] = [
  ["input", "Input"],
  ["output", "Output"],
  ["unused", "Unused"],
];

export function Columns({ setup }: { setup: Setup }) {
  if (setup.columns.length === 0) return null;
  const outputs = setup.columns.filter(({ role }) => role === "output");
  return (
    <>
      <h2>Are the columns marked right?</h2>
      <p class="quiet">
        An <b>output</b> is the result that the game showed, such as damage. An <b>input</b> is something that it may
        depend on.
      </p>
      <div class="columns">
        <div class="quiet headings" aria-hidden>
          <span>In your file</span>
          <span>Use as</span>
          <span>Name in formulas</span>
        </div>
        {setup.columns.map((column) => (
          <ColumnRow key={column.title} column={column} />
        ))}
      </div>
      {outputs.length > 1 && (
        <div class="row">
          <span class="quiet">Each output gets a formula of its own. Do you want just one?</span>
          {outputs.map(({ title }) => (
            <button key={title} onClick={() => void makeOnlyOutput(title)}>
              Only {title}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function ColumnRow({ column }: { column: Column }) {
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
            onClick={() => void markColumn(title, { role: use })}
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
