// The least that makes an xlsx file.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { folderWith } from "../folder.js";

const SCHEMAS = "http://schemas.openxmlformats.org";

function sheetXml(rows) {
  const cellXml = (value, place) => (typeof value === "number" ? `<c r="${place}"><v>${value}</v></c>` : `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`);
  const rowXml = (cells, index) => `<row r="${index + 1}">${cells.map((value, column) => cellXml(value, "ABCDEFGH"[column] + (index + 1))).join("")}</row>`;
  return `<worksheet xmlns="${SCHEMAS}/spreadsheetml/2006/main"><sheetData>${rows.map(rowXml).join("")}</sheetData></worksheet>`;
}

/** `sheets` gives the rows of each sheet, by its name. Returns the file's bytes. */
export function workbook(sheets) {
  const names = Object.keys(sheets);
  const relationship = (id, type, target) => `<Relationship Id="${id}" Type="${SCHEMAS}/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const relationships = (list) => `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${list.join("")}</Relationships>`;
  const listed = names.map((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`);
  const folder = folderWith({
    "_rels/.rels": relationships([relationship("w", "officeDocument", "xl/workbook.xml")]),
    "xl/workbook.xml": `<workbook xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships(names.map((_, index) => relationship(`s${index}`, "worksheet", `worksheets/sheet${index}.xml`))),
    ...Object.fromEntries(names.map((name, index) => [`xl/worksheets/sheet${index}.xml`, sheetXml(sheets[name])])),
  });
  execFileSync("python3", ["-m", "zipfile", "-c", "book.xlsx", "_rels", "xl"], { cwd: folder.path("") });
  return readFileSync(folder.path("book.xlsx"));
}
