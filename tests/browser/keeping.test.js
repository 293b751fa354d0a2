// Named mappings, and links.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { eventually, pageTests } from "./driver.js";
import { STOCK, flat } from "./files.js";

const test = pageTests();
const OTHER = "FIRM,NET\nAlder,1.5\nFarrow,2.25\n";
const headings = (app) =>
  app.page.locator(".grid thead th").evaluateAll((cells) => cells.slice(1).map((cell) => cell.title));

async function name(app, text) {
  await app.button("Mapping").click();
  await app.enter("Mapping name", text);
  await app.page.keyboard.press("Escape");
}

test("a dropped file gets the named mapping that fits it, with the edits made since it was named", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.tab("Columns");
  await app.enter("Name of column 2", "Thing");
  await name(app, "Stock");
  await app.enter("Name of column 2", "Article");
  await app.open("other.csv", OTHER);
  await app.button("Use the fresh guess").click();
  await name(app, "Payments");

  await app.page.reload();
  await app.open("february.txt", STOCK.replace("Hex", "Eye"));
  assert.match(await app.notices(), /Your mapping “Stock” fits this file/);
  await eventually(() => headings(app), ["CODE", "Article", "COUNTED", "VALUE"]);

  await app.button("Mapping").click();
  const named = () => app.page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes(".saved.")));
  await app.button("Forget Payments").dblclick();
  assert.deepEqual(await named(), ["fanfold.saved.Stock"]);
  await app.button("Bring back Payments").click();
  assert.equal((await named()).length, 2);
});

test("work with no name can still be had after other files", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.tab("Columns");
  await app.enter("Name of column 2", "Article");
  await app.open("other.csv", OTHER);
  await app.choose("Format", "JSON");
  await app.page.reload();
  await app.open("stock.txt", STOCK);
  await app.button("Mapping").click();
  await app.button("CODE, Article, COUNTED, VALUE …").click();
  await eventually(() => headings(app), ["CODE", "Article", "COUNTED", "VALUE"]);
});

test("a link shows its texts first, holds no data, and brings the mapping to another browser", async (app, server) => {
  await app.open("stock.txt", STOCK);
  const mapping = flat([["<b>code</b>", 1, 4, { null_values: ["none"] }]]);
  Object.assign(mapping.records[0], { match: { start: 1, mask: "####" }, unmapped: "ignore" });
  await app.loadMapping(mapping);
  const kept = await app.mapping();
  await app.button("Mapping").click();
  await app.button("Copy link").click();
  assert.deepEqual(await app.page.locator(".texts li").allInnerTexts(), ["row", "####", "<b>code</b>", "none"]);
  await app.button("Copy it").click();
  const link = await app.control("Link").inputValue();
  assert.match(link, new RegExp(`^${server.url}#mapping=[\\w-]+$`));

  await app.page.evaluate(() => localStorage.clear());
  await app.page.goto("about:blank");
  await app.page.goto(link);
  await eventually(() => app.mapping(), kept);
  assert.equal(app.page.url(), server.url);

  const bomb = deflateSync(Buffer.alloc(50_000_000, " ")).toString("base64url");
  for (const damaged of [link.slice(0, -20), `${server.url}#mapping=${bomb}`, `${server.url}#mapping=%`]) {
    await app.page.goto(damaged);
    await eventually(() => app.notices(), /cut short, damaged or too large/);
    await app.button("Dismiss").click();
  }
  assert.deepEqual(await app.mapping(), kept);
});

test("mappings that version 1 kept, and its link, open whole and give their tables", async (app, server) => {
  const released = (name) => readFileSync(`tests/released/${name}`, "utf8");
  const stock = JSON.stringify({ ...JSON.parse(released("stock.json")), name: "Stock" });
  await app.page.evaluate((kept) => Object.assign(localStorage, kept), {
    "fanfold.mapping": released("register.json"),
    "fanfold.saved.Stock": stock,
  });
  await app.page.reload();
  for (const sample of ["register", "stock"]) {
    await app.open(`web/samples/${sample}.txt`);
    assert.match(await app.notices(), /fits this file/);
    assert.equal(await app.download(), released(`${sample}.csv`));
  }

  await app.page.evaluate(() => localStorage.clear());
  await app.page.goto("about:blank");
  await app.page.goto(server.url + released("link.txt").trim());
  await eventually(() => app.mapping(), JSON.parse(released("register.json")));
});
