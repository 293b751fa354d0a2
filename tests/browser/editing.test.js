// Correcting a guess: the settings, the boundaries, the fields and the problems.

import assert from "node:assert/strict";
import { eventually, pageTests } from "./driver.js";
import { STOCK, STOCK_CSV, flat } from "./files.js";

const test = pageTests();
const PAIR = [
  ["t", 1, 3],
  ["n", 4, 1],
];

test("each input setting acts at once", async (app) => {
  const tokyo = Buffer.from("938c41310a", "hex");
  const steps = [
    [tokyo, async () => [await app.choose("Encoding", "Shift_JIS")], [["東A1", ""]]],
    [
      tokyo,
      async () => [await app.choose("Encoding", "Shift_JIS"), await app.choose("Positions count", "bytes")],
      [["東A", "1"]],
    ],
    ["東A1\n", () => app.choose("Positions count", "display cells"), [["東A", "1"]]],
    ["##AAA1\n", () => app.control("Add/remove characters").fill("-2"), [["AAA", "1"]]],
    ["AA1\n", () => app.control("Add/remove characters").press("ArrowUp"), [["AA", "1"]]],
    ["top\nAAA1\n", () => app.control("Add/remove lines").press("ArrowDown"), [["AAA", "1"]]],
    ["top\nAAA1\n", () => app.control("First line is column names").check(), [["AAA", "1"]]],
    [
      "AAA1BBB2\n",
      () => app.control("Max line length").fill("4"),
      [
        ["AAA", "1"],
        ["BBB", "2"],
      ],
    ],
    [
      "AAA1BBB2",
      () => app.choose("Records end at", "a fixed length"),
      [
        ["AAA", "1"],
        ["BBB", "2"],
      ],
    ],
    ["A\t1\n", () => app.control("Tab stops").fill("3"), [["A", "1"]]],
    [
      "AAA1\n\n",
      () => app.choose("Blank lines", "keep"),
      [
        ["AAA", "1"],
        ["", ""],
      ],
    ],
    ["AAA1\nBBB2\n", () => app.control("Row limit").fill("1"), [["AAA", "1"]]],
    [" A\n+  1\n", () => app.choose("Printer control", "ASA, column 1"), [["A", "1"]]],
    ["\x1bEAAA1\n", () => app.control("Strip printer and colour codes").check(), [["AAA", "1"]]],
  ];
  await app.open("first.txt", "x\n");
  for (const [content, act, rows] of steps) {
    await app.open("case.txt", content);
    await app.loadMapping(flat([["reset", 1, 1]]));
    await app.loadMapping(flat(PAIR));
    await app.more();
    await act();
    await eventually(() => app.rows(), rows);
    await app.settled();
    assert.equal(await app.download(), ["t,n", ...rows.map((row) => row.join(","))].join("\n") + "\n");
  }
});

test("boundaries are added, dragged and removed with the pointer, and undone", async (app) => {
  await app.open("touching.txt", "ABCDEFGHIJ\nKLMNOPQRST\n");
  await app.loadMapping(flat([["all", 1, 10]]));
  await app.clickRuler(3);
  await eventually(
    () => app.rows(),
    [
      ["ABC", "DEFGHIJ"],
      ["KLM", "NOPQRST"],
    ],
  );
  await app.drag(3, 6);
  assert.equal(await app.download(), "all,field_2\nABCDEF,GHIJ\nKLMNOP,QRST\n");

  await app.button("Undo").click();
  assert.deepEqual(await app.layout(), [
    [1, 3],
    [4, 7],
  ]);
  await app.button("Redo").click();
  await app.clickRuler(6);
  await app.press("Delete");
  assert.deepEqual(await app.layout(), [[1, 10]]);

  await app.drag(2.5, 4.5, 0);
  await app.button("Make a column").click();
  await eventually(
    () => app.rows(),
    [
      ["AB", "CDE", "FGHIJ"],
      ["KL", "MNO", "PQRST"],
    ],
  );
  await app.press("Delete");
  await eventually(
    () => app.rows(),
    [
      ["AB", "FGHIJ"],
      ["KL", "PQRST"],
    ],
  );
  assert.match(await app.account(), /2 read \+ 0 rejected/);
});

