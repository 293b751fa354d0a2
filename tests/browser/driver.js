// Uses the page in Chromium as a person would: by labels, pointer and keys.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { launchChromium, servePage } from "./browsers.js";

/** Waits until `read` gives `expected`, or a text that matches it. */
export async function eventually(read, expected, timeout = 20_000) {
  for (const deadline = Date.now() + timeout; ; await sleep(25)) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Runs in each page before its own script, and keeps the workers that have a request or a call to answer. */
function watchWorkers() {
  window.Worker = class extends Worker {
    static busy = new Set();
    /** Only a preview that has not failed answers requests. */
    #requests;

    constructor(...options) {
      super(...options);
      this.addEventListener("message", ({ data }) => {
        if (data.report?.failed) this.#requests = undefined;
        if (data.report?.failed || "returned" in data || data.served >= this.#requests) Worker.busy.delete(this);
      });
    }

    postMessage(order) {
      const isRequest = order.type === "request" && this.#requests !== undefined;
      if (order.type === "preview") this.#requests = 0;
      if (isRequest) this.#requests++;
      if (isRequest || order.type === "call") Worker.busy.add(this);
      super.postMessage(order);
    }

    terminate() {
      Worker.busy.delete(this);
      super.terminate();
    }
  };
}

/** Whether no request waits, now or after the scrolling and resizing that the next frames report. */
async function isIdle() {
  for (let frames = 0; frames < 2 && Worker.busy.size === 0; frames++) await new Promise(requestAnimationFrame);
  return Worker.busy.size === 0;
}

export class Driver {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  control(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  async enter(label, text) {
    await this.control(label).fill(String(text));
    await this.control(label).press("Enter");
  }

  choose(label, option) {
    return this.control(label).selectOption({ label: option });
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  /** Opens the sheet of further input settings. */
  async more() {
    if ((await this.button("More").getAttribute("aria-expanded")) === "false") await this.button("More").click();
  }

  /** Unfolds the part of the side panel that has this title. */
  async unfold(title) {
    const folded = this.page.locator("details:not([open]) > summary").filter({ hasText: title });
    if (await folded.count()) await folded.click();
  }

  write(name, content) {
    writeFileSync(join(this.folder, name), content);
    return join(this.folder, name);
  }

  async open(name, content) {
    await this.control("Open file").setInputFiles(content === undefined ? name : this.write(name, content));
    await this.settled();
  }

  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
      },
      [name, [...Buffer.from(content)]],
    );
    await this.page.locator(".app").dispatchEvent("drop", { dataTransfer });
    await this.settled();
  }

  async loadMapping(mapping) {
    await this.control("Load mapping").setInputFiles(
      this.write("mapping.json", JSON.stringify({ version: 1, ...mapping })),
    );
    await eventually(
      async () => (await this.mapping())?.records?.[0]?.fields?.[0]?.name,
      mapping.records[0]?.fields?.[0]?.name,
    );
  }

  /** The mapping as the page keeps it. */
  mapping() {
    return this.page.evaluate(() => JSON.parse(localStorage.getItem("fanfold.mapping") || "null"));
  }

  async layout() {
    return (await this.mapping()).records[0].fields.map((field) => [field.start, field.length]);
  }

  /** Waits until the page has nothing more to ask of its workers. */
  idle() {
    return eventually(() => this.page.evaluate(isIdle), true);
  }

  /** Waits until the whole file has been checked with the current mapping, and all that was asked for is on show. */
  async settled(timeout = 30_000) {
    const checked = this.page.locator('[aria-label="Account of lines"][aria-busy="false"]');
    const isChecked = async () => (await checked.count()) > 0;
    const isSettled = async () => (await isChecked()) && (await this.page.evaluate(isIdle)) && isChecked();
    await eventually(isSettled, true, timeout);
  }

  account() {
    return this.control("Account of lines").innerText();
  }

  notices() {
    return this.page.locator(".notices").innerText();
  }

  rows() {
    return this.page
      .locator(".grid tbody tr")
      .evaluateAll((rows) =>
        rows.map((row) => [...row.querySelectorAll("td:not(.gap)")].map((cell) => cell.textContent)),
      );
  }

  /** The screen point of a 0-based position, on the ruler or on the nth line in view. */
  async point(position, nth) {
    const ticks = await this.page.locator(".ticks").boundingBox();
    const [pitch, line] = await this.page
      .locator(".viewer")
      .evaluate((viewer) => ["--pitch", "--line"].map((name) => parseFloat(viewer.style.getPropertyValue(name))));
    return [
      ticks.x + position * pitch,
      ticks.y + (nth === undefined ? 0.5 * ticks.height : ticks.height + (nth + 0.5) * line),
    ];
  }

  async clickRuler(boundary) {
    await this.page.mouse.click(...(await this.point(boundary)));
    await this.settled();
  }

  /** The choices for the last line that was clicked may be in the way. */
  async clickText(nth, position) {
    if (await this.button("Close the choices").isVisible()) await this.button("Close the choices").click();
    await this.page.mouse.click(...(await this.point(position + 0.5, nth)));
  }

  async drag(from, to, nth) {
    await this.page.mouse.move(...(await this.point(from, nth)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.point(to, nth)), { steps: 6 });
    await this.page.mouse.up();
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  temporaryFolders() {
    return this.page.evaluate(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys()));
  }

  /** Starts the page again, with `code` in front of each worker's script. */
  async tamperWithWorkers(code) {
    await this.page.addInitScript((code) => {
      const NativeBlob = Blob;
      window.Blob = function (parts, options) {
        return new NativeBlob(options?.type === "text/javascript" ? [code, ...parts] : parts, options);
      };
    }, code);
    await this.page.reload();
  }

  /** The serious and critical violations that axe-core finds. */
  async violations() {
    if (await this.page.evaluate(() => !window.axe)) await this.page.evaluate(axe.source);
    const found = await this.page.evaluate(async () => (await window.axe.run({ preload: false })).violations);
    const grave = found.filter(({ impact }) => ["serious", "critical"].includes(impact));
    return grave.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.target.flat().at(-1)} ${node.any[0]?.message ?? ""}`),
    );
  }

  /** The files that a click saves, by name. */
  async saved(button, count = 1) {
    const downloads = [];
    const collect = (download) => downloads.push(download);
    this.page.on("download", collect);
    await this.button(button).click();
    await eventually(() => downloads.length, count, 60_000);
    this.page.off("download", collect);
    const read = async (download) => [download.suggestedFilename(), readFileSync(await download.path())];
    return Object.fromEntries(await Promise.all(downloads.map(read)));
  }

  async download() {
    return Object.values(await this.saved("Download"))[0].toString();
  }
}

/** Gives a `test` whose body gets a fresh page. Any error in the page, and any request after its load, fails it. */
export function pageTests(startServer = servePage) {
  let folder, server, context;
  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "fanfold-"));
    server = await startServer();
    context = await launchChromium(join(folder, "profile"));
    context.setDefaultTimeout(20_000);
    await context.addInitScript(watchWorkers);
  });
  after(async () => {
    await context?.close();
    server?.close();
    rmSync(folder, { recursive: true, force: true });
  });
  return (name, body, { url, expectsErrors = false } = {}) =>
    test(name, async () => {
      const page = await context.newPage();
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on(
        "request",
        (request) =>
          request.isNavigationRequest() || /^(blob|data):|\.js$/.test(request.url()) || faults.push(request.url()),
      );
      try {
        server.requests.length = 0;
        await page.goto(url ?? server.url);
        if (startServer === servePage) await page.locator(".app").waitFor();
        await body(new Driver(page, folder), server);
        assert.deepEqual(expectsErrors ? [] : faults, []);
        assert.deepEqual(
          server.requests.filter((path) => path !== "/" && startServer === servePage),
          [],
        );
      } finally {
        await page.evaluate(() => localStorage.clear());
        await page.close();
      }
    });
}
