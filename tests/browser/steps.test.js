// Steps, made with the page's forms.

import assert from "node:assert/strict";
import { eventually, pageTests } from "./driver.js";
import { flat } from "./files.js";

const test = pageTests();

const PAYMENTS = `id,state,ref,amount
1,NY,AB0012,10.50
2,NJ,AB0007,4.25
3,NY,CD0100,-1.00
4,,CD0003,7.00
5,TX,AB0001,100.00
`;
const STATES = "state,name\nNY,New York\nNJ,New Jersey\nCA,California\n";

const step = (app, number) => app.control(`Step ${number}`);
const shows = (app, rows) => eventually(async () => (await app.rows()).map((row) => row.join("|")), rows);

async function fromColumn(app, column, choice) {
  await app.button(`Sort, filter or total by ${column}`).click();
  await app.button(choice).click();
}

test("a column's menu filters, totals and sorts, and the download is what was shown", async (app) => {
  await app.open("payments.csv", PAYMENTS);
  await fromColumn(app, "state", "Total by this column");
  await shows(app, ["NJ|1|4.25", "NY|2|9.50", "TX|1|100.00", "|1|7.00"]);
  await fromColumn(app, "amount", "Sort descending");
  await shows(app, ["TX|1|100.00", "NY|2|9.50", "|1|7.00", "NJ|1|4.25"]);

  // A filter on the detail holds for its summary too.
  await app.tab("Table");
  await fromColumn(app, "amount", "Filter by range");
  await eventually(() => step(app, 1).innerText(), /Enter a value/);
  await app.enter("Value of condition 1", "0");
  await app.enter("Second value of condition 1", "100");
  await app.button("Add a condition").click();
  await app.choose("Column of condition 2", "state");
  await eventually(() => step(app, 1).innerText(), /Enter a value/);
  await app.choose("Comparison of condition 2", "is not");
  await app.enter("Value of condition 2", "TX");
  await eventually(() => step(app, 1).innerText(), /Filter\s*3 rows/);
  await app.button("By state").click();
  await shows(app, ["NY|1|10.50", "|1|7.00", "NJ|1|4.25"]);
  assert.deepEqual(await app.violations(), []);
  await app.choose("Format", "CSV");
  await app.tab("Output");
  await app.choose("Tables to write", "By state");
  assert.equal(await app.download(), "state,rows,amount\nNY,1,10.50\n,1,7.00\nNJ,1,4.25\n");

  await app.tab("Steps");
  await app.button("Delete step 2").click();
  await shows(app, ["NJ|1|4.25", "NY|1|10.50", "|1|7.00"]);
  await app.press("Control+z");
  await shows(app, ["NY|1|10.50", "|1|7.00", "NJ|1|4.25"]);

  // A value's name follows what it is of.
  await app.button("Delete step 2").click();
  await app.choose("Function of value 2", "largest");
  await app.choose("Column of value 2", "id");
  assert.deepEqual((await app.mapping()).results[0].steps[0].aggregate.values[1], { name: "max_id", value: "max(id)" });
});

test("a formula completes names, points at its mistake, and lists the rows that it rejects", async (app) => {
  await app.open("payments.csv", PAYMENTS);
  await fromColumn(app, "ref", "Split into fixed-width fields");
  await app.enter("Widths of the parts", "2,4");
  await app.choose("Type of part 2", "integer");
  await app.button("Compute").click();
  await app.control("Formula").pressSequentially("am");
  await app.press("Tab");
  await app.control("Formula").pressSequentially("*2");
  await eventually(() => app.control("First values").innerText(), /^First rows: 21.00 · 8.50 · -2.00/);
  await app.control("Formula").pressSequentially("+yea");
  await app.press("Tab");
  await app.control("Formula").pressSequentially("[state])");
  await app.press("Enter");
  await eventually(() => step(app, 2).innerText(), /date is needed[^]*=\[amount\]\*2\+YEAR\(\[state\]\)\n {19}\^{7}/);
  await app.enter("Formula", "round(amount / (ref_2 - 1), 2)");
  await app.button("Choose columns").click();
  for (const name of ["state", "ref", "amount", "ref_2"]) await app.button(`Take ${name} away`).click();
  await shows(app, ["1|AB|0.95", "2|AB|0.71", "3|CD|-0.01", "4|CD|3.50"]);
  await app.tab("Problems");
  await app.page.locator("summary", { hasText: "1 row rejected" }).click();
  assert.match(await app.page.getByRole("tabpanel").innerText(), /line 6.*divides by zero/);
  assert.match(await app.account(), /1 row rejected after reading/);
  await app.tab("Columns");
  await app.enter("Name of column 4", "computed");
  await eventually(() => app.notices(), /A step makes a column named “computed”/);

  await app.button("Download").click();
  const files = await app.saved("Take the good rows and the rejects", 2);
  assert.equal(files["payments.converted.csv"].toString().split("\n")[1], "1,AB,0.95");
  assert.match(files["payments.rejects.csv"].toString(), /\npayments.csv,6,computed,/);
});

