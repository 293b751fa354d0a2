// Saying what a line is, what is proven, several files, and help.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const AGED = "tests/accounts/aged-debts.txt";
const LEDGER = readFileSync("tests/accounts/ledger.txt", "utf8");
const ALTERED = LEDGER.split("\n")
  .map((line, index) => (index === 59 ? line.replace("78.14", "87.14") : line))
  .join("\n");
const labels = (app) => app.page.locator(".line .kind").allInnerTexts();
const effect = (app) => app.control("What it would do").innerText();

test("a click offers what a line can be, and each choice says first what it would do", async (app) => {
  await app.open(AGED);
  assert.deepEqual((await labels(app)).slice(0, 2), ["page heading", "page heading"]);
  const [account, mapping] = [await app.account(), await app.mapping()];
  await app.clickText(8, 12);
  await app.button("not needed").hover();
  await eventually(() => effect(app), /^Leaves out \d+ lines\. There are still 69 rows/);
  assert.deepEqual([await app.account(), await app.mapping()], [account, mapping]);

  await app.button("not needed").click();
  await eventually(async () => (await labels(app))[8], "not needed");
  await app.button("Take it back").click();
  await eventually(() => app.account(), account);
});

test("text that is selected in a page heading becomes a column", async (app) => {
  await app.open(AGED);
  await app.drag(64.2, 71.8, 2);
  await app.button("Make a column").click();
  await eventually(async () => (await app.rows())[0].join(), /12\/31\/25|2025-12-31/);
  await eventually(() => app.account(), /0 rejected\s+150 of 150/);
});

test("a question lights its lines until it is answered, and Download asks about it", async (app) => {
  await app.open(AGED);
  await app.button("Download").click();
  assert.match(await app.page.getByRole("dialog").innerText(), /question/);
  assert.match(Object.values(await app.saved("Download anyway"))[0].toString(), /ACME HARDWARE/);

  const answer = (name) => app.page.getByRole("group", { name: "Question" }).getByRole("button", { name }).click();
  assert.ok(await app.page.locator(".line.asked").count());
  await app.control("File viewer").press("q");
  assert.match(await app.page.locator("button:focus").innerText(), /^69 rows like line 12/);
  await app.press("Enter");
  await answer(/ 2025$/);
  await eventually(() => app.page.locator(".line.asked").count(), 0);
  assert.match(await app.download(), /,482612,INV,2025-11-19,2025-12-19,/);
});

test("the columns that tie are marked, and the figures that are not checked are named", async (app) => {
  await app.open("tests/accounts/payroll.txt");
  await eventually(() => app.control("What is proven").innerText(), /3 columns tie to all 45[^]*Not checked: “NET PAY/);
  assert.match(await app.page.locator(".grid thead").innerText(), /✓ 43,807\.72/);
});

test("the Files tab has each file's outcome, and leads to its problems", async (app) => {
  assert.notEqual(ALTERED, LEDGER);
  await app.open([app.write("a.txt", LEDGER), app.write("b.txt", ALTERED)]);
  await app.button("2 files: 1 has problems").click();
  assert.match(await app.control("Open files").innerText(), /a.txt\s+63\s+0\s+21 of 21[^]*b.txt\s+\d+\s+1\s+20 of 21/);
  await app.button("Show its problems").click();
  await eventually(() => app.control("Cursor").innerText(), /^line 60 /);
  assert.match(await app.page.getByRole("tab", { selected: true }).innerText(), /^Problems/);
});

test("the tour goes through a sample, and the manual can be searched", async (app) => {
  await app.button("Take a one-minute tour").click();
  await app.settled();
  for (const part of ["text", "table", "proofs", "text"]) {
    assert.equal(await app.page.locator(".app").getAttribute("data-lit"), part);
    await app.button("Next").click();
  }
  await app.button("Finish").click();
  assert.equal(await app.control("Tour").count(), 0);

  await app.button("Help").click();
  await app.button("How to …").click();
  await app.control("Search the manual").fill("password");
  await eventually(() => app.control("Topic").innerText(), /password is asked for/);
});

test("the first screen has a sample for each of its promises", async (app) => {
  await app.button("A bank statement in PDF").click();
  await eventually(() => app.account(), /0 rejected\s+(\d+) of \1 printed totals agree/);
  await app.page.reload();
  await app.button("A fixed-width stock list").click();
  await eventually(() => app.account(), /240 read/);
  assert.deepEqual(Object.keys(await app.saved("Download")), ["stock.xlsx"]);
});
