// The formula language at a glance.
import { useEffect, useState } from "preact/hooks";
import type { BuiltinFunction } from "../../generated/engine";
import { Disclosure } from "../parts/controls";
import { Words } from "../parts/reports";
import { vocabulary } from "../work/answers";

const IDIOMS: [code: string, meaning: string][] = [
  ["base = 4 * attack + 12", "Each line names a step, which later lines can use."],
  ["floor(x)  round(x)  x // 3", "Round down, round to the nearest, or divide and round down."],
  ["x ^ 2  min(x, 999)", "A power, and a cap."],
  ["if crit then 1.5 else 1", "Choose between two values."],
  ['match skill { "Slash" => 2; _ => 1 }', "Choose by a name."],
  ["random(85..100) / 100", "A random roll. Its odds are tested too."],
  ["param bonus = 12 in 0..40", "A whole number that you are unsure of, for Fit to find."],
  ["param rate = 2 in 1..3 step 0.01", "The same, with decimals."],
  ["unknown DEF in 1..200 by enemy", "A hidden stat, worked out for each enemy."],
];

export function LanguageHelp({ inputs, output }: { inputs: string[]; output: string }) {
  const [functions, setFunctions] = useState<BuiltinFunction[]>([]);
  useEffect(() => void vocabulary.then((words) => setFunctions(words.functions)), []);
  return (
    <>
      <p>
        <Words
          text={`Write a line that starts with \`${output} =\`. Your inputs are ${inputs.map((name) => `\`${name}\``).join(", ")}.`}
        />
      </p>
      <p>
        <Words text="Spreadsheet functions do not work here. Write `floor(x)` for `ROUNDDOWN(x, 0)`, and `if a == 1 then b else c` for `IF(a = 1, b, c)`. A yes-or-no input needs no comparison: `if crit then …`." />
      </p>
      <Definitions entries={IDIOMS} />
      <Disclosure title="All functions">
        <Definitions entries={functions.map(({ name, parameters, summary }) => [`${name}(${parameters})`, summary])} />
      </Disclosure>
    </>
  );
}

function Definitions({ entries }: { entries: [code: string, meaning: string][] }) {
  return (
    <dl>
      {entries.map(([code, meaning]) => (
        <div key={code}>
          <dt>
            <code>{code}</code>
          </dt>
          <dd>
            <Words text={meaning} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
