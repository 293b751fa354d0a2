// Next month's file, and many files at once.

import assert from "node:assert/strict";
import { strFromU8, unzipSync } from "fflate";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const LEDGER = `DATE        MEMO         DEBIT   CREDIT
2026-01-05  Rent       1200.00     0.00
2026-01-13  Sale          0.00   310.50
2026-01-19  Paper        44.60     0.00
`;
const SWAPPED = `DATE        MEMO        CREDIT    DEBIT
2026-02-05  Rent          0.00  1210.00
2026-02-17  Sale        520.75     0.00
2026-02-23  Paper         0.00    12.50
`;
const STAFF = "Name,Town,Hours\nAnna,Oslo,38\nBo,Bern,21\nCy,Graz,40\n";

test("columns that have changed places do not fit, and can be followed with the person's names", async (app) => {
  await app.open("january.txt", LEDGER);
  await app.tab("Columns");
  await app.enter("Name of column 3", "Paid out");
  await app.open("february.txt", SWAPPED);
  assert.match(await app.notices(), /does not fit this file.*changed places/s);
  await app.button("Follow the headings").click();
  await app.settled();
  assert.match(await app.download(), /^DATE,MEMO,Paid out,CREDIT\n2026-02-05,Rent,1210.00,0.00\n/);
});

test("a mapping that is kept for another file is refused until the person says to read it", async (app) => {
  await app.open("january.txt", LEDGER);
  await app.tab("Columns");
  await app.enter("Name of column 2", "Text");
  await app.open("rain.txt", LEDGER.replace(" DEBIT   CREDIT", "  RAIN      SUN"));
  assert.match(await app.notices(), /“RAIN” stands where the mapping expects “DEBIT”/);
  await app.button("Keep my mapping").click();
  await eventually(() => app.notices(), /column headings differ/);
  await app.button("Read it all the same").click();
  await app.settled();
  assert.match(await app.download(), /^DATE,Text,DEBIT,CREDIT\n2026-01-05,/);
});

test("in a batch each file has its own mapping and outcome, and one that fails costs the others nothing", async (app) => {
  await app.open("staff.csv", STAFF);
  await app.button("Mapping").click();
  await app.enter("Mapping name", "Staff");
  await app.page.keyboard.press("Escape");
  const files = { "a_2026-01.txt": LEDGER, "b_2026-02.txt": SWAPPED, "c.csv": STAFF, "d.txt": "ERROR: timed out\n" };
  await app.open(Object.entries(files).map(([name, text]) => app.write(name, text)));
  await app.button("Use the fresh guess").click();
  await app.more();
  await app.choose("Column from the file’s name", "2026-01");
  await app.press("Escape");
  await app.tab("Output");
  await app.page.getByLabel("An output for each file").check();
  await app.settled();

  const tables = unzipSync(Object.values(await app.saved("Download"))[0]);
  assert.deepEqual(Object.keys(tables), ["a_2026-01.csv", "c.csv"]);
  assert.match(strFromU8(tables["a_2026-01.csv"]), /,file\n2026-01-05,Rent,1200.00,0.00,2026-01\n/);
  assert.equal(strFromU8(tables["c.csv"]), STAFF);
  const outcomes = await app.control("Files").innerText();
  assert.match(
    outcomes,
    /b_2026-02.txt .*changed places.*d.txt .*failed export.*a_2026-01.txt 3 rows.*read by “Staff”/s,
  );
  assert.deepEqual(await app.violations(), []);
});
