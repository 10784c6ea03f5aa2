// Pages in headless Chromium.
// If SCREENSHOTS names a folder, each test leaves a picture of its page there.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, MARKUP, SCREENS } from "./chromium.js";
import { bundledProject, folderWith } from "./folder.js";

export { MARKUP };

export const project = bundledProject({ "fixtures/clock/noted.csv": `life,damage,touches,note,fighter\n9,3,3,"${MARKUP.replaceAll('"', '""')} me@example.com",Ryu\n` });

export const browser = await launchChromium();
after(() => browser.close());

/** Writes a page with these arguments, and returns its address. */
export function pageOf(folder, words = [], file = "page.html") {
  const { stderr } = folder.run(...words, "--format", "html", "-o", file);
  assert.ok(existsSync(folder.path(file)), stderr);
  return pathToFileURL(folder.path(file)).href;
}

let projectAddress;
export function suiteAddress(suite) {
  projectAddress ??= pageOf(project, ["check", "--publish", "fighter"]);
  return `${projectAddress}?suite=${suite}`;
}

/** The address of a page that is made with no project, from an absolute path. */
export function standalone(readings, formula, ...options) {
  const folder = folderWith({ "hits.csv": readings });
  return pageOf(folder, [folder.path("hits.csv"), "-e", formula, ...options]);
}

/** A project with one suite, `hits`. `config` is what follows `[suites.hits]`. */
export function hitsProject(config, formula, readings, otherFiles = {}) {
  const files = { "validate.toml": `[suites.hits]\n${config}`, "formulas/hits/v1.formula": formula, "fixtures/hits/a.csv": readings };
  return folderWith({ ...files, ...otherFiles });
}

/** Runs at desktop and at phone width. The page may throw nothing, load nothing, and never scroll sideways. */
export function testPage(name, address, body) {
  for (const [screen, options] of Object.entries(SCREENS)) {
    test(`${name} (${screen})`, async (t) => {
      const page = await browser.newPage(options);
      const faults = [];
      t.after(() => page.close());
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
      await page.goto(address);
      await body(page, screen);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-")}-${screen}.png`), fullPage: true });
      assert.deepEqual(faults, []);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), options.viewport.width);
    });
  }
}

export async function type(page, cells) {
  for (const [name, text] of Object.entries(cells)) {
    const box = page.locator(`#field-${name}`);
    await ((await box.evaluate((element) => element.tagName)) === "SELECT" ? box.selectOption(text) : box.fill(text));
  }
}

/** Waits until the element shows text that matches. */
export async function shows(page, selector, pattern) {
  await page.locator(selector).filter({ hasText: pattern }).first().waitFor().catch(async () => assert.match(await page.textContent(selector), pattern));
}

export async function keep(page, cells) {
  await type(page, cells);
  await page.click("#keep");
  await shows(page, "#notice", /Kept/);
}

/** Pastes a table, and waits for its grades or its refusal. */
export async function paste(page, table) {
  await page.fill("#paste", "");
  await page.locator("#pasted:empty").waitFor({ state: "attached" });
  await page.fill("#paste", table);
  await page.locator("#pasted[aria-busy=false] > *").first().waitFor();
}

/** For each reading of a table of grades: the words of its refusal, or the grades of its values under each version. */
export function gradesIn(page, selector) {
  return page.locator(`${selector} tbody`).evaluateAll((readings) => readings.map((reading) => {
    const byOutput = [...reading.rows].map((row) => [...row.querySelectorAll("td:not(.about, .seen)")].map((cell) => cell.querySelector("[role=img]")?.ariaLabel));
    const byVersion = byOutput[0].map((_, version) => byOutput.map((grades) => grades[version]?.replace("unchanged", "exact")).join(" "));
    return reading.querySelector(".refusal")?.textContent ?? byVersion.join(" | ");
  }));
}

/** The grades that `check` gives the readings of one file under its first version, in the form of `gradesIn`. */
export function gradesOfCheck(folder, file, ...words) {
  const { readings } = JSON.parse(folder.run("check", ...words, "--all", "--format", "json").stdout).results[0];
  const ofFile = readings.filter((reading) => reading.set.endsWith(file)).sort((a, b) => a.line - b.line);
  return ofFile.map(({ outputs }) => Object.values(outputs).map(({ grade }) => grade).join(" "));
}

export async function download(page, path, button = "#download") {
  const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
  await file.saveAs(path);
}
