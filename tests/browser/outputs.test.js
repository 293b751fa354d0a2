// Each format, as another program reads it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { ROOT } from "./browsers.js";
import { eventually, pageTests } from "./driver.js";
import { STOCK, STOCK_CSV, flat, readElsewhere } from "./files.js";

const test = pageTests();
const REGISTER = ["register.txt", "register.json"].map((name) => join(ROOT, "web/samples", name));

/** Downloads in a format, and gives what an independent reader makes of the file. */
async function readBack(app, format) {
  await app.choose("Format", format);
  const [[name, bytes]] = Object.entries(await app.saved("Download"));
  return readElsewhere(app.write(name, bytes));
}

const AWKWARD = `text,count,net,ratio,day,at,moment,paid
=1+1,7,-1200.5,1.5e300,2026-01-31,23:59:59,2026-01-31T08:30:00.25,Y
"<a&""b"">é東",1234567890123456,0.125,,1899-12-31,,1900-01-01T00:00:00,N
007,-999999999999999,12345678901234567890.1,0.1,9999-12-31,00:00:01,,
`;
const TYPES = ["text", "integer", "decimal", "float", "date", "time", "datetime", "boolean"];
const NAMES = AWKWARD.split("\n")[0].split(",");
const NONE = ["NoneType", "None"];

async function openAwkward(app) {
  await app.open("awkward.csv", AWKWARD);
  const fields = NAMES.map((name, place) => ({ name, type: TYPES[place] }));
  await app.loadMapping({ input: { delimiter: ",", header: true }, records: [{ name: "it's [all]", fields }] });
  await app.settled();
}

test("openpyxl reads real numbers and dates, and text where Excel would be wrong", async (app) => {
  await openAwkward(app);
  const sheet = (await readBack(app, "Excel"))["it_s _all_"];
  // prettier-ignore
  assert.deepEqual(sheet.rows, [
    NAMES.map((name) => ["str", name]),
    [["str", "=1+1"], ["int", "7"], ["float", "-1200.5"], ["float", "1.5e+300"], ["datetime", "2026-01-31 00:00:00"], ["time", "23:59:59"], ["datetime", "2026-01-31 08:30:00.250000"], ["bool", "True"]],
    [["str", '<a&"b">é東'], ["str", "1234567890123456"], ["float", "0.125"], NONE, ["str", "1899-12-31"], NONE, ["str", "1900-01-01T00:00:00"], ["bool", "False"]],
    [["str", "007"], ["int", "-999999999999999"], ["str", "12345678901234567890.1"], ["float", "0.1"], ["datetime", "9999-12-31 00:00:00"], ["time", "00:00:01"], NONE, NONE],
  ]);
  assert.deepEqual(sheet.formats.slice(0, 6), ["@", "0", "#,##0.000", "General", "yyyy\\-mm\\-dd", "hh:mm:ss"]);
  assert.deepEqual([sheet.formulas, sheet.frozen, sheet.filter], [0, "A2", "A1:H4"]);
  assert.ok(sheet.widths[2] > 30 && sheet.widths[7] < 10);
});

test("pyarrow reads exact decimals, dates and integers", async (app) => {
  await openAwkward(app);
  const { types, rows } = await readBack(app, "Parquet");
  assert.deepEqual(types, [
    "string",
    "int64",
    "decimal128(38, 3)",
    "double",
    "date32[day]",
    "time64[us]",
    "timestamp[us]",
    "bool",
  ]);
  assert.deepEqual(
    rows.map((row) => row.map(([, text]) => text).join("|")),
    [
      "=1+1|7|-1200.500|1.5e+300|2026-01-31|23:59:59|2026-01-31 08:30:00.250000|True",
      '<a&"b">é東|1234567890123456|0.125|None|1899-12-31|None|1900-01-01 00:00:00|False',
      "007|-999999999999999|12345678901234567890.100|0.1|9999-12-31|00:00:01|None|None",
    ],
  );
});

test("an XML parser reads any text under any name", async (app) => {
  await openAwkward(app);
  const [root, [, [name, values]]] = await readBack(app, "XML");
  assert.deepEqual([root, name, values[0], values[3]], ["rows", "it's [all]", ["text", '<a&"b">é東'], ["ratio", null]]);
});

test("a report has a sheet for each table, and nests in XML", async (app) => {
  await app.control("Open file").setInputFiles(REGISTER);
  await app.settled();
  const book = await readBack(app, "Excel");
  assert.deepEqual(Object.keys(book), ["customer", "invoice", "item", "Tie-out"]);
  const items = readFileSync(join(ROOT, "tests/browser/register-items.csv"), "utf8").trim().split("\n");
  assert.equal(book.item.rows.length, items.length);
  const [, [[, customer]]] = await readBack(app, "XML");
  assert.deepEqual([customer[1], customer[2][0], customer[2][1][2][0]], [["name", "ALDER MARINE"], "invoice", "item"]);
});

test("past Excel's last row a new sheet begins", async (app) => {
  await app.open("long.txt", Array.from({ length: 1_048_577 }, (_, n) => `${String(n + 1).padStart(8)}\n`).join(""));
  await app.button("Leave it as it is").click();
  await app.choose("Format", "Excel");
  const book = unzipSync((await app.saved("Download"))["long.xlsx"]);
  await app.page.getByText("a sheet was full, so its rows continue on 1 more sheet").waitFor();
  assert.match(strFromU8(book["xl/workbook.xml"]), /name="row".*name="row \(2\)"/);
  assert.match(
    strFromU8(book["xl/worksheets/sheet1.xml"].slice(-800)),
    /r="A1048576"[^>]*><v>1048575<.*ref="A1:A1048576"/,
  );
  assert.match(
    strFromU8(book["xl/worksheets/sheet2.xml"]),
    /field_1.*r="A2"[^>]*><v>1048576<.*<v>1048577<.*ref="A1:A3"/,
  );
});

