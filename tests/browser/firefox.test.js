// Large files in Firefox, whose storage and whose view of a changed file are its own.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { PAGE_FILE, servePage } from "./browsers.js";
import { eventually } from "./driver.js";
import { download, text, using } from "./either.js";

const firefox = using("Firefox");
const { saved } = firefox;
const server = await servePage();
after(server.close);

const open = async (url, name, content) => firefox.open(await firefox.visit(url), { [name]: content });

const LARGE = "COUNT  ITEM\n" + "   12  Hex bolt, zinc plated\n    7  Washer\n".repeat(500_000);

test("Firefox converts a file too large for memory alone", async () => {
  const page = await open(server.url, "large.txt", LARGE);
  await download(page);
  const expected = "COUNT,ITEM\n" + '12,"Hex bolt, zinc plated"\n7,Washer\n'.repeat(500_000);
  await eventually(() => saved("large.csv") === expected, true, 60_000);
  await page.close();
});

for (const [change, act] of [
  ["shrunk", (path) => writeFileSync(path, LARGE.slice(0, 5_000_000))],
  ["grown", (path) => appendFileSync(path, "    1  Nut\n")],
]) {
  test(`Firefox saves nothing from a file that has ${change} since it was opened`, async () => {
    const page = await open(server.url, `${change}.txt`, LARGE);
    act(firefox.path(`${change}.txt`));
    await download(page);
    await eventually(() => text(page, ".toast"), /Nothing was saved[^]*changed/);
    assert.equal(saved(`${change}.csv`), false);
    await page.close();
  });
}

test("Firefox reads a PDF, in a page that is opened from disk", async () => {
  const page = await open(`file://${PAGE_FILE}`, "january.pdf", readFileSync("tests/documents/january.pdf"));
  await download(page);
  await eventually(() => saved("january.csv"), readFileSync("tests/documents/january.csv", "utf8"));
  await page.close();
});
