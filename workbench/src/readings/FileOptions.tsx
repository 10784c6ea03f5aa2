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
        <Menu
          label="Encoding"
          value={options.encoding ?? ""}
          options={ENCODINGS}
          onChoose={(encoding) => chooseEncoding(setup, encoding)}
        />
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

function chooseEncoding(setup: Setup, encoding: string): void {
  void changeSetup(({ options }) => ({ options: { ...options, encoding: encoding || undefined } }), {
    afresh: setup.columns.length === 0,
  });
}

/** Few players know what an encoding is, so the commonest is offered with one button. */
export function EncodingOffer({ setup }: { setup: Setup }) {
  return (
    <>
      <h2>Which language is this file in?</h2>
      <p>Some of its letters are stored in an older way, as Excel does. That way depends on the language.</p>
      <div class="row">
        <button class="main" onClick={() => chooseEncoding(setup, "windows-1252")}>
          English or Western European
        </button>
        <Menu
          label="Another language"
          value={setup.options.encoding ?? ""}
          options={[["", "Choose…"], ...ENCODINGS.slice(1)]}
          onChoose={(encoding) => chooseEncoding(setup, encoding)}
        />
      </div>
    </>
  );
}

export const needsEncoding = ({ notices }: Setup): boolean =>
  notices.some(({ message }) => message.includes("the file's encoding"));
