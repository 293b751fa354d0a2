// An accountant's month-end, from the dropped reports to workbooks that LibreOffice works out again.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { eventually, pageTests } from "./driver.js";
import { recalculated } from "./files.js";

const test = pageTests();
const read = (name) => readFileSync(`tests/accounts/${name}`);
const AGED = {
  "aged-2025-10.txt": read("aged-debts-2025-10.txt"),
  "aged-2025-11.txt": read("aged-debts-2025-11.txt"),
  "aged-2025-12.txt": read("aged-debts.txt"),
};

const step = (app, number = 1) => app.control(`Step ${number}`);
const addTo = (app, list, column) => app.control(list).getByLabel("Add a column").selectOption({ label: column });
const count = (rows, test) => rows.filter(test).length;

/** Opens files together, and answers each question with the first of these buttons that it has. */
async function open(app, files, ...answers) {
  await app.control("Open file").setInputFiles(Object.entries(files).map(([name, bytes]) => app.write(name, bytes)));
  await app.settled();
  for (const name of answers) {
    await app.page.locator(".notices").getByRole("button", { name }).first().click();
    await app.settled();
  }
}

async function workbook(app, button = "Download") {
  const [[name, bytes]] = Object.entries(await app.saved(button));
  return recalculated(app.write(name, bytes));
}

/** The rows under a titled sheet's headings, as objects. The last has the totals. */
function table({ rows }) {
  return rows.slice(4).map((row) => Object.fromEntries(rows[3].map((name, place) => [name, row[place]])));
}

const text = ({ rows }) => rows.map((row) => row.filter((cell) => cell !== null).join(" | ")).join("\n");

test("three months are one workbook, with customer by month, the changes and the tie-out", async (app) => {
  await open(app, AGED, "Not needed", /August 2025/);
  await app.tab("Steps");
  await app.button("Pivot").click();
  await app.enter("Name of the result", "Customer by month");
  await app.button("Detail").click();
  await app.button("Compare periods").click();
  await eventually(() => step(app).innerText(), /From 2025-11 to 2025-12: 30 new, 28 gone, 4 changed, 35 the same/);
  for (const age of ["CURRENT", "1 - 30 DAYS", "31 - 60 DAYS", "61 - 90 DAYS", "OVER 90 DAYS"]) {
    await addTo(app, "Compare", age);
  }
  await eventually(() => step(app).innerText(), /36 changed, 3 the same/);
  assert.deepEqual(await app.violations(), []);
  await app.tab("Output");
  await app.choose("Amounts", "(1,234.50)");
  await app.choose("Dates", "31.01.2026");
  await app.control("Sheet of row").getByLabel("Subtotal at each new").selectOption({ label: "Period" });
  assert.deepEqual(await app.violations(), []);

  const book = await workbook(app);
  assert.deepEqual(Object.keys(book), ["Detail", "Customer by month", "Changes", "Tie-out"]);
  assert.match(book.Detail.rows[0][0], /^MIDSTATE INDUSTRIAL SUPPLY CO\. · ACCOUNTS RECEIVABLE AGED TRIAL BALANCE$/);
  assert.deepEqual([book.Detail.repeated, book.Detail.orientation], ["$4:$4", "landscape"]);
  assert.deepEqual(book.Detail.levels.slice(-3), [2, 1, 0]);
  assert.ok(book.Detail.formats.includes("#,##0.00_);(#,##0.00)"));
  const detail = table(book.Detail);
  const month = (period) => [
    count(detail, (row) => row.Period === period),
    count(detail, (row) => row.Period === period && row.TYP === "INV"),
    detail.find((row) => row.Period === `Total ${period}`)["OPEN BALANCE"],
    table(book["Customer by month"]).at(-1)[period],
  ];
  assert.deepEqual(month("2025-10"), [78, 59, 398001.48, 398001.48]);
  assert.deepEqual(month("2025-11"), [67, 50, 280627.14, 280627.14]);
  assert.deepEqual(month("2025-12"), [69, 59, 317290.05, 317290.05]);
  assert.equal(detail.at(-1)["CR LIMIT"], null);
  assert.ok(Object.values(detail.at(-1)).includes("Total of all 3 files"));
  assert.equal(book.Detail.rows[2][0], "AS OF 10/31/25; AS OF 11/30/25; AS OF 12/31/25");

  const changes = table(book.Changes);
  const changed = changes.filter((row) => row.Change === "changed");
  assert.deepEqual(
    ["new", "gone"].map((change) => count(changes, (row) => row.Change === change)),
    [30, 28],
  );
  assert.deepEqual([count(changed, (row) => row["OPEN BALANCE difference"] !== 0), changed.length], [4, 4 + 32]);
  assert.equal(changes.at(-1)["OPEN BALANCE difference"], 36662.91);

  const tieOut = text(book["Tie-out"]);
  for (const bytes of Object.values(AGED)) assert.ok(tieOut.includes(createHash("sha256").update(bytes).digest("hex")));
  assert.match(tieOut, /438 of 438 printed totals agree\. Nothing is rejected\./);
  assert.match(tieOut, /GRAND TOTAL \| Sum of OPEN BALANCE \| 1 to \d+ \| 317290\.05 \| 317290\.05 \| 0 \| yes/);
  assert.match(tieOut, /aged-2025-11\.txt, line 17: “49\.7%”/);
  assert.equal(book["Tie-out"].formulas, 438);

  // Next month, on another visit: one drop and one click.
  await app.page.reload();
  const [october, november, december] = Object.values(AGED);
  await open(app, { "aged-2025-11.txt": november, "aged-2025-12.txt": december, "aged-2026-01.txt": october });
  const next = await workbook(app);
  assert.deepEqual(next["Customer by month"].rows[3], ["Group name", "2025-11", "2025-12", "2026-01"]);
  assert.equal(table(next.Changes).at(-1)["OPEN BALANCE difference"], 80711.43);
});

