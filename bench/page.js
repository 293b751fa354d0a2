// The contender that is the page, in Chromium.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { launchChromium, servePage } from "../tests/browser/browsers.js";
import { timed } from "./measuring.js";
import { FOLDER } from "./settings.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Does some work with the page, in a fresh browser.
 * @template T
 * @param {(page: Page) => Promise<T>} work
 */
export async function withPage(work) {
  const [server, profile] = [await servePage(), join(FOLDER, "profile")];
  const browser = await launchChromium(profile);
  browser.setDefaultTimeout(300_000);
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    return await work(page);
  } finally {
    await browser.close();
    server.close();
    rmSync(profile, { recursive: true });
  }
}

/**
 * Does something, and gives the seconds from its event to the first frame in which the table starts with another
 * number, or another `part` of it differs. The page keeps this time itself, so that the driver's delays are no part of it.
 * @param {Page} page
 * @param {"input" | "keydown"} event
 * @param {() => Promise<unknown>} act
 */
export async function untilTableChanges(page, event, act, part = "tbody td.number") {
  const watch = await page.evaluateHandle(
    ([event, part]) => {
      const root = /** @type {ShadowRoot} */ (document.getElementById("fanfold")?.shadowRoot);
      const shown = () => root.querySelector(`.grid ${part}`)?.textContent;
      const before = shown();
      const watch = async () => {
        /** @type {Event} */
        const { timeStamp } = await new Promise((resolve) =>
          root.addEventListener(event, resolve, { capture: true, once: true }),
        );
        while (!shown() || shown() === before) await new Promise(requestAnimationFrame);
        return (performance.now() - timeStamp) / 1000;
      };
      return { seconds: watch() };
    },
    [event, part],
  );
  await act();
  return watch.evaluate(({ seconds }) => seconds);
}

/**
 * @param {Page} page
 * @param {string} mapping
 */
export async function loadMapping(page, mapping) {
  await page.getByLabel("Load mapping").setInputFiles(mapping);
  await page.locator(".kept", { hasText: "Your mapping" }).waitFor();
}

/**
 * @param {Page} page
 * @param {string} input
 */
export function openFile(page, input) {
  return page.getByLabel("Open file", { exact: true }).setInputFiles(input);
}

/**
 * A person takes at least this long to choose a file.
 * @param {Page} page
 */
export async function pauseToChoose(page) {
  await page.getByLabel("Open file", { exact: true }).waitFor({ state: "attached" });
  await page.waitForTimeout(2000);
}

/**
 * Waits until the preview has checked the whole file.
 * @param {Page} page
 */
export async function checked(page) {
  await page.locator(".line .number:not(:empty)").first().waitFor();
  await page.locator('.account[aria-busy="false"]').waitFor();
}

/**
 * From the click until the browser has the finished file in its downloads.
 * @param {Page} page
 * @returns {Promise<import("./measuring.js").Run>}
 */
export async function download(page) {
  let output = "";
  await page.getByRole("button", { name: "Download", exact: true }).focus();
  const seconds = await timed(async () => {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
    output = await saved.path();
  });
  const job = await page.evaluate(() => {
    const job = /** @type {PerformanceMeasure} */ (performance.getEntriesByName("fanfold job").at(-1));
    return { inner: job.duration / 1000, engineBytes: job.detail.engineBytes };
  });
  return { seconds, output, ...job };
}
