// Each example runs outside the checkout, on the tarball that `npm pack` makes.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import { PACKAGE, ROOT, serveFolder } from "./browsers.js";
import { eventually, pageTests } from "./driver.js";

const SAMPLE = join(ROOT, "web/samples/stock.txt");
const outside = mkdtempSync(join(tmpdir(), "fanfold-examples-"));
after(() => rmSync(outside, { recursive: true, force: true }));

const run = (command, cwd) => execSync(command, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });
const tarball = join(outside, run(`npm pack --silent "${PACKAGE}"`, outside).trim());

function installed(name) {
  const folder = join(outside, name);
  cpSync(join(ROOT, "examples", name), folder, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  run(`npm install --no-audit --no-fund "${tarball}"`, folder);
  return folder;
}

test("Node reads rows and writes a workbook", () => {
  const folder = installed("node");
  assert.equal(JSON.parse(run(`node main.js "${SAMPLE}" stock.xlsx`, folder)).VALUE, "2532.66");
  assert.match(
    strFromU8(unzipSync(readFileSync(join(folder, "stock.xlsx")))["xl/worksheets/sheet1.xml"]),
    /ref="A1:G241"/,
  );
});

describe("HTML", () => {
  const inPlainPage = pageTests(() => serveFolder(installed("html")));
  inPlainPage("a plain page imports a file", async (app) => {
    await app.open(SAMPLE);
    await app.page.getByRole("button", { name: "Use VALUE?" }).click();
    await app.settled();
    await app.button("Import").click();
    await eventually(
      () => app.page.locator("main > p").innerText(),
      "Imported 240 rows with 268522 units; 0 rejected.",
    );
  });
});

describe("Vite", () => {
  const inBuiltApp = pageTests(() => {
    const folder = installed("react");
    run("npm run build", folder);
    return serveFolder(join(folder, "dist"));
  });
  inBuiltApp("a React app with strict TypeScript checks and previews a file", async (app) => {
    await app.control("File to check").setInputFiles(SAMPLE);
    await eventually(() => app.page.locator("main > p").innerText(), "240 rows, all good.");
    await eventually(async () => (await app.rows())[0][0], "T158-11");
  });
});