test("an Excel formula counts a blank as 0, and an SQL one says what a blank has emptied", async (app) => {
  await open(app, { "november.txt": AGED["aged-2025-11.txt"] }, "Not needed", /August 2025/);
  await app.tab("Steps");
  await app.button("Compute").click();
  await app.enter("Formula", '"61 - 90 DAYS"+"OVER 90 DAYS"');
  await eventually(() => step(app).innerText(), /In \d+ rows, a blank has made the result empty/);
  await app.button("Count blanks as nothing").click();
  const values = () => app.control("First values").innerText();
  await eventually(values, /2836\.85 · 9535\.31$/);
  await app.enter("Formula", "=-[61 - 90 DAYS]-[OVER 90 DAYS]");
  await eventually(values, /-9535\.31$/);
  await app.button("Share of the total").click();
  await app.choose("Format", "Excel");
  const { Detail } = await workbook(app);
  assert.equal(table(Detail).at(-1).computed, -42781.18);
  assert.equal(Detail.formats.at(-1), "0.00%");
});

test("a payroll becomes employee, type, code and amount", async (app) => {
  await open(app, { "payroll.txt": read("payroll.txt") }, "Leave it as it is", "Leave it as it is");
  await app.tab("Steps");
  await app.button("Columns to rows").click();
  for (const block of ["EARNINGS", "TAXES", "DEDUCTIONS"]) {
    await step(app)
      .getByLabel("Add a column")
      .selectOption({ label: `${block} AMOUNT` });
  }
  await app.enter("Name of new column 1", "Code");
  await app.button("Choose columns").click();
  for (const name of ["EMP", "DEPT", "SSN", "CHECK NO", "HOURS", "RATE"]) await app.button(`Take ${name} away`).click();
  assert.deepEqual(await app.violations(), []);
  await app.button("Pivot").click();
  await eventually(() => app.control("After the steps").innerText(), /DEDUCTIONS[^]*EARNINGS[^]*TAXES/);
  await app.button("Fix its columns").click();
  await app.button("Compute").click();
  await app.enter("Formula", "=[EARNINGS]-[TAXES]-[DEDUCTIONS]");
  await app.enter("Column name", "Net");

  const book = await workbook(app);
  assert.deepEqual(book.Detail.rows.slice(3, 6), [
    ["EMP NAME", "Type", "Code", "AMOUNT"],
    ["ADAMS, JOHN R", "EARNINGS", "REGULAR", 3109.6],
    ["ADAMS, JOHN R", "TAXES", "FED W/H", 410.47],
  ]);
  assert.deepEqual(table(book["By EMP NAME"]).at(-1), {
    "EMP NAME": "Total",
    EARNINGS: 43807.72,
    TAXES: 8971.52,
    DEDUCTIONS: 3666.84,
    Net: 31169.36,
  });
});

