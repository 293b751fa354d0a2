// Reports: kinds of line, their tree and their totals.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { ROOT } from "./browsers.js";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const read = (path) => readFileSync(join(ROOT, path), "utf8");
const REGISTER = read("web/samples/register.txt");
const MAPPING = JSON.parse(read("web/samples/register.json"));
const ITEMS = read("tests/browser/register-items.csv");
const ALL_AGREE = /\+ 0 rejected\s+(\d+) of \1 printed totals agree/;

function tree(app) {
  return app.page
    .getByRole("treeitem")
    .evaluateAll((items) => items.map((item) => " ".repeat(item.ariaLevel - 1) + item.firstElementChild.textContent));
}

async function openMapped(app, text = REGISTER) {
  await app.open("register.txt", text);
  await app.loadMapping(MAPPING);
  await app.settled();
}

test("one hint maps an invoice register from nothing, and later ones keep the person's names", async (app) => {
  await app.open("register.txt", REGISTER);
  await app.button("Mapping").click();
  await app.button("Start empty").click();
  await app.settled();
  const say = async (line, meaning) => {
    await app.clickText(line, 20);
    await app.button(meaning).click();
    await app.settled();
    await eventually(() => app.account(), ALL_AGREE);
  };
  await say(7, "a row");
  const body = (csv) => csv.slice(csv.indexOf("\n"));
  assert.equal(body(await app.download()), body(ITEMS));

  await app.clickText(7, 70);
  await app.enter("Name of the column", "net");
  await say(5, "a heading for the rows below");
  await say(11, "not needed");
  const names = async () => (await app.download()).split("\n")[0];
  assert.equal(await names(), "CUSTOMER,CUSTOMER NAME,INVOICE,DATE,PART,DESCRIPTION,QTY,PRICE,net");

  // A hint that is undone is forgotten.
  await app.button("Undo").click();
  await app.settled();
  await say(15, "a total");
  assert.match(await names(), /,net,Remark$/);
});

test("an unsure guess asks, and an answer settles it", async (app) => {
  await app.open("pay.txt", "Name      Pay\nAmara   12.05\nBertil 488.10\nChiyo    7.33\nDario  507.48\n");
  assert.match(await app.notices(), /One thing to check\s+Is line 5 \(“Dario 507\.48”\) a row, or the total/);
  await app.button("Show me").click();
  await eventually(() => app.control("Cursor").innerText(), /^line 5 /);
  await app.button("A total").click();
  await eventually(() => app.account(), /1 of 1 printed total/);
  assert.doesNotMatch(await app.notices(), /to check/);
  assert.equal(await app.download(), "Name,Pay\nAmara,12.05\nBertil,488.10\nChiyo,7.33\n");
});

test("undo brings a question back", async (app) => {
  await app.open("pay.csv", "Name,Pay\nAmara,12.05\nBertil,488.10\nChiyo,7.33\nTotal,507.48\n");
  await app.button("A total").click();
  await eventually(() => app.account(), /3 read/);
  await app.button("Undo").click();
  await eventually(() => app.notices(), /Is line 5 .* a row, or the total/);
});

test("a missed line and a wrongly taken one refine the match", async (app) => {
  const rows = ["A10-1  bolt     12", "B22-7  nut       5", "C31-4  pin     130", "D77-2  clip      9"];
  await app.open("parts.txt", [...rows, "X99-9  VOID      0", "4410   spare     3", ...rows].join("\n"));
  const fields = [
    { name: "code", start: 1, length: 6 },
    { name: "item", start: 8, length: 7 },
    { name: "n", start: 15, length: 4, type: "integer" },
  ];
  await app.loadMapping({ records: [{ name: "part", match: { start: 1, mask: "A##-#" }, fields }] });
  await eventually(() => app.account(), /9 read \+ 1 rejected/);
  await app.press("n");
  await app.press("Enter");
  await app.choose("Line type", "part");
  await eventually(() => app.account(), /10 read \+ 0 rejected/);
  await app.clickText(4, 2);
  await app.choose("Line type", "not part");
  await eventually(() => app.account(), /9 read \+ 1 rejected/);
  await app.press("i");
  await eventually(() => app.account(), /9 read \+ 1 ignored \+ 0 rejected/);
  assert.doesNotMatch(await app.download(), /VOID/);
});

