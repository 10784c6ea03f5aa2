// Uses the built workbench as a person would. WORKBENCH gives another path to it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { folderWith, REPOSITORY } from "../folder.js";

export const WORKBENCH = resolve(REPOSITORY, process.env.WORKBENCH ?? "target/workbench/theorycheck.html");
export const ON_DISK = pathToFileURL(WORKBENCH).href;
export const MADE_UP_HITS = join(REPOSITORY, "examples/made-up-hits.csv");

const LONGEST_SEARCH_MILLISECONDS = 30 * 60_000;

/** A static host that sends no special headers. `files` gives the path on disk for each address. */
export async function serve(files = { "/theorycheck.html": WORKBENCH }) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const path = files[request.url.split("?")[0]];
    response.writeHead(path ? 200 : 404, { "content-type": "text/html" }).end(path && readFileSync(path));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening()));
  server.unref();
  return { origin: `http://127.0.0.1:${Object(server.address()).port}`, requests };
}

export function unzipped(zip) {
  const folder = folderWith({});
  execFileSync("unzip", ["-q", zip, "-d", folder.path("")]);
  return folder;
}

export class Workbench {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** Waits until nothing on the screen is out of date, and the work is saved. */
  async settle() {
    await this.page.evaluate(async () => {
      const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      const isBusy = () => document.querySelector("[aria-busy=true], .busy") || document.querySelector(".saving")?.textContent === "Saving…";
      for (let calmFrames = 0; calmFrames < 4; calmFrames = isBusy() ? 0 : calmFrames + 1) await nextFrame();
    });
  }

  button(name, within = "body") {
    return this.page.locator(within).getByRole("button", { name, exact: true }).first();
  }

  async press(name, within = "body") {
    await this.button(name, within).click();
    await this.settle();
  }

  goTo(tab) {
    return this.press(tab, "nav");
  }

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption(option);
    await this.settle();
  }

  async enter(label, text) {
    const box = this.page.getByRole("textbox", { name: label, exact: true });
    await box.fill(text);
    await box.press("Enter");
    await this.settle();
  }

  async disclose(title) {
    await this.page.locator("summary", { hasText: title }).click();
    await this.settle();
  }

  async giveFile(path, button = "Choose a file") {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(path);
    await this.settle();
  }

  giveText(name, text, button = "Choose a file") {
    return this.giveFile(folderWith({ [name]: text }).path(name), button);
  }

  async openExample(title) {
    await this.page.getByRole("button", { name: title }).click();
    await this.settle();
  }

  mark(column, use) {
    return this.press(use, `.columns [aria-label="${column}"]`);
  }

  async writeFormula(text) {
    await this.goTo("Formula");
    await this.page.locator(".cm-content").click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Escape");
    await this.settle();
  }

  async formula() {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n").trim();
  }

  /** The counts above the tabs, in the form of the JSON of `check`. */
  async counts() {
    const text = await this.page.locator(".counts").innerText();
    const count = (grade) => Number(new RegExp(`([\\d,]+) ${grade}`).exec(text)?.[1].replaceAll(",", "") ?? 0);
    return Object.fromEntries(["exact", "lenient", "failed", "error", "skipped"].map((grade) => [grade, count(grade)]));
  }

  async hasCounts(expected) {
    assert.deepEqual(await this.counts(), { exact: 0, lenient: 0, failed: 0, error: 0, skipped: 0, ...expected });
  }

  async shows(selector, pattern) {
    assert.match((await this.page.locator(selector).allInnerTexts()).join("\n"), pattern);
  }

  /** Returns the formula, or the lines of the diff, that the result shows. */
  async search(name) {
    await this.goTo("Research");
    await this.button(name, ".offers").click();
    const hasEnded = () => /found|could not/.test(document.querySelector(".search h2")?.textContent);
    await this.page.waitForFunction(hasEnded, null, { polling: 20, timeout: LONGEST_SEARCH_MILLISECONDS });
    const [code = ""] = await this.page.locator(".search pre").allTextContents();
    return code.trim();
  }

  /** Returns the path of the file. */
  async download(title) {
    await this.goTo("Publish");
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(title).click()]);
    const path = folderWith({}).path(download.suggestedFilename());
    await download.saveAs(path);
    await this.settle();
    return path;
  }

  async project() {
    return unzipped(await this.download("Project (zip)"));
  }

  async openRow(line) {
    await this.goTo("Readings");
    await this.press(`Open row ${line}`);
  }

  async correct(line, cells, button = "Save the correction") {
    await this.openRow(line);
    await this.fillRow(cells, button);
  }

  async fillRow(cells, button) {
    for (const [heading, text] of Object.entries(cells)) await this.page.locator(".row-panel").getByLabel(heading, { exact: true }).fill(text);
    await this.press(button);
  }

  async dispute(line, reason) {
    await this.openRow(line);
    await this.press("Dispute this row");
    await this.page.getByLabel("Why do you doubt").fill(reason);
    await this.press("Save the dispute");
  }
}
