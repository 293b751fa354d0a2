// What goes wrong in real use, and what a stranger may send. No partial file is saved, and nothing is left behind.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { deflateSync, gzipSync } from "node:zlib";
import { PAGE_FILE } from "./browsers.js";
import { Driver, eventually, pageTests } from "./driver.js";
import { STOCK, STOCK_CSV, flat } from "./files.js";

const test = pageTests();
const LINES = 500_000;
const LARGE = Array.from({ length: LINES }, (_, n) => `${String(n).padStart(9)}  hay, in a stack of many lines\n`).join(
  "",
);
const NUMBERED = flat([
  ["n", 1, 9, { type: "integer" }],
  ["text", 10, 40],
]);

const SLOW_DISK = `{ const write = FileSystemSyncAccessHandle.prototype.write;
  FileSystemSyncAccessHandle.prototype.write = function (...all) { for (const end = Date.now() + 200; Date.now() < end; ); return write.apply(this, all); }; }`;

test("cancel saves nothing and leaves nothing, and a reload in mid-job is cleared up after", async (app) => {
  await app.tamperWithWorkers(SLOW_DISK);
  let downloads = 0;
  app.page.on("download", () => downloads++);
  await app.open("large.txt", LARGE);
  for (const interrupt of [() => app.button("Cancel").click(), () => app.page.reload()]) {
    await app.button("Download").click();
    await eventually(() => app.page.locator("progress").evaluate((bar) => bar.value > 0), true);
    assert.equal((await app.temporaryFolders()).length, 1);
    await interrupt();
    await eventually(() => app.temporaryFolders(), []);
  }
  assert.equal(downloads, 0);
});

async function failsWith(app, message) {
  let downloads = 0;
  app.page.on("download", () => downloads++);
  const mapping = await app.mapping();
  await app.button("Download").click();
  await eventually(() => app.page.locator(".toast").innerText(), message);
  await eventually(() => app.temporaryFolders(), []);
  assert.deepEqual([downloads, await app.mapping()], [0, mapping]);
}

test("a full disk is named, and nothing is saved", async (app, server) => {
  const session = await app.page.context().newCDPSession(app.page);
  const origin = new URL(server.url).origin;
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 5_000_000 });
  await app.open("large.txt", LARGE);
  await failsWith(app, /Nothing was saved[^]*no room/);
  await session.send("Storage.overrideQuotaForOrigin", { origin });
});

test("a file that changed on disk is named, and nothing is saved", async (app) => {
  const path = app.write("changing.txt", LARGE);
  await app.open(path);
  appendFileSync(path, "        0  more\n");
  await failsWith(app, /Nothing was saved[^]*changed/);
});

test(
  "a crashed worker is named, and the preview can start again",
  async (app) => {
    await app.tamperWithWorkers(
      `addEventListener("message", ({ data }) => { if (data.type === "job") throw new Error("crash"); });`,
    );
    await app.open("large.txt", LARGE);
    await failsWith(app, /Nothing was saved[^]*stopped unexpectedly/);

    await app.page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("crash"))));
    await eventually(() => app.notices(), /stopped unexpectedly.*mapping is kept/);
    await app.button("Try again").click();
    await eventually(() => app.account(), /500,000 read/);
  },
  { expectsErrors: true },
);

test("a cancel in the middle of a sort leaves none of its spill", async (app) => {
  await app.tamperWithWorkers(SLOW_DISK);
  await app.open("large.txt", LARGE);
  const widen = { compute: { name: "wide", value: Array(12).fill("text").join(" || ") } };
  await app.loadMapping({ ...NUMBERED, steps: [widen, { sort: ["n desc"] }] });
  await app.settled();
  const spilled = async () => {
    const [folder] = await Array.fromAsync((await navigator.storage.getDirectory()).values());
    const size = async (name) => (await (await folder.getFileHandle(name)).getFile()).size;
    return [(await size("scratch")) > 0, (await size("table")) < 100];
  };
  await app.button("Download").click();
  await eventually(() => app.page.evaluate(spilled), [true, true]);
  await app.button("Cancel").click();
  await eventually(() => app.temporaryFolders(), []);
  assert.equal(await app.page.locator(".toast").count(), 0);
});

test("two tabs download at once, and each keeps the mapping that it names", async (app, server) => {
  await app.tamperWithWorkers(`{ const go = new BroadcastChannel("go");
    const { getFile } = FileSystemFileHandle.prototype, going = new Promise((resolve) => (go.onmessage = resolve));
    FileSystemFileHandle.prototype.getFile = function () { return going.then(() => getFile.call(this)); }; }`);
  const path = app.write("large.txt", LARGE);
  await app.open(path);
  await app.loadMapping(NUMBERED);
  await app.settled();
  const held = app.download();
  await eventually(async () => (await app.temporaryFolders()).length, 1);

  // A new tab sweeps up what others have left, and must spare what they still need.
  const other = new Driver(await app.page.context().newPage(), app.folder);
  await other.page.goto(server.url);
  await other.open(path);
  await other.loadMapping({ records: [{ ...flat([["first", 1, 9]]).records[0], unmapped: "ignore" }] });
  await other.settled();
  const csv = (names, rest) => names + Array.from({ length: LINES }, (_, n) => `\n${n}${rest}`).join("") + "\n";
  assert.ok((await other.download()) === csv("first", ""));
  await other.page.evaluate(() => new BroadcastChannel("go").postMessage(null));
  assert.ok((await held) === csv("n,text", ',"hay, in a stack of many lines"'));

  for (const [tab, name] of [
    [other, "Narrow"],
    [app, "Wide"],
  ]) {
    await tab.button("Mapping").click();
    await tab.enter("Mapping name", name);
  }
  const firstField = (name) => JSON.parse(localStorage[`fanfold.saved.${name}`]).records[0].fields[0].name;
  await eventually(
    () => Promise.all(["Narrow", "Wide"].map((name) => app.page.evaluate(firstField, name))),
    ["first", "n"],
  );
  assert.deepEqual(await app.page.locator(".saved .link").allInnerTexts(), ["Narrow", "Wide"]);
  await other.page.close();
  await app.page.reload();
  await eventually(() => app.temporaryFolders(), []);
});

