// PDFs and workbooks on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const path = (name) => `tests/documents/${name}`;
const table = (month) => readFileSync(path(`${month}.csv`), "utf8");

test("a PDF gives its table, and its mapping reads next month's", async (app) => {
  await app.open(path("january.pdf"));
  assert.equal(await app.download(), table("january"));
  await app.tab("Columns");
  await app.enter("Name of column 2", "Firm");
  await app.open(path("february.pdf"));
  await eventually(() => app.notices(), /fits this file/);
  await app.settled();
  assert.equal(await app.download(), table("february").replace("Payee", "Firm"));

  await app.enter("Pages", "3");
  await eventually(async () => (await app.rows())[0][0], "2026-02-01");
  await app.settled();
  assert.equal((await app.download()).split("\n").length, 14);
});

test("a password is asked for, and not stored", async (app) => {
  await app.control("Open file").setInputFiles(path("locked.pdf"));
  await app.enter("Password", "wrong");
  await eventually(() => app.notices(), /not the PDF’?'?s password/);
  await app.enter("Password", "mill");
  await app.settled();
  assert.equal(await app.download(), table("january"));
  assert.doesNotMatch(await app.page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), /mill/);
});

test("a workbook asks which sheet, and each sheet has its own guess", async (app) => {
  await app.open(path("book.xlsx"));
  assert.match(await app.notices(), /Which sheet/);
  await app.page.getByRole("group", { name: "Question" }).getByRole("button").first().click();
  assert.match(await app.download(), /^Vendor,Name,Since,Balance\n00417,/);
  await app.choose("Sheet", "Report");
  await eventually(() => app.account(), /3 totals agree|3 of 3|All 3/);
  assert.equal((await app.download()).split("\n").length, 11);
});

test("a zip stands for its files", async (app) => {
  await app.open(path("months.zip"));
  const rows = (month) => table(month).split("\n").slice(1).join("\n");
  assert.equal(await app.download(), table("february") + rows("january"));
});

test("a workbook can be a layout", async (app) => {
  const data = { name: "stock.txt", mimeType: "text/plain", buffer: Buffer.from("AAA12\nBBB34\n") };
  const layout = { name: "layout.xlsx", mimeType: "application/zip", buffer: readFileSync(path("layout.xlsx")) };
  await app.control("Open file").setInputFiles([data, layout]);
  await eventually(() => app.notices(), /The columns are those of/);
  await app.settled();
  assert.equal(await app.download(), "Item,Count\nAAA,12\nBBB,34\n");
});
