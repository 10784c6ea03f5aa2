// Handing a suite to the workbench. A small page stands in for it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test } from "node:test";
import { browser, keep, pageOf, project, shows, suiteAddress, testPage } from "./browser.js";

const STAND_IN = `<!doctype html><script>
  window.received = [];
  addEventListener("message", (event) => received.push(event.data));
  opener.postMessage("something else", "*");
  opener.postMessage("theorycheck:ready", "*");
</script>`;
project.write("tools/theorycheck.html", STAND_IN);
const PAGE = pageOf(project, ["check", "--workbench", "tools/theorycheck.html"], "linked.html");

async function openWorkbench(page) {
  const [workbench] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: "Open in the workbench" }).click()]);
  await workbench.waitForFunction(() => globalThis.received?.length > 0);
  return workbench;
}

/** Messages from one window to another arrive in order, so the page's answers all come before this last one. */
async function messagesOf(page, workbench) {
  await page.evaluate(() => globalThis.lastSender.postMessage("last", "*"));
  await workbench.waitForFunction(() => globalThis.received.includes("last"));
  return workbench.evaluate(() => globalThis.received.slice(0, -1));
}

const rememberSenders = (page) => page.evaluate(() => addEventListener("message", ({ source }) => {
  if (source !== window) globalThis.lastSender = source;
}));

const suiteInPage = async (page, name) => JSON.parse(await page.textContent("#suites")).find((suite) => suite.name === name);

testPage("the workbench gets the suite that is shown, and nothing else", PAGE, async (page) => {
  await rememberSenders(page);
  await page.selectOption("#suite-menu", "clock");
  await keep(page, { life: "987654", damage: "3", touches: "3" });
  const workbench = await openWorkbench(page);
  assert.match(workbench.url(), /\/tools\/theorycheck\.html#from-page$/);
  // The same words from any other window get no answer.
  await page.evaluate(() => new Promise((resolve) => {
    addEventListener("message", resolve);
    postMessage("theorycheck:ready", "*");
  }).then(() => {}));
  const messages = await messagesOf(page, workbench);
  assert.deepEqual(messages.map(({ kind, suite }) => [kind, JSON.parse(suite)]), [["theorycheck:suite", await suiteInPage(page, "clock")]]);
});

testPage("a blocked window is reported", PAGE, async (page) => {
  assert.equal(await page.isVisible("#workbench [role=alert]"), false);
  await page.evaluate(() => {
    window.open = () => null;
  });
  await page.click("#workbench button");
  await shows(page, "#workbench [role=alert]", /Allow pop-ups/);
  assert.ok(await page.isVisible("#workbench [role=alert]"));
});

testPage("a page that was given no workbench offers none", suiteAddress("clock"), async (page) => {
  await page.locator("#formula").waitFor();
  assert.equal(await page.locator("#workbench").count(), 0);
});

/** Serves the page, with the stand-in at every other path. Returns the server's origin. */
async function serve(t) {
  const server = createServer(({ url }, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(url === "/" ? readFileSync(project.path("linked.html")) : STAND_IN);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

test("a page on a host sends its suite only to that host", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(await serve(t));
  await rememberSenders(page);
  const workbench = await openWorkbench(page);
  assert.deepEqual((await messagesOf(page, workbench)).map(({ kind }) => kind), ["theorycheck:suite"]);

  const elsewhere = await serve(t);
  const askedFromElsewhere = page.evaluate((other) => new Promise((resolve) => {
    addEventListener("message", ({ origin, data }) => origin === other && data === "theorycheck:ready" && resolve(undefined));
  }), elsewhere);
  await workbench.evaluate((other) => location.assign(`${other}/stand-in`), elsewhere);
  await askedFromElsewhere;
  assert.deepEqual(await messagesOf(page, workbench), []);
});
