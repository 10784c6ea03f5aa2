// Shows what the engine says. Its words are only ever set as text.
import { useState } from "preact/hooks";
import type { Block, Notice, Question, Report } from "../../generated/engine";
import { reportEngine } from "../engine/client";
import { useAnswer } from "../work/answers";
import type { Work } from "../work/model";

const NOTICES_SHOWN_AT_FIRST = 3;

/** The engine puts names and code between backticks. */
export function Words({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`]*)`/).map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}</>
  );
}

export const asSentence = (message: string): string =>
  // A message about a column starts with its name, which must keep its case.
  /^\S+(:|\.\S)/.test(message) ? message : message.charAt(0).toUpperCase() + message.slice(1);

export function Notices({ notices }: { notices: Notice[] }) {
  const [showsAll, setShowsAll] = useState(false);
  if (notices.length === 0) return null;
  const shown = showsAll ? notices : notices.slice(0, NOTICES_SHOWN_AT_FIRST);
  return (
    <ul class="notices">
      {shown.map((notice, index) => (
        <li key={index} class={notice.isWarning ? "lenient" : "failed"}>
          <span>
            <Words text={asSentence(notice.message)} /> {notice.place && <span class="quiet">({notice.place})</span>}
          </span>
        </li>
      ))}
      {shown.length < notices.length && (
        <li class="more">
          <button class="link" onClick={() => setShowsAll(true)}>
            Show {notices.length - shown.length} more
          </button>
        </li>
      )}
    </ul>
  );
}

export function ReportView({ report }: { report: Report }) {
  return (
    <div class="report">
      {report.blocks.map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
      <Notices notices={report.notices} />
    </div>
  );
}

function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case "heading":
      return (
        <h4>
          <Words text={block.text} />
        </h4>
      );
    case "paragraph":
      return (
        <p class={block.tone} style={{ marginLeft: `${block.indent}ch` }}>
          <Words text={block.text} />
        </p>
      );
    case "code":
      return (
        <pre>
          {block.lines.map((line, index) => (
            <span key={index} class={line.tone}>{`${line.text}\n`}</span>
          ))}
        </pre>
      );
    case "table":
      return <ReportTable {...block} />;
  }
}

function ReportTable({ headings, numeric, rows }: Extract<Block, { kind: "table" }>) {
  if (rows.length === 0) return null;
  const alignment = (column: number): string => (numeric[column] ? "number" : "");
  return (
    <div class="scroll" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={column} scope="col" class={alignment(column)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>
              {row.map((cell, column) => (
                <td key={column} class={alignment(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A report that follows the work as it changes. */
export function LiveReport({ work, question }: { work: Work; question: Question }) {
  const { value, notices, isStale } = useAnswer(reportEngine, work, "report", question);
  return (
    <div aria-busy={isStale}>
      {value && <ReportView report={value} />}
      <Notices notices={notices} />
      {isStale && !value && notices.length === 0 && <p class="quiet">Working…</p>}
    </div>
  );
}