test("the Output tab shows the bytes of CSV for Excel, as they are then saved", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.choose("Format", "CSV for Excel");
  await app.tab("Output");
  await app.choose("Separator", "semicolon");
  await app.choose("Decimal mark", "comma");
  await eventually(
    () => app.control("Start of the output").innerText(),
    /^CODE;ITEM;COUNTED;VALUE\n0071;Hex bolt;2026-01-31;1200,50\n/,
  );
  await app.control("Show bytes").check();
  await eventually(() => app.control("Start of the output").innerText(), /^0000 {2}EF BB BF 43 4F 44 45 3B/);
  assert.match(await app.download(), /^\uFEFFCODE;ITEM;COUNTED;VALUE\r\n0071;Hex bolt;2026-01-31;1200,50\r\n/);
});

test("a spreadsheet's CSV becomes Shift_JIS fixed width, by a layout that is saved and reads it back", async (app) => {
  await app.open("pay.csv", "Payments;\r\n;\r\nName;Net\r\n東京商事;1.200,5\r\nｱﾙﾀﾞｰ;-44,60\r\n");
  await eventually(
    () => app.rows(),
    [
      ["東京商事", "1200.5"],
      ["ｱﾙﾀﾞｰ", "-44.60"],
    ],
  );
  await app.choose("Format", "Fixed width");
  await app.choose("Write in", "Shift_JIS");
  await app.choose("Line ends", "CRLF");
  await app.enter("Length of output field 1", 6);
  await app.enter("Length of output field 2", 8);
  await app.enter("Implied decimals", 2);
  await app.enter("Pad with", "0");
  await app.choose("Sign", "5- and 5+");
  await app.tab("Problems");
  await eventually(() => app.page.locator(".problem").innerText(), /“東京商事” needs 8 positions/);
  await app.button("Cut Name to fit").click();
  await app.settled();
  const written = (await app.saved("Download"))["pay.txt"];
  assert.equal(new TextDecoder("shift_jis").decode(written), "東京商0120050+\r\nｱﾙﾀﾞｰ 0004460-\r\n");

  await app.tab("Output");
  const layout = app.write("layout.json", Object.values(await app.saved("Save layout"))[0]);
  await app.open("april.csv", "NET,name\n7.25,Tarn\n3,Alder\n");
  await app.button("Guess afresh").or(app.button("Use the fresh guess")).click();
  await app.settled();
  await app.choose("Format", "Fixed width");
  await app.control("Load layout").setInputFiles(layout);
  await eventually(() => app.control("Start of the output").innerText(), "Tarn  0000725+\nAlder 0000300+");

  await app.control("Open file").setInputFiles([layout, app.write("pay.txt", written)]);
  await eventually(
    () => app.rows(),
    [
      ["東京商", "1200.50"],
      ["ｱﾙﾀﾞｰ", "-44.60"],
    ],
  );
});

test("packed fields show in hex beside their values, and move to another encoding unchanged", async (app) => {
  await app.open("accounts.ebc", Buffer.from("c1c201234dc3c400125cc5c601a34c", "hex"));
  const amount = { type: "decimal", implied_decimals: 2 };
  await app.loadMapping(
    flat(
      [
        ["code", 1, 2],
        ["amount", 3, 3, amount],
      ],
      { encoding: "cp037", record_length: 5 },
    ),
  );
  await app.settled();
  await app.clickText(0, 3);
  await app.choose("Stored as", "packed, COMP-3");
  await eventually(() => app.page.locator(".stored").allTextContents(), ["-12.3401234D", "1.2500125C", "01A34C"]);
  assert.match(await app.page.locator(".card").innerText(), /bytes 01 A3 4C are not a packed number/);
  await app.choose("Format", "Fixed width");
  await app.settled();
  await app.button("Download").click();
  const saved = await app.saved("Take the good rows and the rejects", 2);
  assert.equal(saved["accounts.txt"].toString("hex"), "414201234d434400125c");
  assert.match(saved["accounts.rejects.csv"].toString(), /,C5 C6 01 A3 4C\n$/);
});

test("several files are read as one, or each has its own output, and none loses a row to a heading", async (app) => {
  const [january, february] = [
    app.write("1-january.txt", STOCK),
    app.write("2-february.txt", STOCK.replace("Hex", "Eye")),
  ];
  await app.open([february, january]);
  await app.choose("File shown", "2-february.txt (2 of 2)");
  await eventually(async () => (await app.rows())[0][1], "Eye bolt");
  assert.equal(await app.download(), STOCK_CSV + STOCK_CSV.replace("Hex", "Eye").replace(/.*\n/, ""));
  await app.tab("Output");
  await app.control("An output for each file").check();
  const zip = unzipSync(Object.values(await app.saved("Download"))[0]);
  assert.deepEqual(
    [Object.keys(zip), strFromU8(zip["1-january.csv"])],
    [["1-january.csv", "2-february.csv"], STOCK_CSV],
  );

  await app.open([january, app.write("3-bare.txt", STOCK.split("\n").slice(2).join("\n"))]);
  await app.button("Download").click();
  await eventually(() => app.page.locator(".toast").innerText(), /3-bare.txt Line 2: the column headings differ/);
});
