// The rows of one set, a page at a time.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { RowFilter, TableRow } from "../../generated/engine";
import { liveEngine } from "../engine/client";
import { Menu } from "../parts/controls";
import { Notices, Words } from "../parts/reports";
import { GRADE_MARKS, withCommas } from "../parts/words";
import { useAnswer } from "../work/answers";
import type { Work } from "../work/model";
import { isSameRow, rowFilter, selectedKey, selection } from "../work/view";

const ROWS_PER_PAGE = 25;

const FILTERS: [RowFilter, string][] = [
  ["all", "All rows"],
  ["misses", "Rows that the formula misses"],
  ["problems", "Rows with problems"],
];

/** `children` go beside the button that adds a row. */
export function Table({ work, children }: { work: Work; children: ComponentChildren }) {
  const filter = rowFilter.value;
  const [set, setSet] = useState(0);
  const [paging, setPaging] = useState({ filter, set, start: 0 });
  const start = paging.filter === filter && paging.set === set ? paging.start : 0;
  const {
    value: page,
    notices,
    isStale,
  } = useAnswer(liveEngine, work, "table", { set, filter, start, count: ROWS_PER_PAGE });
  if (!page || page.headings.length === 0) {
    return (
      <div aria-busy={isStale}>
        {!work.setup?.notices.length && <Notices notices={notices} />}
        <div class="row">{children}</div>
      </div>
    );
  }
  const hasGrades = page.rows.some((row) => row.grade !== undefined);
  const end = page.start + page.rows.length;
  const turnTo = (start: number): void => setPaging({ filter, set, start });
  return (
    <>
      <div class="row">
        {page.sets.length > 1 && (
          <Menu
            label="File"
            value={String(set)}
            options={page.sets.map((name, index) => [String(index), name])}
            onChoose={(index) => setSet(Number(index))}
          />
        )}
        <Menu label="Show" value={filter} options={FILTERS} onChoose={(chosen) => (rowFilter.value = chosen)} />
        <span class="quiet">Press a row to see its steps, or to correct, dispute or remove it.</span>
      </div>
      <div class="scroll" aria-busy={isStale}>
        <table class="readings">
          <thead>
            <tr>
              <th scope="col">Row</th>
              {hasGrades && <th scope="col">Grade</th>}
              {page.headings.map((heading, column) => (
                <th key={column} scope="col">
                  {heading}
                </th>
              ))}
              {hasGrades && <th scope="col">Predicted</th>}
            </tr>
          </thead>
          {page.rows.map((row) => (
            <Row key={JSON.stringify(row.key)} row={row} width={page.headings.length} hasGrades={hasGrades} />
          ))}
        </table>
      </div>
      <div class="row">
        <span class="quiet" role="status">
          {page.total === 0
            ? "There are no such rows."
            : `${withCommas(page.start + 1)} to ${withCommas(end)} of ${withCommas(page.total)}`}
        </span>
        {page.total > ROWS_PER_PAGE && (
          <>
            <button disabled={page.start === 0} onClick={() => turnTo(Math.max(0, page.start - ROWS_PER_PAGE))}>
              Previous
            </button>
            <button disabled={end >= page.total} onClick={() => turnTo(end)}>
              Next
            </button>
          </>
        )}
      </div>
      <div class="row">
        <button onClick={() => (selection.value = { newRowIn: set, headings: page.headings })}>Add a reading</button>
        {children}
      </div>
    </>
  );
}

function Row({ row, width, hasGrades }: { row: TableRow; width: number; hasGrades: boolean }) {
  const { key, cells, grade, predicted, problems } = row;
  const firstFault = problems.find(({ column }) => column !== undefined)?.column;
  const open = (column = firstFault): void => void (selection.value = { key, column });
  const isSelected = selectedKey.value !== undefined && isSameRow(selectedKey.value, key);
  const hasProblem = (column: number): boolean => problems.some((problem) => problem.column === column);
  return (
    <tbody class={isSelected ? "selected" : ""}>
      <tr onClick={(event) => open(Number((event.target as HTMLElement).dataset.column ?? firstFault))}>
        <th scope="row">
          <button class="link" aria-label={`Open row ${key.line}`}>
            {key.line}
          </button>
        </th>
        {hasGrades && <td class={grade}>{grade && `${GRADE_MARKS[grade]} ${grade}`}</td>}
        {Array.from({ length: width }, (_, column) => (
          <td key={column} data-column={column} class={hasProblem(column) ? "at-fault" : ""}>
            {cells[column]}
          </td>
        ))}
        {hasGrades && <td class={grade}>{predicted}</td>}
      </tr>
      {problems.map(({ message, isWarning }, index) => (
        <tr key={index} onClick={() => open()}>
          <td />
          <td colSpan={width + (hasGrades ? 2 : 0)} class={`problem ${isWarning ? "lenient" : "failed"}`}>
            <Words text={message} />
          </td>
        </tr>
      ))}
    </tbody>
  );
}
