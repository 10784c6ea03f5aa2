// Measures the workbench in Chromium against its targets, and fails if it misses one. docs/performance.md has the method.
//
//   workbench/build && cargo build --release && THEORYCHECK=target/release/theorycheck node benches/workbench.mjs
import { statSync } from "node:fs";
import { launchChromium, SCREENS } from "../tests/browser/chromium.js";
import { folderWith } from "../tests/browser/folder.js";
import { BUNDLED_SUITES, discovered, KEPT_FILES } from "../tests/browser/workbench/like-the-command.js";
import { manyHits, MANY_HITS_FORMULA } from "../tests/browser/workbench/readings.js";
import { MADE_UP_HITS, ON_DISK, Workbench, WORKBENCH } from "../tests/browser/workbench/workbench.js";
import { workbook } from "../tests/browser/workbench/workbook.js";

const RUNS = 9;
/** A shorter search is mostly the time that it takes to start a worker and draw the result. */
const SHORTEST_SECONDS_COMPARED = 0.5;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function report(what, value, unit, most = Infinity) {
  const target = most === Infinity ? "" : ` (${value <= most ? "at most" : "OVER"} ${most})`;
  console.log(`${what}: ${Number(value.toPrecision(3))} ${unit}${target}`);
  if (!(value <= most)) process.exitCode = 1;
}

/** Each measurement gets a new browser, so that nothing is compiled or cached already. */
async function inNewBrowser(measure) {
  const browser = await launchChromium();
  const bench = new Workbench(await browser.newPage(SCREENS.desktop));
  await bench.page.goto(ON_DISK);
  await bench.page.waitForFunction(() => performance.getEntriesByName("ready").length > 0);
  const result = await measure(bench);
  await browser.close();
  return result;
}

async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function measureStart() {
  report("size", statSync(WORKBENCH).size / 1e6, "MB", 6);
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await inNewBrowser(({ page }) => page.evaluate(() => performance.getEntriesByName("ready")[0].startTime)));
  report("ready, slowest start", Math.max(...times) / 1000, "s", 2);
}

/** From the key going down to the frame that shows the new counts. */
async function millisecondsToGrades({ page }, key) {
  const timing = await page.evaluateHandle(() => ({
    result: new Promise((done) => addEventListener("keydown", ({ timeStamp }) => {
      const before = document.querySelector(".counts").textContent;
      const look = () => (document.querySelector(".counts").textContent === before ? requestAnimationFrame(look) : done(performance.now() - timeStamp));
      look();
    }, { once: true, capture: true })),
  }));
  await page.keyboard.press(key);
  return timing.evaluate(({ result }) => result);
}

async function measureEditing(count, fileName, mostMilliseconds) {
  const text = manyHits(count);
  const rows = text.trim().split("\n").map((line) => line.split(",").map((cell) => Number(cell) || cell));
  const path = folderWith({ [fileName]: fileName.endsWith(".xlsx") ? workbook({ hits: rows }) : text }).path(fileName);
  await inNewBrowser(async (bench) => {
    report(`${count} readings in ${fileName}, opening`, await secondsFor(() => bench.giveFile(path)), "s");
    await bench.writeFormula(`${MANY_HITS_FORMULA} + 0`);
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      times.push(await millisecondsToGrades(bench, run % 2 === 0 ? "9" : "Backspace"));
      await bench.settle();
    }
    report(`${count} readings in ${fileName}, median from a key to the grades`, median(times), "ms", mostMilliseconds);
    report(`${count} readings in ${fileName}, slowest`, Math.max(...times), "ms");
  });
}

async function measureDiscover({ name, suite, open }) {
  await inNewBrowser(async (bench) => {
    const project = await open(bench);
    // The diagnosis that this tab starts would compete with the search.
    await bench.goTo("Research");
    const found = {};
    const inBrowser = await secondsFor(async () => (found.inBrowser = await bench.search("Discover")));
    await bench.settle();
    const native = await secondsFor(() => (found.native = discovered(project, suite, "-j", "1")));
    const what = `discover on ${name}, ${inBrowser.toFixed(1)} s against ${native.toFixed(1)} s`;
    report(what, inBrowser / native, "times", native < SHORTEST_SECONDS_COMPARED ? Infinity : 4);
    if (found.inBrowser !== found.native) throw new Error(`${name} gets another formula:\n${found.inBrowser}\n\n${found.native}`);
  });
}

const madeUpHits = {
  name: "made-up-hits.csv",
  suite: undefined,
  async open(bench) {
    await bench.giveFile(MADE_UP_HITS);
    const project = folderWith({});
    project.run("init", MADE_UP_HITS, "--outputs", "damage");
    return project;
  },
};

await measureStart();
for (const fileName of ["hits.csv", "hits.xlsx"]) {
  await measureEditing(10_000, fileName, 200);
  await measureEditing(100_000, fileName, 1000);
}
for (const problem of [madeUpHits, ...BUNDLED_SUITES, ...KEPT_FILES.filter(({ isMissing }) => !isMissing)]) await measureDiscover(problem);
