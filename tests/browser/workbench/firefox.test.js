// The main path in Firefox, which FIREFOX names if `firefox-esr` is not on PATH. Playwright drives only its own build of
// Firefox, so these tests use Puppeteer.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { onPath } from "../chromium.js";
import { folderWith } from "../folder.js";
import { NOISE } from "./readings.js";
import { MADE_UP_HITS, ON_DISK, serve, unzipped } from "./workbench.js";

const { origin } = await serve();
const ADDRESSES = { "a disk": ON_DISK, "a server": `${origin}/theorycheck.html` };
/** With this off, a search is stopped as it is in browsers that cannot pause it. The tests in Chromium cover the other way. */
const PAUSING = "javascript.options.wasm_js_promise_integration";
const ZIP_ENDING = Buffer.from("PK\x05\x06", "latin1");

async function wholeZip(path) {
  for (let tries = 0; tries < 300; tries++) {
    try {
      if (readFileSync(path).includes(ZIP_ENDING)) return path;
    } catch {
      // Firefox has not begun to write it yet.
    }
    await setTimeout(100);
  }
  assert.fail(`${path} was not downloaded`);
}

for (const [source, address] of Object.entries(ADDRESSES)) {
  test(`a sheet becomes a formula and a project, and a search can be stopped (from ${source})`, async (t) => {
    const folder = folderWith({ "noise.csv": NOISE });
    const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": folder.path(""), [PAUSING]: false };
    const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr"), extraPrefsFirefox });
    t.after(() => browser.close());
    const page = await browser.newPage();
    await page.setViewport({ width: 1280, height: 800 });
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    const shows = (text) => page.waitForFunction((text) => document.body.innerText.includes(text), { timeout: 60_000 }, text);
    const press = (text) => page.locator(`::-p-xpath(//button[text()="${text}"])`).click();
    const give = async (path) => (await page.waitForSelector("input[type=file]")).uploadFile(path);

    await page.goto(address);
    assert.equal(await page.evaluate(() => "Suspending" in WebAssembly), false);
    await give(MADE_UP_HITS);
    await page.waitForSelector(".plot .points circle");
    await press("Discover");
    await shows("100 * attack // (armour + 100)");
    await press("Use this formula");
    await shows("39 exact");
    await shows("Saved in this browser");
    await page.reload();
    await shows("39 exact");

    await press("Publish");
    await press("Project (zip)");
    const checked = unzipped(await wholeZip(folder.path("made-up-hits.zip"))).run("check");
    assert.deepEqual([checked.status, checked.stderr], [0, ""]);
    assert.match(checked.stdout, /39 of 40 values exact/);

    await press("Open…");
    await shows("Go on with your work");
    await give(folder.path("noise.csv"));
    await press("Discover");
    await shows("2 s so far");
    await press("Stop, and keep the best so far");
    await shows("The search was interrupted");
    assert.deepEqual(faults, []);
  });
}