test("SAP's items are joined to the vendors' workbook, and next month both are dropped together", async (app) => {
  const [items, vendors] = [read("sap-open-items.txt"), read("vendors.xlsx")];
  await open(app, { "items.txt": items });
  await app.tab("Steps");
  await app.control("Join a file").setInputFiles(app.write("vendors.xlsx", vendors));
  await eventually(async () => (await app.rows()).length, 4);
  await app.button("Join it").click();
  await app.choose("Key 1 of the first file", "Kreditor");
  await app.choose("Key 1 of the joined file", "Vendor No");
  await app.page.getByRole("button", { name: /ignore leading zeros/i }).click();
  await eventually(() => step(app).innerText(), /19 of 24 rows of the first file, 4 of 4 rows/);
  await app.choose("Format", "Excel");

  await app.page.reload();
  await open(app, { "january.txt": items, "vendors.xlsx": vendors });
  const book = await workbook(app);
  const rows = table(book.Detail).slice(0, -1);
  const alone = rows.filter((row) => row["Vendor Name"] === null).map((row) => row.Kreditor);
  assert.deepEqual([rows.length, alone], [24, Array(5).fill("0000100038")]);
  assert.match(text(book["Tie-out"]), /vendors\.xlsx, which is joined/);
});

test("a ledger's workbook proves its balances, and one that is altered says so on each sheet", async (app) => {
  const ledger = read("ledger.txt").toString();
  await open(app, { "ledger.txt": ledger }, /December 2025/, "Leave it out");
  await app.choose("Format", "Excel");
  const book = await workbook(app);
  assert.equal(table(book.Detail).length, 63 + 1);
  assert.match(text(book["Tie-out"]), /21 of 21 printed totals agree/);
  assert.match(text(book["Tie-out"]), /\n113 \| .*Ending Balance .* \| (-[\d.]+) \| \1 \| 0 \| yes/);

  await open(app, { "altered.txt": ledger.replace("    78.14", "99,078.14") });
  await app.button("Download").click();
  const altered = await workbook(app, "Take the good rows and the rejects");
  assert.match(text(altered["Tie-out"]), /\n60 \| .*1110.* \| 99078\.14 \| 78\.14 \| 99000 \| NO/);
  assert.match(text(altered.Rejects), /\naltered\.txt \| 60 \| Debits/);
  assert.match(altered.Detail.rows[2][0], /^Does not tie out/);
});

test("a bank statement's workbook adds up its amounts, and not its balance", async (app) => {
  await open(app, { "bank.pdf": read("bank.pdf") });
  await app.choose("Format", "Excel");
  const rows = table((await workbook(app)).Detail);
  const [last, total] = rows.slice(-2);
  assert.deepEqual([rows.length, last.Balance, total.Balance], [60 + 1, 72936.5, null]);
  assert.equal((84211.5 + total.Deposits - total.Withdrawals).toFixed(2), "72936.50");
});
