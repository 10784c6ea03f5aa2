// The choices that most files do not need.
import type { Notice, Setup } from "../../generated/engine";
import { Disclosure, Menu, TextBox, Tick } from "../parts/controls";
import { changeOptions, changeSetup } from "./setup-edits";

/** The engine's messages point here by this title. */
const TITLE = "How the file is read";

const ENCODINGS: [string, string][] = [
  ["", "UTF-8"],
  ["windows-1252", "Western European"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["windows-1254", "Turkish"],
  ["shift_jis", "Japanese"],
  ["euc-kr", "Korean"],
  ["gbk", "Simplified Chinese"],
  ["big5", "Traditional Chinese"],
  ["utf-16le", "UTF-16"],
];

const DECIMAL_MARKS: [string, string][] = [
  ["", "As the numbers show"],
  [".", "Point: 1,234.5"],
  [",", "Comma: 1.234,5"],
];

const EVIDENCE: [Setup["evidence"], string][] = [
  ["observed", "Seen in the game"],
  ["documented", "Copied from a guide or wiki"],
  ["synthetic", "Made up or calculated"],
];

export function FileOptions({ setup, notices }: { setup: Setup; notices: Notice[] }) {
  const { options } = setup;
  const isNeeded = notices.some(({ message }) => message.includes(TITLE));
  const chooseEncoding = (encoding: string): void =>
    void changeSetup((old) => ({ options: { ...old.options, encoding: encoding || undefined } }), {
      afresh: setup.columns.length === 0,
    });
  return (
    <Disclosure title={TITLE} key={isNeeded} startsOpen={isNeeded}>
      <div class="fields">
        <Menu
          label="The readings were"
          value={setup.evidence}
          options={EVIDENCE}
          onChoose={(evidence) => void changeSetup(() => ({ evidence }))}
        />
        <Menu
          label="Decimal mark"
          value={options.decimal ?? ""}
          options={DECIMAL_MARKS}
          onChoose={(mark) => void changeOptions({ decimal: mark || undefined })}
        />
        <Menu label="Encoding" value={options.encoding ?? ""} options={ENCODINGS} onChoose={chooseEncoding} />
        {options.line === undefined && (
          <>
            <TextBox
              label="Only these cells"
              placeholder="such as B10:G25"
              value={options.range ?? ""}
              onCommit={(range) => changeOptions({ range: range.trim() || undefined })}
            />
            <TextBox
              label="In a grid, the headings are"
              placeholder="such as level"
              value={options.across ?? ""}
              onCommit={changeAcross}
            />
          </>
        )}
      </div>
      <Tick
        label="The game shortens the output, as in 8.5M or 0.16"
        isOn={setup.isShown}
        onToggle={(isShown) => void changeSetup(() => ({ isShown }))}
      />
    </Disclosure>
  );
}

/** A grid's cells have no heading of their own, so they get a name that the user can change. */
function changeAcross(typed: string): Promise<boolean> {
  const across = typed.trim() || undefined;
  return changeSetup(({ options, marks }) => {
    const wasGrid = options.across !== undefined;
    const gridMarks = wasGrid ? marks : [{ title: "value", role: "output" as const, name: undefined }];
    return { options: { ...options, across }, marks: across === undefined ? [] : gridMarks, columns: [] };
  });
}
