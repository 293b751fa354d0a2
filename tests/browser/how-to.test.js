// The manual's how-to pages, step by step. `reports.test.js` follows the report's, and `examples.test.js` the portal's.

import assert from "node:assert/strict";
import { strFromU8, unzipSync } from "fflate";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const example = (name) => `docs/examples/${name}`;
const proven = (app) => app.control("What is proven").innerText();

/** The XML of the first sheet that Download saves as Excel. */
async function sheet(app) {
  await app.choose("Format", "Excel");
  await app.settled();
  return strFromU8(unzipSync(Object.values(await app.saved("Download"))[0])["xl/worksheets/sheet1.xml"]);
}

test("Read a PDF statement", async (app) => {
  await app.button("A bank statement in PDF").click();
  await app.settled();
  assert.equal(await app.page.getByRole("group", { name: "Question", exact: true }).count(), 0);
  await eventually(() => proven(app), /Balance/);
  assert.match(await app.download(), /,2025-12-01,Service Charge,3193.72,,81017.78\n/);
  assert.match(await sheet(app), /<v>81017.78<\/v>/);
});

test("Read some pages of a PDF statement", async (app) => {
  await app.button("A bank statement in PDF").click();
  await app.settled();
  await app.enter("Pages", "1-2");
  await app.settled();
  await app.button("Mapping").click();
  await app.button("Guess afresh").click();
  await app.settled();
  assert.equal(await app.control("Pages").inputValue(), "1-2");
  assert.match(await app.account(), /\b0 rejected/);
  assert.ok((await app.rows())[0].includes("81017.78"));
});

for (const [heading, start] of [
  ["Statement for the year 2025", 23],
  ["Opened on December 20, 2025", 10],
]) {
  test(`Give dates their year, from "${heading}"`, async (app) => {
    const rows = ["12/22  Wire in        1,124.49", "12/30  Check 5127      -388.50", "01/04  Lockbox        3,841.22"];
    await app.open(
      "statement.txt",
      `First Lakes Bank\n${heading}\n\nDate   Description      Amount\n${rows.join("\n")}\n`,
    );
    await app.drag(start, heading.length, 1);
    await app.button("Make a column").click();
    await app.settled();
    await app.clickText(4, 1);
    await app.choose("Type", "date");
    await app.settled();
    await app.enter("Written as", "%m/%d");
    await app.control("Year from").selectOption({ index: 1 });
    const dates = async () => (await app.rows()).map((row) => row[1]);
    await eventually(dates, ["2025-12-22", "2025-12-30", "2026-01-04"]);
  });
}

test("Read next month's file", async (app) => {
  await app.open(example("cash-2026-01.txt"));
  await app.tab("Columns");
  await app.enter("Name of column 3", "Paid out");
  await app.button("Mapping").click();
  await app.enter("Mapping name", "Cash book");

  await app.open(example("cash-2026-02.txt"));
  await app.page.evaluate(() => document.querySelector("body > div").shadowRoot.activeElement?.blur());
  await app.page.mouse.click(200, 400);
  await eventually(() => app.button("Mapping").getAttribute("aria-expanded"), /false/);
  await eventually(() => app.notices(), /fits this file/);
  await eventually(() => proven(app), /Paid out/);
  assert.match(await app.download(), /^DATE,MEMO,Paid out,CREDIT\n2026-02-05,Rent,1210.00,0.00\n/);

  await app.open(example("cash-2026-03.txt"));
  await eventually(() => app.notices(), /does not fit this file.*changed places/s);
  await app.button("Follow the headings").click();
  await app.settled();
  assert.match(await app.download(), /^DATE,MEMO,Paid out,CREDIT\n2026-03-05,Rent,1210.00,0.00\n/);
  assert.match(await app.notices(), /“Cash book” now expects files like this one/);
});

test("Open a bank file", async (app) => {
  await app.open(example("mt940.txt"));
  await eventually(() => app.page.locator(".app").innerText(), /MT940/);
  await eventually(() => proven(app), /“closing” agrees with the rows/);
  await app.tab("Steps");
  await eventually(() => app.page.locator(".app").innerText(), /signed_amount[^]*-450.00/);
  assert.match(await sheet(app), /<v>-450.00<\/v>/);
});

for (const [order, drops] of [
  ["together", [["accounts.dat", "accounts.cpy"]]],
  ["the data first", [["accounts.dat"], ["accounts.cpy"]]],
  ["the copybook first", [["accounts.cpy"], ["accounts.dat"]]],
]) {
  test(`Read a file with its copybook, ${order}, while another file is open`, async (app) => {
    await app.open(example("mt940.txt"));
    for (const names of drops) await app.open(names.map(example));
    await eventually(async () => (await app.rows())[1], ["002217", "FARROW PRESS", "-89.90"]);
    await eventually(() => app.page.locator(".app").innerText(), /cp037 is a guess/);
    assert.equal((await app.download()).trimEnd().split("\n").length, 6);
  });
}
