// From a dropped file to a download.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { PAGE_FILE } from "./browsers.js";
import { eventually, pageTests } from "./driver.js";
import { STOCK, STOCK_CSV } from "./files.js";

const test = pageTests();

for (const [place, url] of [["a server"], ["file://", pathToFileURL(PAGE_FILE).href]]) {
  test(
    `from ${place}, a dropped file shows a table and downloads as CSV`,
    async (app) => {
      await app.drop("stock.txt", STOCK);
      await eventually(async () => (await app.rows())[0], ["0071", "Hex bolt", "2026-01-31", "1200.50"]);
      assert.equal(await app.account(), "5 lines = 3 read + 1 removed + 1 header + 0 rejected");
      assert.deepEqual(await app.saved("Download"), { "stock.csv": Buffer.from(STOCK_CSV) });
    },
    { url },
  );
}

test("each format downloads the right bytes", async (app) => {
  await app.open("pair.txt", "ID  NAME\n 1  =A1\n22  É, b\n");
  const expected = {
    TSV: ["pair.tsv", "ID\tNAME\n1\t'=A1\n22\tÉ, b\n"],
    JSON: ["pair.json", '[\n{"ID":1,"NAME":"=A1"},\n{"ID":22,"NAME":"É, b"}\n]\n'],
    "JSON Lines": ["pair.jsonl", '{"ID":1,"NAME":"=A1"}\n{"ID":22,"NAME":"É, b"}\n'],
    "Plain text": ["pair.converted.txt", " 1  =A1\n22  É, b\n"],
  };
  for (const [format, [name, text]] of Object.entries(expected)) {
    await app.choose("Format", format);
    assert.deepEqual(await app.saved("Download"), { [name]: Buffer.from(text) });
  }
});

test("pasted text and the samples open", async (app) => {
  await app.page.locator(".app").evaluate((root, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    root.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, STOCK);
  await app.settled();
  assert.equal(await app.download(), STOCK_CSV);

  for (const [sample, account] of [
    ["A fixed-width stock list", /240 read .* 0 rejected/],
    ["A printed invoice register", /0 rejected\s+(\d+) of \1 printed totals agree/],
  ]) {
    await app.page.reload();
    await app.button(sample).click();
    await eventually(() => app.account(), account);
  }
});

test("nothing is left on the window", async (app, server) => {
  await app.drop("stock.txt", STOCK);
  const names = () => Object.keys(window).filter((name) => !name.startsWith("__p"));
  const blank = await app.page.context().newPage();
  await blank.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await blank.goto(server.url);
  assert.deepEqual(await app.page.evaluate(names), await blank.evaluate(names));
  await blank.close();
});

test("no data is stored", async (app) => {
  await app.open("names.txt", "NAME    COUNT\nsecret      1\nother      22\n");
  assert.match(await app.download(), /secret/);
  assert.doesNotMatch(await app.page.evaluate(() => JSON.stringify([localStorage, sessionStorage])), /secret/);
});