const linkTo = (server, json) => `${server.url}#mapping=${deflateSync(json).toString("base64url")}`;

test("markup stays text, wherever it comes from and wherever it is shown", async (app, server) => {
  const markup = (where) => `<u onclick=${where}>`;
  const fields = [
    { name: markup("field"), start: 2, length: 20 },
    { name: markup("sum"), start: 22, length: 20, type: "integer" },
  ];
  const heading = { name: "heading", table: false, match: { start: 1, text: markup("match") }, fields: [] };
  const mapping = {
    version: 1,
    name: markup("name"),
    notes: markup("notes"),
    records: [{ ...heading, children: [{ name: "row", fields }] }],
    steps: [{ compute: { name: markup("step"), value: `'${markup("formula")}'` } }],
  };
  await app.page.goto(linkTo(server, JSON.stringify(mapping)));
  await eventually(() => app.notices(), /link is loaded/);
  const seen = new Set();
  const look = async () => {
    await app.settled();
    assert.equal(await app.page.locator("u, [onclick]").count(), 0);
    for (const [, where] of (await app.page.locator(".app").innerText()).matchAll(/<u onclick=(\w+)>/g))
      seen.add(where);
  };
  const row = (last) => ` ${markup("data").padEnd(20)}${last}\n`;
  await app.open(`${markup("file")}.txt`, `${markup("match")}\n${row(1).repeat(40)}${row(markup("reject"))}`);
  if (await app.button("Keep my mapping").count()) await app.button("Keep my mapping").click();
  await app.settled();
  await app.clickText(1, 3);
  for (const tab of ["Table", "Record", "Columns", "Problems", "Steps", "Output"]) await app.tab(tab).then(look);
  await app.button("Download").click().then(look);
  await app.page.keyboard.press("Escape");
  for (const choice of ["Copy link"]) {
    if (!(await app.button(choice).isVisible())) await app.button("Mapping").click();
    await app.button(choice).click().then(look);
  }
  await app.button("Close").click();

  await app.button("Mapping").click();
  const [[name, printed]] = Object.entries(await app.saved("Save to print"));
  assert.ok(name.endsWith(".txt") && printed.includes(markup("field")));
  await app.button("Help").click();
  const copy = (await app.saved("Save an offline copy"))["fanfold.html"];
  assert.ok(!copy.includes("<u onclick") && copy.length <= readFileSync(PAGE_FILE).length + 1000);

  await app
    .drop(`${markup("layout")}.sas`, `/* ${markup("comment")} */\nDATA a;\nINPUT A $ 1-4 B ${markup("token")};\nRUN;\n`)
    .then(look);
  const misnamed = { version: 1, records: [{ name: markup("kind"), fields }] };
  await app.page.goto(linkTo(server, JSON.stringify(misnamed)));
  await eventually(() => app.notices(), /record "<u onclick=kind>": the name must do as a file's name/);
  const places = "data field file formula layout match name notes reject step sum".split(" ");
  assert.deepEqual(
    places.filter((where) => !seen.has(where)),
    [],
  );
});

test("a gigabyte with no line end, and a mapping nested 10,000 deep, are refused by name", async (app, server) => {
  await app.page.locator(".app").evaluate((root) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(Array(1000).fill(new Blob(["x".repeat(1e6)])), "endless.txt"));
    root.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await eventually(() => app.notices(), /no line ends.*wrapped at 80/);
  await app.enter("Max line length", "");
  await eventually(() => app.notices(), /4,?000,?000 bytes|4 MB/);
  await app.button("Download").click();
  await eventually(() => app.page.locator(".toast").innerText(), /Nothing was saved[^]*(4,?000,?000 bytes|4 MB)/);

  const deep = `{"version":1,"records":${'[{"name":"a","children":'.repeat(10_000)}[]${"}]".repeat(10_000)}}`;
  await app.control("Load mapping").setInputFiles(app.write("deep.json", deep));
  await eventually(() => app.notices(), /deep.json was not loaded.*(deep|nest|recursion)/);
  await app.page.goto(linkTo(server, deep));
  await eventually(() => app.notices(), /link was not loaded.*(deep|nest|recursion)/);
});

test("a gzip file may have several members, and one that is cut off is named", async (app) => {
  const packed = Buffer.concat([STOCK.slice(0, 90), STOCK.slice(90)].map((member) => gzipSync(member)));
  await app.open("stock.txt.gz", packed);
  assert.deepEqual(await app.saved("Download"), { "stock.csv": Buffer.from(STOCK_CSV) });
  await app.control("Open file").setInputFiles(app.write("cut.txt.gz", packed.subarray(0, -12)));
  await eventually(() => app.notices(), /gzip file is cut off/);
});
