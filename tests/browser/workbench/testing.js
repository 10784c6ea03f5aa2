// Runs a test in a fresh browser profile. If SCREENSHOTS names a folder, each test leaves a picture there.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { launchChromium, SCREENS } from "../chromium.js";
import { ON_DISK, Workbench } from "./workbench.js";

export const HITS = "STR,damage\n10,52\n20,92\n30,133\n40,500\n";
export const HITS_FORMULA = "damage = 4 * STR + 12";

const browser = await launchChromium();
after(() => browser.close());

/** The workbench may throw nothing, load nothing, name no flag of the command, and never scroll sideways. */
export function testWorkbench(name, body, { screen = "desktop", address = ON_DISK, skip = false } = {}) {
  test(name, { skip }, async (t) => {
    const context = await browser.newContext(SCREENS[screen]);
    t.after(() => context.close());
    const faults = [];
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.isNavigationRequest() || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
    await page.goto(address);
    const workbench = new Workbench(page);
    try {
      await body(workbench, page);
    } finally {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-")}.png`), fullPage: true });
    }
    assert.deepEqual(faults, []);
    assert.doesNotMatch(await page.innerText("body"), /\s--[a-z]{2}/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SCREENS[screen].viewport.width);
  });
}
