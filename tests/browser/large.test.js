// Files too large for memory.

import assert from "node:assert/strict";
import { eventually, pageTests } from "./driver.js";
import { flat } from "./files.js";

const test = pageTests();
const LINES = 1_500_000;
const numbered = (line) => Array.from({ length: LINES }, (_, n) => line(n + 1)).join("");
const word = (n) => (n === 1_234_567 ? "needle" : ["hay", "straw", "dry grass"][n % 3]);
const LARGE = numbered((n) => `${String(n).padStart(9)}  ${word(n)}, in a stack of many lines\n`);

test("the viewer reaches any line of a large file, by scroll bar, number and text", async (app) => {
  await app.open("large.txt", LARGE);
  const numbers = () => app.page.locator(".line .number:not(:empty)").allInnerTexts();
  await app.control("File viewer").evaluate((viewer) => viewer.scrollTo(0, viewer.scrollHeight));
  await eventually(async () => (await numbers()).at(-1), "1,500,000");
  const top = (await numbers())[0];
  await app.page.mouse.move(...(await app.point(5, 3)));
  await app.page.mouse.wheel(0, -51);
  await eventually(async () => (await numbers())[3], top);

  await app.enter("Go to line", "700,001");
  await eventually(async () => (await app.rows())[0][0], "700001");
  await app.enter("Find", "NEEDLE");
  await eventually(() => app.control("Cursor").innerText(), /^line 1,234,567 · position 12/);
  await app.enter("Find", "  42  ");
  await eventually(() => app.control("Cursor").innerText(), /^line 42 /);
  await app.enter("Find", "nowhere");
  await eventually(() => app.notices(), /not in the file/);
});

test("a browser with no BYOB reader, as Safari before 26.4, reads a large file in slices", async (app) => {
  await app.tamperWithWorkers("Blob.prototype.stream = () => new ReadableStream();");
  await app.open("large.txt", LARGE);
  await app.tab("Columns");
  await app.enter("Widths", "9,40");
  await app.settled();
  const [, ...rows] = (await app.download()).split(/(?<=\n)/);
  assert.ok(rows.join("") === numbered((n) => `${n},"${word(n)}, in a stack of many lines"\n`));
  await eventually(() => app.temporaryFolders(), [], 40_000);
});

test("a large download is whole, and its temporary file is deleted", async (app) => {
  await app.open("large.txt", LARGE);
  await app.tab("Columns");
  await app.enter("Widths", "9,40");
  await app.settled();
  const [header, ...rest] = (await app.download()).split(/(?<=\n)/);
  assert.equal(header.split(",").length, 2);
  assert.ok(rest.join("") === numbered((n) => `${n},"${word(n)}, in a stack of many lines"\n`));
  await eventually(() => app.temporaryFolders(), [], 40_000);
});

test("the quick guess from a file's start is replaced by the guess, which keeps the edits made meanwhile", async (app) => {
  const line = (_, n) => `${n < 5000 ? 10_000 + n : "00" + (100 + (n % 900))},a note of some length\n`;
  await app.tamperWithWorkers(`addEventListener("message", (event) => {
    if (!event.data.request?.Guess) return;
    event.stopImmediatePropagation();
    self.guess = () => onmessage(event);
  });`);
  const path = app.write("codes.csv", "code,note\n" + Array.from({ length: 20_000 }, line).join(""));
  await app.control("Open file").setInputFiles(path);
  await eventually(async () => (await app.rows())[0][0], "10000");
  await app.choose("Format", "TSV");
  await app.page
    .workers()
    .at(-1)
    .evaluate(() => void self.guess());
  await app.settled();
  assert.equal((await app.download()).split("\n")[5001], "00600\ta note of some length");
});

test("workers that share a file give one reader's account, and its error", async (app) => {
  await app.page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  await app.page.reload();
  const fields = [
    ["n", 1, 9, { type: "integer" }],
    ["text", 10, 40],
  ];
  await app.open("large.txt", "A title\n" + LARGE);
  await app.loadMapping({ ...flat(fields, { add_lines: -1 }), steps: [{ filter: "n % 500000 = 0" }] });
  await app.settled();
  let workers = 0;
  app.page.on("worker", () => workers++);
  assert.deepEqual((await app.download()).match(/^\w+/gm), ["n", "500000", "1000000", "1500000"]);
  const account = /1,500,001 lines = 1,500,000 read \+ 1 removed \+ 0 rejected; filter gives 3 rows/;
  assert.match(await app.page.locator(".toast").innerText(), account);
  assert.equal(workers, 3);
  await app.choose("Format", "Excel");
  assert.deepEqual([Object.keys(await app.saved("Download")), workers], [["large.xlsx"], 4]);

  await app.loadMapping({ ...flat(fields, { add_lines: -1 }), steps: [{ filter: "1 / (n - 1234567) > 0" }] });
  await eventually(async () => (await app.mapping()).steps[0].filter, /1234567/);
  await app.button("Download").click();
  await eventually(() => app.page.getByRole("dialog").innerText(), /Line 1234568.*divides by zero/);
});
