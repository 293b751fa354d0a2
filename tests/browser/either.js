// Uses the page in Chromium or in Firefox, by selectors that reach into its shadow root.

import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { launchEither } from "./browsers.js";
import { eventually } from "./driver.js";

export const text = (page, selector) => page.$eval(`>>> ${selector}`, (element) => element.innerText);
export const download = (page) => page.click(">>> .header .primary");

const labelled = (label) => `>>> [aria-label="${label}"]`;

/** Clicks the button with this text, once it is there. */
export async function press(page, label) {
  const find = (buttons, label) => buttons.findIndex((button) => button.innerText === label && !button.disabled);
  await eventually(async () => (await page.$$eval(">>> button", find, label)) >= 0, true);
  await (await page.$$(">>> button"))[await page.$$eval(">>> button", find, label)].click();
}

export async function enter(page, label, value) {
  await page.$eval(labelled(label), (input) => (input.focus(), input.select()));
  await page.keyboard.type(`${value}\n`);
}

export function choose(page, label, option) {
  const select = (list, option) => {
    list.selectedIndex = [...list.options].findIndex((each) => each.text === option);
    return list.selectedIndex >= 0 && list.dispatchEvent(new Event("change", { bubbles: true }));
  };
  return eventually(() => page.$eval(labelled(label), select, option), true);
}

/** A browser for the tests of one suite. */
export function using(name) {
  let folder, browser;
  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "fanfold-"));
    mkdirSync(join(folder, "saved"));
    browser = await launchEither(name, join(folder, "saved"));
  });
  after(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const path = (...names) => join(folder, ...names);
  return {
    path,
    saved: (name, encoding = "utf-8") =>
      existsSync(path("saved", name)) && new TextDecoder(encoding).decode(readFileSync(path("saved", name))),
    /** `prepare` runs in the page before its own script. */
    async visit(url, prepare) {
      const page = await browser.newPage();
      if (prepare) await page.evaluateOnNewDocument(prepare);
      await page.goto(url);
      await eventually(async () => (await page.$(">>> .app")) !== null, true);
      return page;
    },
    /** Opens the files, which are given by name, and waits for this account of their lines. */
    async open(page, files, account = /\b0 rejected/) {
      for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);
      await (await page.$(labelled("Open file"))).uploadFile(...Object.keys(files).map((name) => path(name)));
      await eventually(() => text(page, '.account[aria-busy="false"]'), account);
      return page;
    },
  };
}
