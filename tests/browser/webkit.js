// The main path in WebKit, Safari's engine. `cargo xtask test-webkit` runs this, through WebKitGTK's WebDriver.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { serve, servePage } from "./browsers.js";
import { eventually } from "./driver.js";
import { STOCK, STOCK_CSV } from "./files.js";

const server = await servePage();
// The driver cannot be asked to choose a free port.
const spare = await serve(() => {});
spare.close();
const driver = spawn("WebKitWebDriver", [`--port=${new URL(spare.url).port}`], { stdio: "ignore" });

async function command(method, path, body) {
  const { value } = await (await fetch(spare.url + path, { method, body: JSON.stringify(body) })).json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

await eventually(async () => (await command("GET", "status")).ready, true);
const session = `session/${(await command("POST", "session", { capabilities: {} })).sessionId}`;
after(async () => {
  await command("DELETE", session).finally(() => driver.kill());
  server.close();
});

/** Runs a function in the page, with the app's shadow root as its first argument. */
function evaluate(inPage, ...args) {
  const script = `return (${inPage})(document.querySelector("#fanfold").shadowRoot, ...arguments)`;
  return command("POST", `${session}/execute/sync`, { script, args });
}

/** WebDriver cannot answer the browser's dialog for saving, so this takes the file as it is handed to the browser. */
function keepSavedFiles() {
  const [blobs, { createObjectURL }] = [new Map(), URL];
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = async function () {
    window.saved = { name: this.download, text: await blobs.get(this.href).text() };
  };
}

function drop(root, name, base64) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
  root.querySelector(".app").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}

const LINES = "   12  Hex bolt, zinc plated\n    7  Washer\n";
const CASES = [
  ["stock.txt", STOCK, STOCK_CSV],
  // A file of this size is read a piece at a time.
  [
    "large.txt",
    "COUNT  ITEM\n" + LINES.repeat(100_000),
    "COUNT,ITEM\n" + '12,"Hex bolt, zinc plated"\n7,Washer\n'.repeat(100_000),
  ],
  ["january.pdf", readFileSync("tests/documents/january.pdf"), readFileSync("tests/documents/january.csv", "utf8")],
];

for (const [name, content, expected] of CASES) {
  test(`WebKit guesses, checks and converts ${name}`, async () => {
    await command("POST", `${session}/url`, { url: server.url });
    await eventually(() => evaluate((root) => root.querySelector(".app") !== null), true);
    await evaluate(keepSavedFiles);
    await evaluate(drop, name, Buffer.from(content).toString("base64"));
    const account = (root) => root.querySelector('.account[aria-busy="false"]').innerText;
    await eventually(() => evaluate(account), /\b0 rejected/, 60_000);
    await evaluate((root) => root.querySelector(".header .primary").click());
    await eventually(() => evaluate(() => window.saved?.name), name.replace(/\w+$/, "csv"), 60_000);
    assert.ok((await evaluate(() => window.saved.text)) === expected);
    await evaluate(() => localStorage.clear());
  });
}
