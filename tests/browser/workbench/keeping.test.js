// Work is kept, can be undone, survives the engine, and goes nowhere.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchChromium } from "../chromium.js";
import { REPOSITORY } from "../folder.js";
import { manyHits } from "./readings.js";
import { HITS, HITS_FORMULA, testWorkbench } from "./testing.js";
import { ON_DISK, serve, Workbench } from "./workbench.js";

const server = await serve();
const address = `${server.origin}/theorycheck.html`;

testWorkbench("edits of every kind are undone and redone in order", async (bench, page) => {
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  await bench.dispute(5, "a typo");
  await bench.hasCounts({ exact: 2, lenient: 1, skipped: 1 });
  await page.keyboard.press("Control+z");
  await bench.settle();
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
  await bench.goTo("Formula");
  await bench.press("Undo");
  assert.match(await bench.formula(), /damage = 0$/);
  await bench.press("Redo");
  await bench.press("Redo");
  assert.equal(await bench.formula(), HITS_FORMULA);
  await bench.hasCounts({ exact: 2, lenient: 1, skipped: 1 });
});

testWorkbench("opening another file keeps the first, until it is deleted", async (bench, page) => {
  await bench.giveText("first.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  await bench.press("Open…");
  await bench.giveText("second.csv", HITS);
  await page.goto(ON_DISK);
  await page.getByRole("link", { name: "first.csv" }).click();
  await bench.settle();
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
  await bench.press("Open…");
  page.once("dialog", (dialog) => dialog.accept());
  await bench.press("Delete first.csv");
  assert.deepEqual(await page.locator(".saved a").allTextContents(), ["second.csv"]);
});

testWorkbench("two tabs never overwrite each other's work", async (bench, page) => {
  await bench.giveText("hits.csv", HITS);
  const other = new Workbench(await page.context().newPage());
  await other.page.goto(page.url());
  await other.settle();
  await other.writeFormula("damage = 52");
  await bench.writeFormula(HITS_FORMULA);
  await bench.shows(".alerts", /saved as a copy/);
  for (const [tab, formula] of /** @type {const} */ ([[other, "damage = 52"], [bench, HITS_FORMULA]])) {
    await tab.page.reload();
    await tab.settle();
    await tab.goTo("Formula");
    assert.equal(await tab.formula(), formula);
  }
}, { address });

/** Puts work into the browser's storage as another release would have. */
async function store(page, { work, files }) {
  await page.evaluate(([work, files]) => new Promise((done) => {
    indexedDB.open("theorycheck-workbench").onsuccess = (event) => {
      const transaction = event.target["result"].transaction(["works", "files"], "readwrite");
      transaction.objectStore("works").put(work);
      for (const [path, text] of Object.entries(files)) transaction.objectStore("files").put(new TextEncoder().encode(text), [work.id, path]);
      transaction.oncomplete = done;
    };
  }), [work, files]);
  await page.goto(`${ON_DISK}#work=${work.id}`);
}

const formatOne = JSON.parse(readFileSync(join(REPOSITORY, "tests/browser/workbench/stored-format-1.json"), "utf8"));

testWorkbench("work that was stored in format 1 opens whole", async (bench, page) => {
  await bench.settle();
  await store(page, formatOne);
  await bench.settle();
  await bench.hasCounts({ exact: 2, lenient: 1, failed: 1 });
  await bench.enter("Name of STR in formulas", "power");
  await bench.goTo("Formula");
  assert.equal(await bench.formula(), "damage = 4 * power + 12");
});

testWorkbench("work in a later format is left alone", async (bench, page) => {
  await bench.settle();
  await store(page, { ...formatOne, work: { ...formatOne.work, format: 2 } });
  await bench.settle();
  await bench.shows(".alerts", /saved by a newer workbench/);
});

testWorkbench("a browser that cannot save says so, and the work goes on", async (bench, page) => {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => { throw new DOMException("full", "QuotaExceededError"); };
  });
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  await bench.shows(".warning", /could not save your work/);
  assert.equal((await bench.project()).run("check").status, 0);
});

test("running out of memory gives a message, and loses no work", async (t) => {
  // Each page is 64 KiB, so this is about 40 MB.
  const browser = await launchChromium(["--js-flags=--wasm-max-mem-pages=600"]);
  t.after(() => browser.close());
  const bench = new Workbench(await browser.newPage());
  await bench.page.goto(ON_DISK);
  await bench.giveText("hits.csv", HITS);
  await bench.writeFormula(HITS_FORMULA);
  await bench.goTo("Readings");
  await bench.giveText("many.csv", manyHits(1_500_000), "Use a newer copy of the file");
  await bench.shows(".alerts", /ran out of memory.*Your work is safe/);
  await bench.press("OK");
  await bench.correct(5, { damage: "172" });
  await bench.hasCounts({ exact: 3, lenient: 1 });
});

test("the policy lets neither the page nor its workers reach the server", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const { origin, requests } = await serve();
  const page = await browser.newPage();
  await page.goto(`${origin}/theorycheck.html`);
  const outcomes = await page.evaluate(async (url) => {
    const attempt = `fetch("${url}").then(() => "sent", () => "blocked").then(postMessage)`;
    const worker = new Worker(URL.createObjectURL(new Blob([attempt])));
    return Promise.all([
      fetch(url).then(() => "sent", () => "blocked"),
      new Promise((done) => (worker.onmessage = (event) => done(event.data))),
      new Promise((done) => Object.assign(new Image(), { onerror: () => done("blocked"), src: url })),
    ]);
  }, `${origin}/elsewhere`);
  assert.deepEqual(outcomes, ["blocked", "blocked", "blocked"]);
  assert.deepEqual(requests, ["/theorycheck.html"]);
});
