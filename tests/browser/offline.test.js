// Nothing leaves the device, and nothing needs the network: in both browsers.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { servePage } from "./browsers.js";
import { eventually } from "./driver.js";
import { choose, download, press, text, using } from "./either.js";
import { STOCK, STOCK_CSV } from "./files.js";

/** Gives the page and its workers `tryToSend`, which a worker runs when it is asked on a channel. */
function prepareToSend() {
  async function tryToSend(url) {
    const outcome = (start) =>
      new Promise(start).then(
        () => "sent",
        () => "blocked",
      );
    const opening = (source) => (resolve, reject) =>
      Object.assign(source(), { onopen: resolve, onload: resolve, onerror: reject });
    const ways = {
      fetch: (resolve) => resolve(fetch(`${url}fetch`)),
      socket: opening(() => new WebSocket(`${url.replace("http", "ws")}socket`)),
      script: (resolve) => resolve(import(`${url}script.js`)),
      ...(self.document && { image: opening(() => Object.assign(new Image(), { src: `${url}image` })) }),
    };
    return Object.fromEntries(
      await Promise.all(Object.entries(ways).map(async ([way, start]) => [way, await outcome(start)])),
    );
  }
  self.tryToSend = tryToSend;
  const inWorker = `{ const channel = new BroadcastChannel("test"); channel.onmessage = async ({ data }) => channel.postMessage(await (${tryToSend})(data)); }`;
  const NativeBlob = Blob;
  self.Blob = function (parts, options) {
    return new NativeBlob(options?.type === "text/javascript" ? [inWorker, ...parts] : parts, options);
  };
}

for (const name of ["Chromium", "Firefox"]) {
  describe(name, () => {
    const browser = using(name);

    test("the offline copy holds no data, and converts a file after the server has stopped", async (context) => {
      const server = await servePage();
      context.after(server.close);
      const page = await browser.open(await browser.visit(server.url), {
        "secret.txt": STOCK.replace("ITEM  ", "SECRET"),
      });
      await press(page, "Help");
      await press(page, "Save an offline copy");
      await eventually(() => browser.saved("fanfold.html").endsWith("</html>\n"), true);
      assert.doesNotMatch(browser.saved("fanfold.html"), /SECRET|secret\.txt|Hex bolt|127\.0\.0\.1/);
      assert.match(browser.saved("fanfold.html"), /Content-Security-Policy" content="default-src 'none'/);
      await page.close();
      server.close();

      const copy = await browser.open(await browser.visit(pathToFileURL(browser.path("saved", "fanfold.html")).href), {
        "stock.txt": STOCK,
      });
      await download(copy);
      await eventually(() => browser.saved("stock.csv"), STOCK_CSV);

      // More rows than the engine keeps in memory must wait for a Parquet file's end.
      const large = "COUNT  ITEM\n" + "   12  Hex bolt, zinc plated, in boxes of a hundred\n".repeat(500_000);
      // The first file's account has no rejects either, and stays until this one is read.
      await browser.open(copy, { "large.txt": large }, /500,000 read.*\b0 rejected/);
      await choose(copy, "Format", "Parquet");
      await download(copy);
      await eventually(() => browser.saved("large.parquet").endsWith("PAR1"), true, 60_000);
      await copy.close();
    });

    test("the server hears nothing after the load, though the page and its worker try", async (context) => {
      const server = await servePage();
      context.after(server.close);
      const page = await browser.open(await browser.visit(server.url, prepareToSend), { "sent.txt": STOCK });
      await download(page);
      await eventually(() => browser.saved("sent.csv"), STOCK_CSV);

      const blocked = { fetch: "blocked", socket: "blocked", script: "blocked" };
      assert.deepEqual(await page.evaluate((url) => self.tryToSend(url), server.url), { ...blocked, image: "blocked" });
      const askWorker = (url) =>
        new Promise((resolve) =>
          Object.assign(new BroadcastChannel("test"), { onmessage: ({ data }) => resolve(data) }).postMessage(url),
        );
      assert.deepEqual(await page.evaluate(askWorker, server.url), blocked);
      const post = (url) =>
        new Promise((resolve) => {
          addEventListener(
            "securitypolicyviolation",
            (event) => event.effectiveDirective === "form-action" && resolve("blocked"),
          );
          const form = Object.assign(document.createElement("form"), { method: "post", action: `${url}form` });
          // Firefox also throws.
          setTimeout(() => document.body.appendChild(form).submit());
        });
      assert.equal(await page.evaluate(post, server.url), "blocked");
      assert.match(await text(page, ".account"), /3 read/);
      // Whatever got through was sent before this.
      await page.goto(`${server.url}last`);
      assert.deepEqual(server.requests, ["/", "/last"]);
      await page.close();
    });
  });
}
