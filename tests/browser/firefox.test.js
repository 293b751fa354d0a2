import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { PAGE_FILE, findBrowser, servePage } from "./browsers.js";
import { eventually } from "./driver.js";
import { STOCK, STOCK_CSV } from "./files.js";

let folder, server, browser;

before(async () => {
  folder = mkdtempSync(join(tmpdir(), "fanfold-"));
  mkdirSync(join(folder, "saved"));
  server = await servePage();
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    defaultViewport: { width: 1440, height: 860 },
    extraPrefsFirefox: {
      "browser.download.folderList": 2,
      "browser.download.dir": join(folder, "saved"),
      "browser.download.alwaysOpenPanel": false,
      "services.settings.server": "data:,",
    },
  });
});

after(async () => {
  await browser?.close();
  server?.close();
  rmSync(folder, { recursive: true, force: true });
});

async function open(url, name, content) {
  const page = await browser.newPage();
  await page.goto(url);
  writeFileSync(join(folder, name), content);
  await eventually(() => text(page, "h1"), "Fanfold");
  await (await page.$('>>> [aria-label="Open file"]')).uploadFile(join(folder, name));
  await eventually(() => text(page, '.account[aria-busy="false"]'), /0 rejected/);
  return page;
}

const download = (page) => page.click(">>> header .primary");
const text = (page, selector) => page.$eval(`>>> ${selector}`, (element) => element.innerText);

function saved(name) {
  const path = join(folder, "saved", name);
  return existsSync(path) && readFileSync(path, "utf8");
}

for (const place of ["server", "file"]) {
  test(`Firefox, from a ${place}: open, see the table, download`, async () => {
    const page = await open(place === "file" ? pathToFileURL(PAGE_FILE).href : server.url, `${place}.txt`, STOCK);
    await eventually(() => text(page, ".grid tbody"), /0071\s+Hex bolt\s+2026-01-31\s+1200\.50/);
    await download(page);
    await eventually(() => saved(`${place}.csv`), STOCK_CSV);
    assert.deepEqual(
      server.requests.filter((path) => path !== "/"),
      [],
    );
    await page.close();
  });
}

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
    act(join(folder, `${change}.txt`));
    await download(page);
    await eventually(() => text(page, ".toast"), /Nothing was saved[^]*changed/);
    assert.equal(saved(`${change}.csv`), false);
    await page.close();
  });
}
