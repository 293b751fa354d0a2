// The page on a 5 GB file: how soon it answers, and whether it stays responsive.

import { rmSync, statSync } from "node:fs";
import { LEDGER_MAPPING, LEDGER_RECORD_BYTES, generated } from "./inputs.js";
import { median, megabytes, printTable, sha256, timed } from "./measuring.js";
import { checked, download, loadMapping, openFile, pauseToChoose, untilTableChanges, withPage } from "./page.js";
import { convert } from "./programs.js";

/** @typedef {import("./page.js").Page} Page */

const milliseconds = (/** @type {number} */ seconds) => `${(seconds * 1000).toFixed(0)} ms`;

/**
 * Does some work, and tells of the main thread's tasks that took over 50 ms meanwhile.
 * @param {Page} page
 * @param {() => Promise<unknown>} work
 */
async function longTasksIn(page, work) {
  const watch = await page.evaluateHandle(() => {
    /** @type {PerformanceEntry[]} */
    const tasks = [];
    const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
    observer.observe({ type: "longtask" });
    return { tasks, observer };
  });
  await work();
  const lengths = await watch.evaluate(({ tasks, observer }) => {
    tasks.push(...observer.takeRecords());
    observer.disconnect();
    return tasks.map((task) => task.duration / 1000);
  });
  return lengths.length > 0 ? `${lengths.length}, the longest ${milliseconds(Math.max(...lengths))}` : "none";
}

/**
 * Takes lines off the head and puts them back, and gives the median time until the table shows it.
 * @param {Page} page
 */
async function edit(page) {
  const times = [];
  for (const key of [...Array(4).fill("ArrowDown"), ...Array(4).fill("ArrowUp")]) {
    times.push(await untilTableChanges(page, "keydown", () => page.getByLabel("Add/remove lines").press(key)));
  }
  return median(times);
}

/** @param {Page} page */
async function scroll(page) {
  const viewer = page.getByLabel("File viewer", { exact: true });
  await viewer.hover();
  for (let turn = 0; turn < 100; turn++) await page.mouse.wheel(0, turn % 10 === 0 ? 500_000 : 400);
}

export async function largePage() {
  const input = generated("ledger", 5000);
  const expected = (await convert(input, LEDGER_MAPPING)).output;
  const digest = await sha256(expected);
  rmSync(expected);
  await withPage(async (page) => {
    await loadMapping(page, LEDGER_MAPPING);
    await pauseToChoose(page);
    const firstRows = await untilTableChanges(page, "input", () => openFile(page, input));
    // An edit made before the guess is done has to wait for it.
    await page.locator(".header .primary:enabled").waitFor();
    const edited = await edit(page);
    const lastLine = (statSync(input).size / LEDGER_RECORD_BYTES).toLocaleString("en");
    const toEnd = await timed(async () => {
      await page.getByLabel("File viewer", { exact: true }).press("Control+End");
      await page.locator(".line .number", { hasText: lastLine }).waitFor();
    });
    await page.keyboard.press("Control+Home");
    const whileScrolling = await longTasksIn(page, () => scroll(page));
    await checked(page);
    const preview = await page.workers()[0].evaluate("bindings().then((engine) => engine.memory.buffer.byteLength)");
    /** @type {import("./measuring.js").Run} */
    let saved = { seconds: NaN, output: "" };
    const whileConverting = await longTasksIn(page, async () => (saved = await download(page)));
    if ((await sha256(saved.output)) !== digest) throw new Error("the page and the command line wrote different files");
    printTable(
      ["`ledger`, 5 GB, in Chromium", ""],
      [
        ["from choosing the file to its first rows", milliseconds(firstRows)],
        ["from an edit to the table that shows it", milliseconds(edited)],
        ["from then to the last line in view", `${toEnd.toFixed(0)} s`],
        ["from the click to the saved file", `${saved.seconds.toFixed(0)} s`],
        ["main-thread tasks over 50 ms, while scrolling", whileScrolling],
        ["the same, while converting", whileConverting],
        ["the engine's memory, for the preview", `${megabytes(preview)} MB`],
        ["the engine's memory, for the download", `${megabytes(saved.engineBytes)} MB`],
      ],
    );
  });
}
