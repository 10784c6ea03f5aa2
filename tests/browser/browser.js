// Pages in headless Chromium, which CHROMIUM names if it is not on PATH.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { REPOSITORY, folderWith } from "./folder.js";

export const MARKUP = '<img src=x onerror="document.title=1"></script><b>bold</b>';
const SCREENS = { desktop: { viewport: { width: 1280, height: 800 } }, phone: { viewport: { width: 390, height: 700 }, hasTouch: true } };

export const project = folderWith({ "fixtures/clock/noted.csv": `life,damage,touches,note,fighter\n9,3,3,"${MARKUP.replaceAll('"', '""')} me@example.com",Ryu\n` });
for (const part of ["validate.toml", "formulas", "fixtures", "snapshots"]) {
  cpSync(join(REPOSITORY, part), project.path(part), { recursive: true });
}
project.run("check", "--format", "html", "--publish", "fighter", "-o", "page.html");

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((path) => join(path, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

export const suiteAddress = (suite) => `${pathToFileURL(project.path("page.html"))}?suite=${suite}`;

/** The address of a page that is made with no project, from an absolute path. */
export function standalone(readings, formula, ...options) {
  const folder = folderWith({ "hits.csv": readings });
  folder.run(folder.path("hits.csv"), "-e", formula, "--format", "html", "-o", "page.html", ...options);
  return pathToFileURL(folder.path("page.html")).href;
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
