// Choosing among a file's tables, or among a log's kinds of line.
import { useMemo } from "preact/hooks";
import type { ExamplePiece, Setup, TableChoice } from "../../generated/engine";
import { reportEngine } from "../engine/client";
import { TextBox } from "../parts/controls";
import { useAnswer } from "../work/answers";
import type { Work } from "../work/model";
import { changeOptions, chooseTable } from "./setup-edits";

export function FileContents({ work, setup }: { work: Work; setup: Setup }) {
  // Looking through a large workbook is slow, and only a new file or new options can change what is found.
  const source = useMemo(() => work, [work.files.get(setup.path), JSON.stringify(setup.options)]);
  const { value: contents, isStale } = useAnswer(reportEngine, source, "contents", source.setup ?? setup);
  if (!contents) return <div aria-busy={isStale} />;
  const isLog = setup.options.line !== undefined;
  return (
    <>
      {(contents.choices.length > 1 || (!isLog && contents.choices[0]?.isChosen === false)) && (
        <Choices
          title={isLog ? "Which lines are your readings?" : "Which table has your readings?"}
          choices={contents.choices}
        />
      )}
      {isLog && <ExampleLine pieces={contents.example} template={setup.options.line ?? ""} />}
    </>
  );
}

function Choices({ title, choices }: { title: string; choices: TableChoice[] }) {
  return (
    <>
      <h2>
        {title} <span class="quiet">{choices.length} to choose from</span>
      </h2>
      <div class="choices" role="radiogroup" aria-label={title}>
        {choices.map((choice, index) => (
          <label key={index}>
            <input type="radio" name="table" checked={choice.isChosen} onChange={() => void chooseTable(choice)} />
            <span>
              <b>{choice.label}</b> <span class="quiet">{choice.detail}</span>
            </span>
          </label>
        ))}
      </div>
    </>
  );
}

function ExampleLine({ pieces, template }: { pieces: ExamplePiece[]; template: string }) {
  return (
    <>
      <h2>Which parts change from line to line?</h2>
      <p class="quiet">Each marked part becomes a column. Press a word to mark it, or a marked part to unmark it.</p>
      <p class="example-line">
        {pieces.map(({ text, name, varies, ifToggled }, index) =>
          ifToggled === undefined && !varies ? (
            <span key={index}>{text}</span>
          ) : (
            <button
              key={index}
              aria-pressed={name !== undefined}
              disabled={ifToggled === undefined}
              onClick={() => void changeOptions({ line: ifToggled })}
            >
              {text}
              {varies && <small>{name ?? "ignored"}</small>}
            </button>
          ),
        )}
      </p>
      <TextBox
        label="The same as a template, in which {} skips any text"
        value={template}
        onCommit={(line) => changeOptions({ line })}
      />
    </>
  );
}
