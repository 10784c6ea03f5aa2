// The page in headless Chromium. THEORYCHECK names the binary, and CHROMIUM the browser if it is not on PATH.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const MARKUP = '<img src=x onerror="document.title=1"></script><b>bold</b>';
const binary = resolve(process.env.THEORYCHECK ?? "target/debug/theorycheck");
const folder = mkdtempSync(join(tmpdir(), "theorycheck-"));
["validate.toml", "formulas", "fixtures", "snapshots"].forEach((part) => cpSync(part, join(folder, part), { recursive: true }));
writeFileSync(join(folder, "fixtures/clock/noted.csv"), `life,damage,touches,note\n9,3,3,"${MARKUP.replaceAll('"', '""')}"\n`);
execFileSync(binary, ["check", "--format", "html", "-o", "page.html"], { cwd: folder });

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(t, suite) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
  t.after(() => assert.deepEqual(faults, []));
  await page.goto(pathToFileURL(join(folder, "page.html")).href);
  await page.selectOption("#suite-menu", suite);
  return page;
}

async function type(page, cells) {
  for (const [name, text] of Object.entries(cells)) await page.fill(`#field-${name}`, text);
}

test("the list filters, sorts and loads a reading", async (t) => {
  const page = await open(t, "capsule-monsters");
  const names = () => page.locator("#list button").allTextContents();
  await page.selectOption("#filter", "misses");
  assert.deepEqual(await names(), ["reading-28", "reading-68"]);
  await page.selectOption("#sort", { label: "base_at" });
  assert.deepEqual(await names(), ["reading-68", "reading-28"]);
  await page.fill("#search", "thunder");
  assert.deepEqual(await names(), ["reading-28"]);
  await page.locator("#list button").press("Enter");
  assert.equal(await page.inputValue("#field-base_at"), "178");
  assert.match(await page.textContent("#grades"), /172 -3/);
  assert.match(await page.textContent("#steps"), /at = 172/);
  assert.equal(await page.locator("#plots .point").count(), 69);
});

test("a kept reading survives a reload, and check grades its download the same", async (t) => {
  const page = await open(t, "flight-rising-damage");
  await page.selectOption("#field-skill", "Shred");
  await type(page, { STR: "120", DEF: "30" });
  await page.uncheck("#field-crit");
  assert.match(await page.textContent("#results"), /damage457457bleed152152/);
  for (const cells of [{ damage: "457", bleed: "150", note: `=${MARKUP}` }, { damage: ">=500", bleed: "" }, { damage: "1" }]) {
    await type(page, cells);
    await page.click("#keep");
  }
  await page.reload();
  await page.locator("#kept button", { hasText: "Delete" }).last().click();
  await page.locator("#kept button", { hasText: "Edit" }).last().click();
  await type(page, { DEF: "31" });
  await page.click("#keep");
  const shown = await page.locator("#kept td:nth-child(3) [role=img]").evaluateAll((marks) => marks.map((mark) => mark.ariaLabel));
  assert.deepEqual(shown, ["exact", "lenient", "failed"]);

  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
  await download.saveAs(join(folder, "mine.csv"));
  const checked = spawnSync(binary, ["-s", "flight-rising-damage", "-f", "guide", "mine.csv", "--all", "--format", "json"], { cwd: folder });
  const { readings } = JSON.parse(checked.stdout).results[0];
  assert.deepEqual(readings.flatMap((reading) => Object.values(reading.outputs).map((value) => value.grade)), shown);
  assert.deepEqual([readings[0].note, readings[1].inputs.DEF], [`=${MARKUP}`, 31]);
  assert.equal(await page.locator("main img").count(), 0);
});

test("markup in a note is text, and Lua has no calculator", async (t) => {
  const page = await open(t, "clock");
  assert.ok((await page.textContent("#list")).includes(MARKUP));
  assert.equal(await page.locator("main img").count(), 0);
  await page.selectOption("#suite-menu", "dragon-shield");
  assert.match(await page.textContent("#calculator"), /no calculator for client: it is written in Lua/);
});

test("errors are plotted against a step", async (t) => {
  const page = await open(t, "pokemon-damage");
  await page.selectOption("#plot-input", { label: "base" });
  assert.equal(await page.locator("#plots .point").count(), 400);
});

test("an unknown is an input, and a text output is graded", async (t) => {
  writeFileSync(join(folder, "rats.csv"), "target,ATK,result\nRat,31,hit\nRat,30,miss\n");
  const formula = 'unknown DEF in 1..99 by target; result = if ATK > DEF then "hit" else "miss"';
  execFileSync(binary, ["rats.csv", "-e", formula, "--format", "html", "-o", "rats.html"], { cwd: folder });
  const page = await open(t, "clock");
  await page.goto(pathToFileURL(join(folder, "rats.html")).href);
  assert.match(await page.textContent("main"), /Rat: DEF 30/);
  await type(page, { target: "Rat", ATK: "50", DEF: "60", result: "HIT" });
  assert.match(await page.textContent("#grades"), /❌ miss/);
});