test("the match is visible and editable, and the tree is folded and rearranged by drag and by keyboard", async (app) => {
  await openMapped(app);
  await app.page.getByRole("treeitem", { name: /^item/ }).click();
  await app.unfold("Rules for this line type");
  assert.equal(await app.control("Text of condition 1").inputValue(), "A###-##");
  await app.enter("Text of condition 1", "K###-##");
  await eventually(() => app.account(), /[1-9]\d* rejected/);
  await app.button("Undo").click();

  const before = await tree(app);
  await app.page
    .getByRole("treeitem", { name: /^invoice \d/ })
    .locator("i")
    .click();
  assert.deepEqual(
    await tree(app),
    before.filter((name) => !name.startsWith("  ")),
  );
  await app.press("ArrowUp");
  assert.match(await app.page.getByRole("treeitem", { selected: true }).innerText(), /^customer total/);
  await app.press("ArrowDown", "ArrowRight");
  assert.deepEqual(await tree(app), before);

  await app.page.getByRole("treeitem", { name: /^report total/ }).click();
  await app.press("Shift+ArrowDown");
  assert.deepEqual(await tree(app), [before[0], ...before.slice(2), "report total"]);
  await app.press("Shift+ArrowRight");
  assert.equal((await tree(app)).at(-1), " report total");
  await app.page
    .getByRole("treeitem", { name: /^report total/ })
    .dragTo(app.page.getByRole("treeitem", { name: /^heading/ }), { targetPosition: { x: 40, y: 19 } });
  assert.deepEqual(await tree(app), before);
  await eventually(() => app.account(), ALL_AGREE);
});

test("a total that differs shows both figures and its lines, and a field on a total line is offered its sum", async (app) => {
  await openMapped(app, REGISTER.replace("  5,686.87", "  5,686.88"));
  const [, agreed, checked] = (await app.account()).match(/(\d+) of (\d+) printed/);
  assert.equal(checked - agreed, 3);
  await app.tab("Problems");
  assert.match(
    await app.page.getByRole("tabpanel").innerText(),
    /printed figure is 1332226\.63, but lines 8 to 15 give 1332226\.64/,
  );

  await app.clickText(15, 70);
  await app.choose("Must equal", "nothing");
  await eventually(() => app.page.locator(".card.good").innerText(), /may equal sum\(item\.amount\)/);
  await app.button("Check it").click();
  await eventually(() => app.account(), new RegExp(`${agreed} of ${checked} printed`));
});

test("tables are switched between, shown as a family, and saved as a zip, nested JSON and an audit summary", async (app) => {
  await openMapped(app);
  await app.choose("Table shown", "customer");
  await eventually(async () => (await app.rows())[1], ["C000002", "FARROW PRESS"]);
  await app.tab("Record");
  await app.clickText(8, 6);
  await eventually(
    () => app.page.locator(".family button").allInnerTexts(),
    ["customer", "invoice", ...Array(7).fill("item"), "invoice_total"],
  );

  const zip = unzipSync((await app.saved("Download"))["register.zip"]);
  assert.deepEqual(Object.keys(zip), ["customer.csv", "invoice.csv", "item.csv"]);
  assert.equal(strFromU8(zip["item.csv"]).split("\n").length, ITEMS.split("\n").length);

  await app.choose("Format", "JSON");
  assert.equal(JSON.parse(await app.download())[0].invoice[0].item[3].remark, "SPECIAL FINISH");

  await app.tab("Output");
  const audit = JSON.parse((await app.saved("Save audit summary"))["register.summary.json"]);
  assert.deepEqual(audit.inputs, [
    { name: "register.txt", bytes: REGISTER.length, sha256: createHash("sha256").update(REGISTER).digest("hex") },
  ]);
  assert.deepEqual(
    [audit.totals[0].printed, audit.totals[0].read, audit.totals.length],
    ["1332226.63", "1332226.63", audit.summary.totals_agreed],
  );
});

test("a report that has moved sideways is met with one action", async (app) => {
  await openMapped(app);
  await app.open("moved.txt", REGISTER.replace(/^(\f?)(?=.)/gm, "$1   "));
  await app.button("Follow the headings").click();
  await eventually(() => app.account(), ALL_AGREE);
  await app.open("register.txt", REGISTER);
  await app.button("Keep my mapping").click();
  await app.more();
  await app.control("Positions to shift by").fill("3");
  await app.button("Shift all columns left").click();
  await eventually(() => app.account(), ALL_AGREE);
});

test("deep in a large report, a row has its ancestors, and a footer from far below", async (app) => {
  const group = (name) => `G ${name}\n${"D 1234567 some text to fill the line\n".repeat(400_000)}F ${name} clerk\n`;
  const record = (name, code, fields, rest) => ({ name, match: { start: 1, text: code }, fields, ...rest });
  const children = [
    record("item", "D", [{ name: "text", start: 3, length: 40 }]),
    record("foot", "F", [{ name: "clerk", start: 3, length: 20 }], { role: "part" }),
  ];
  await app.loadMapping({
    records: [record("group", "G", [{ name: "group", start: 3, length: 9 }], { table: false, children })],
  });
  await app.open("deep.txt", group("north") + group("south"));
  await app.enter("Go to line", 500_000);
  await eventually(async () => (await app.rows())[0], ["south", "south clerk", "1234567 some text to fill the line"]);

  const row = (name) => `${name},${name} clerk,1234567 some text to fill the line\n`.repeat(400_000);
  assert.ok((await app.download()) === `group,clerk,text\n${row("north")}${row("south")}`);
});