test("the same is done with the keyboard alone", async (app) => {
  await app.loadMapping(flat([["all", 1, 10]]));
  await app.open("touching.txt", "ABCDEFGHIJ\nKLMNOPQRST\n");
  await app.press("ArrowRight", "ArrowRight", "b");
  await app.press("ArrowRight", "Enter");
  assert.deepEqual(await app.layout(), [
    [1, 3],
    [4, 7],
  ]);
  await app.press("ArrowRight", "Shift+ArrowRight", "Enter");
  assert.deepEqual(await app.layout(), [
    [1, 3],
    [4, 1],
    [5, 2],
    [7, 4],
  ]);
  await app.press("Delete");
  await eventually(async () => (await app.rows())[0], ["ABC", "D", "GHIJ"]);
  await app.press("Control+z", "Control+z");
  assert.deepEqual(await app.layout(), [
    [1, 3],
    [4, 7],
  ]);
  await app.press("Control+Shift+z");
  assert.equal((await app.layout()).length, 4);
});

test("the field list takes widths, and renames, retypes, reorders, adds and deletes", async (app) => {
  await app.open("orders.txt", "ACME00720240131000750\nZETA11220240201009000\n");
  await app.tab("Columns");
  await app.enter("Widths", "7,8,6");
  await eventually(
    async () => (await app.mapping()).records[0].fields.map((field) => field.type),
    [undefined, "date", undefined],
  );
  for (const [place, name] of ["customer", "day", "amount"].entries())
    await app.enter(`Name of column ${place + 1}`, name);
  await app.choose("Type of column 3", "decimal");
  await app.control("Name of column 3").focus();
  await app.control("Implied decimals").fill("2");
  await app.button("Move column 3 up").click();
  await app.settled();
  assert.equal(await app.download(), "customer,amount,day\nACME007,7.50,2024-01-31\nZETA112,90.00,2024-02-01\n");

  await app.enter("Name of column 1", "day");
  assert.match(await app.notices(), /Another column is named/);
  await app.enter("Widths", "7,x");
  assert.match(await app.notices(), /“x” is not a width/);
  await app.button("Delete column 1").click();
  await app.button("Add a column").click();
  await app.settled();
  assert.equal(await app.download(), "amount,day,field_4\n7.50,2024-01-31,\n90.00,2024-02-01,\n");
});

test("a date that could be read two ways stays text until one is picked", async (app) => {
  await app.open("days.txt", "ITEM  DAY\nbolt  01/02/2026\nnut   03/04/2026\n");
  await eventually(() => app.notices(), /What does 01\/02\/2026 mean, in “DAY”\?/);
  await app.button("Download").click();
  await app.button("Go back and answer").click();
  await app.button("1 February 2026").click();
  await eventually(
    () => app.rows(),
    [
      ["bolt", "2026-02-01"],
      ["nut", "2026-04-03"],
    ],
  );
});

test("a cell and its source light each other, and the bytes under the cursor are shown", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.clickText(4, 9);
  await eventually(() => app.page.locator("td.spot").innerText(), "Café filter");
  await eventually(() => app.control("Cursor").innerText(), /^line 5 · position 10 · bytes 0xC3 0xA9 at offset 160$/);
  await app.page.getByRole("cell", { name: "-44.60" }).click();
  await eventually(() => app.control("Cursor").innerText(), /^line 4 /);
  const [mark, [x, y]] = [await app.page.locator(".mark.spot").boundingBox(), await app.point(40, 3)];
  assert.ok(mark.x < x && x < mark.x + mark.width && mark.y < y && y < mark.y + mark.height);
});

test("every character stands under its position, in each unit", async (app) => {
  await app.open("wide.txt", `東京\x01é${"x".repeat(70)}#\n`);
  for (const [unit, position] of [
    ["characters", 74],
    ["bytes", 79],
    ["display cells", 76],
  ]) {
    await app.choose("Positions count", unit);
    await app.settled();
    const centre = await app.page
      .locator(".line .run")
      .last()
      .evaluate((run) => {
        const range = new Range();
        range.setStart(run.firstChild, 70);
        range.setEnd(run.firstChild, 71);
        return range.getBoundingClientRect().left + 3.5;
      });
    const [[left], [right]] = [await app.point(position), await app.point(position + 1)];
    assert.ok(Math.abs(centre - (left + right) / 2) < 1.5, `${unit}: ${centre} is not between ${left} and ${right}`);
  }
  assert.equal(await app.page.locator(".viewer").evaluate((viewer) => viewer.style.getPropertyValue("--pitch")), "7px");
  assert.equal(await app.page.locator(".run.symbol").innerText(), "¤");
});