test("the columns that a formula offers hide nothing below it, and Escape closes them", async (app) => {
  await app.open("payments.csv", PAYMENTS);
  await app.tab("Steps");
  await app.button("Compute").click();
  await app.control("Formula").pressSequentially("am");
  const [box, list] = [await app.control("Formula").boundingBox(), await app.control("Names that fit").boundingBox()];
  assert.ok(list.height > 0 && list.y + list.height <= box.y + 1);
  await app.press("Escape");
  assert.equal(await app.control("Names that fit").innerText(), "");
});

test("a filter takes a date and time as its hint writes it", async (app) => {
  await app.open("log.csv", "id,at\n1,2026-01-31 11:00:00\n2,2026-01-31 12:00:00\n3,2026-01-31 13:00:00\n");
  await fromColumn(app, "at", "Filter by range");
  await app.enter("Value of condition 1", "2026-01-31 12:00:00");
  await app.enter("Second value of condition 1", "2026-01-31 12:30:00");
  await shows(app, ["2|2026-01-31T12:00:00"]);
});

test("a join maps its file like the first, counts the matches, and asks for the file after a reload", async (app) => {
  await app.open("payments.csv", PAYMENTS);
  const alone = await app.mapping();
  await app.tab("Steps");
  const states = app.write("states.csv", STATES);
  await app.control("Join a file").setInputFiles(states);
  await shows(app, ["NY|New York", "NJ|New Jersey", "CA|California"]);
  await app.tab("Columns");
  await app.enter("Name of column 2", "long name");
  await app.settled();
  assert.deepEqual(await app.mapping(), alone);
  await app.button("Join it").click();
  await eventually(() => step(app, 1).innerText(), /3 of 5 rows of the first file, 2 of 3 rows of the joined file/);
  assert.deepEqual(await app.violations(), []);
  await app.choose("Rows to keep", "Keep rows that match");
  const joined =
    "id,state,ref,amount,long name\n1,NY,AB0012,10.50,New York\n2,NJ,AB0007,4.25,New Jersey\n3,NY,CD0100,-1.00,New York\n";
  assert.equal(await app.download(), joined);

  await app.button("Edit the joined file’s columns").click();
  await app.tab("Columns");
  await app.enter("Name of column 2", "dropped");
  await app.button("Go back").click();
  assert.equal(await app.download(), joined);

  await app.page.reload();
  await app.open("payments.csv", PAYMENTS);
  await app.button("Download").click();
  await eventually(() => app.notices(), /“states” needs its file/);
  await app.control("Open joined file").setInputFiles(states);
  assert.equal(await app.download(), joined);
});

test("a result from the start of a file says so until all is read, and its spill is deleted", async (app) => {
  const count = 1_200_000;
  const line = (_, n) => `${String((n * 7919) % count).padStart(9)} ${"x".repeat(150)}\n`;
  await app.open("large.txt", Array.from({ length: count }, line).join(""));
  const fields = [
    ["n", 1, 9, { type: "integer" }],
    ["rest", 11, 150],
  ];
  await app.loadMapping({ ...flat(fields), steps: [{ sort: ["n desc"] }, { select: ["n"] }] });
  await app.tab("Steps");
  await eventually(() => app.control("After the steps").innerText(), /^Partial/);
  await eventually(() => app.control("After the steps").innerText(), /^The first 200 of 1,200,000 rows/, 90_000);
  assert.deepEqual((await app.rows()).slice(0, 2), [["1199999"], ["1199998"]]);
  await eventually(() => app.temporaryFolders(), []);
});

test("a fixed-width file gets a header and a trailer with totals", async (app) => {
  await app.open("payments.csv", "id,amount\n1,10.50\n2,4.25\n");
  await app.choose("Format", "Fixed width");
  await app.button("Add a header record").click();
  await app.button("Add a trailer record").click();
  await eventually(() => app.control("Record").inputValue(), "Trailer 1");
  for (const [field, value, length] of [
    [2, "count of rows", 2],
    [3, "sum of amount", 6],
  ]) {
    await app.button("Add a field").click();
    await app.choose(`Value of output field ${field}`, value);
    await app.enter(`Length of output field ${field}`, length);
  }
  const written = "H        \n110.50   \n2 4.25   \nT 2 14.75\n";
  await eventually(() => app.control("Start of the output").textContent(), written.slice(0, -1));
  assert.equal(await app.download(), written);
});

test("a field's profile has its commonest values, or a histogram", async (app) => {
  const line = (_, n) => `${["ash", "ash", "elm"][n % 3]},${n < 90 ? n : 1000}\n`;
  await app.open("trees.csv", "tree,height\n" + Array.from({ length: 99 }, line).join(""));
  await app.page.getByRole("columnheader", { name: "tree" }).click({ position: { x: 12, y: 8 } });
  await eventually(() => app.control("Commonest values").innerText(), /^ash\s+66\s+elm\s+33$/);
  await app.page.getByRole("columnheader", { name: "height" }).click({ position: { x: 12, y: 8 } });
  await eventually(
    () => app.control("From smallest to largest").textContent(),
    /^63 from 027 from 63(none){13}9 from 1,000$/,
  );
});
