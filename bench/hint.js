// How soon the page follows what a person says of a line, on a report of 2 MB.

import { generated } from "./inputs.js";
import { median, printTable } from "./measuring.js";
import { checked, openFile, untilTableChanges, withPage } from "./page.js";
import { OPTIONS } from "./settings.js";

/** The first remark, which has a column of its own until it is said not to be needed. */
const LINE = "12";

/** @param {import("./page.js").Page} page */
async function ignoreRemarks(page) {
  await openFile(page, generated("register", 1250));
  await checked(page);
  await page.getByLabel("Go to line").fill(LINE);
  await page.keyboard.press("Enter");
  await checked(page);
  const viewer = page.getByLabel("File viewer", { exact: true });
  return untilTableChanges(page, "keydown", () => viewer.press("i"), "thead");
}

export async function hint() {
  const times = [];
  for (let round = 0; round < OPTIONS.rounds; round++) times.push(await withPage(ignoreRemarks));
  printTable(
    ["`register`, 2 MB, in Chromium", "seconds"],
    [["from a hint to the table that follows it", median(times)]],
  );
}
