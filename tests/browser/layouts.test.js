// Layouts that are dropped, pasted and exported.

import assert from "node:assert/strict";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();

const COPYBOOK = `       01  PAY.
           05  WHO    PIC X(3).
           05  NET    PIC S9(3)V99 COMP-3.
           05  WEEKS  PIC 9 OCCURS 2 TIMES.
`;
/** ANN and BOB in EBCDIC, with no line ends. */
const RECORDS = Buffer.from("c1d5d512345cf1f2c2d6c200050df3f4", "hex");
const ROWS = [
  ["ANN", "123.45"],
  ["BOB", "-0.50"],
];

async function showsPay(app) {
  await app.choose("Table shown", "PAY");
  await eventually(() => app.rows(), ROWS);
  assert.match(await app.notices(), /COBOL copybook/);
}

test("a copybook may come before its data, or after it", async (app) => {
  await app.control("Open file").setInputFiles(app.write("pay.cpy", COPYBOOK));
  await eventually(() => app.notices(), /Now open its data/);
  await app.open("pay.dat", RECORDS);
  await showsPay(app);

  await app.open("other.txt", "A  1\nB  2\n");
  await app.open("pay.dat", RECORDS);
  await app.drop("pay.cpy", COPYBOOK);
  await showsPay(app);
});

test("a pasted table that can be read two ways is asked about, and is exported again", async (app) => {
  await app.open("codes.txt", "ABCDEFGHIJKL\nMNOPQRSTUVWX\n");
  await app.button("Mapping").click();
  await app.button("Paste a layout").click();
  await app.control("Layout").fill("head 1 2\ntail 4 6\n");
  await app.button("Use it").click();
  await app.page.locator(".readings button", { hasText: /end/i }).click();
  await eventually(
    () => app.layout(),
    [
      [1, 2],
      [3, 1],
      [4, 3],
    ],
  );
  await app.button("Mapping").click();
  assert.match((await app.saved("Save as schema"))["codes.schema.csv"].toString(), /\ntail,4,6,3,/);
});

test("a specification is pasted whole, and then one table for one line type", async (app) => {
  const table = (title, ...rows) => [title, "Field\tStart\tLength\tType\tNotes", ...rows, ""].join("\n");
  const paste = async (text, answer) => {
    await app.button("Mapping").click();
    await app.button("Paste a layout").click();
    await app.control("Layout").fill(text);
    await app.button(answer).click();
  };
  await app.open("pay.txt", "DANN 001250\nDBOB 000075\nT02\n");
  const trailer = table("Trailer record", "Kind\t1\t1\tA\tAlways 'T'", "Count\t2\t2\tN");
  await paste(table("Detail record", "Kind\t1\t1\tA\tAlways 'D'", "Rest\t2\t10\tA") + trailer, "Use it");
  await eventually(() => app.notices(), /detail for “D”; trailer for “T”/);
  await paste(table("", "Kind\t1\t1\tA", "Who\t2\t4\tA", "Pay\t6\t6,2\tN"), "Use it for “detail” only");
  await eventually(
    () => app.layout(),
    [
      [1, 1],
      [2, 4],
      [6, 6],
    ],
  );
  await eventually(() => app.account(), /^3 lines/);
});

test("a faulty layout is named with its line, and can be opened as data", async (app) => {
  await app.control("Open file").setInputFiles(app.write("pay.cpy", COPYBOOK.replace("X(3)", "X(Q)")));
  await eventually(() => app.notices(), /pay.cpy was not loaded as a layout: line 2/);
  await app.button("Open it as data").click();
  await eventually(() => app.account(), /^4 lines/);
});