test("a problem leads to its place and its fix; or the good rows come with the rejects", async (app) => {
  const lines = Array.from({ length: 5000 }, (_, n) => (n === 4321 ? "BAD  n/k" : `AAA${String(n).padStart(5)}`));
  await app.loadMapping(
    flat([
      ["t", 1, 3],
      ["n", 4, 5, { type: "integer" }],
    ]),
  );
  await app.open("counts.txt", lines.join("\n"));
  assert.match(await app.account(), /4,999 read \+ 1 rejected/);

  await app.button("Download").click();
  const files = await app.saved("Take the good rows and the rejects", 2);
  assert.equal(files["counts.csv"].toString().split("\n").length, 5001);
  assert.match(
    files["counts.rejects.csv"].toString(),
    /^file,line,field,reason,text\ncounts.txt,4322,n,.*,BAD {2}n\/k\n$/,
  );

  await app.button("Download").click();
  await app.button("Fix them").click();
  await eventually(() => app.control("Cursor").innerText(), /^line 4,322 · position 4/);
  await app.page.getByRole("tabpanel").getByRole("button", { name: "“n/k” means empty" }).click();
  await eventually(() => app.account(), /5,000 read \+ 0 rejected/);
  assert.match(await app.download(), /\nBAD,\n/);
});

test("the mapping is saved, loaded, kept over a reload, and questioned for a file that it does not fit", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.clickText(2, 1);
  await app.enter("Name of the column", "part");
  await app.button("Mapping").click();
  await app.enter("Mapping name", "Stock");
  await app.control("Notes").fill("Monthly");
  const json = (await app.saved("Save mapping"))["Stock.fanfold.json"];
  assert.deepEqual([JSON.parse(json).name, JSON.parse(json).notes], ["Stock", "Monthly"]);

  await app.page.reload();
  await app.open("next.txt", STOCK.replace("0071", "0072"));
  assert.match(await app.notices(), /“Stock” fits this file/);
  assert.equal(await app.download(), STOCK_CSV.replace("CODE", "part").replace("0071", "0072"));

  const other = "TOWN        PEOPLE\nLeeds       536280\nLittle Ouse     95\n";
  await app.open("other.txt", other);
  assert.match(await app.notices(), /does not fit/);
  await app.button("Keep my mapping").click();
  await eventually(() => app.page.locator(".grid thead").innerText(), /part/);
  await app.open("other.txt", other);
  await app.button("Use the fresh guess").click();
  await app.settled();
  assert.equal(await app.download(), "TOWN,PEOPLE\nLeeds,536280\nLittle Ouse,95\n");

  await app.control("Load mapping").setInputFiles(app.write("bad.json", '{"version":1,"input":{"encodng":"x"}}'));
  await eventually(() => app.notices(), /did you mean "encoding"/);
  await app.open("stock.txt", STOCK);
  await app.control("Load mapping").setInputFiles(app.write("saved.json", Buffer.from(`\ufeff${json}`, "utf16le")));
  await eventually(() => app.mapping(), JSON.parse(json));
});

test("what is typed stays with its column, when a click in the text selects another", async (app) => {
  await app.open("stock.txt", STOCK);
  for (const [label, text, key, value] of [
    ["Name of the column", "Article", "name", "Article"],
    ["Means empty", "none", "null_values", ["none"]],
  ]) {
    await app.clickText(2, 8);
    await app.control(label).fill(text);
    await app.page.mouse.click(...(await app.point(1.5, 1)));
    await app.settled();
    const [first, second] = (await app.mapping()).records[0].fields;
    assert.deepEqual([second[key], first.name, first.null_values], [value, "CODE", undefined]);
  }
});

test("a packed value keeps within its own bytes", async (app) => {
  const packed = (name, start) => [name, start, 3, { type: "decimal", storage: "packed", implied_decimals: 5 }];
  await app.open("packed.dat", Buffer.from("12345d67890d".repeat(4), "hex"));
  await app.loadMapping(flat([packed("a", 1), packed("b", 4)], { record_length: 6, positions: "bytes" }));
  const values = app.page.locator(".stored b");
  await eventually(() => values.first().innerText(), "-0.12345");
  const [one, other] = [await values.nth(0).boundingBox(), await values.nth(1).boundingBox()];
  assert.ok(one.x + one.width <= other.x);
});
