// Everyone can use it: axe-core's rules in both themes, narrow widths, and the keyboard.

import assert from "node:assert/strict";
import { eventually, pageTests } from "./driver.js";
import { STOCK, flat } from "./files.js";

const test = pageTests();

for (const theme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${theme} theme`, async (app) => {
    const found = [];
    const audit = async (screen) =>
      found.push(...(await app.violations()).map((violation) => `${screen}: ${violation}`));
    await app.button("Help").click();
    await app.choose("Theme", theme);
    await audit("welcome and help");
    await app.button("Keyboard shortcuts").click();
    await audit("shortcuts");
    await app.button("Close").click();
    await app.button("Help").click();
    await app.button("How to …").click();
    await audit("manual");
    await app.button("Close").click();
    const paper = await app.page.locator(".app").evaluate((root) => getComputedStyle(root).backgroundColor);
    assert.equal(paper === "rgb(255, 255, 255)", theme === "light");

    await app.button("A printed invoice register").click();
    await app.settled();
    await app.clickText(8, 52);
    for (const tab of ["Table", "Record", "Columns", "Output"]) {
      await app.tab(tab);
      await audit(tab);
    }
    await app.choose("Format", "Fixed width");
    await app.button("Edit the layout").click();
    await app.control("Name of output field 1").focus();
    await audit("layout");
    await app.button("Mapping").click();
    await app.enter("Mapping name", "Register");
    await audit("mapping menu");
    await app.button("Copy link").click();
    await audit("link");
    await app.button("Close").click();

    await app.open(["tests/accounts/aged-debts.txt", "tests/accounts/ledger.txt"]);
    await app.tab("Files");
    await app.more();
    await audit("questions, files and settings");

    await app.open("stock.txt", STOCK);
    await audit("a choice of mappings");
    await app.loadMapping(
      flat([
        ["n", 1, 4, { type: "integer" }],
        ["rest", 5, 60],
      ]),
    );
    await app.settled();
    for (const tab of ["Table", "Problems"]) {
      await app.tab(tab);
      await audit(`${tab} with rejects`);
    }
    await app.button("Download").click();
    await audit("question");
    assert.deepEqual(found, []);
  });
}

/** The names of those of the controls that are not whole within the window. */
function outOfView(app, selector) {
  const cut = (controls) =>
    controls
      .filter((control) => {
        const { left, right } = control.getBoundingClientRect();
        return left < 0 || right > innerWidth || control.scrollWidth > control.clientWidth + 2;
      })
      .map((control) => control.ariaLabel ?? control.innerText);
  return app.page.locator(selector).filter({ visible: true }).evaluateAll(cut);
}

test("from 1,280 px down to 390, nothing is cut off and the panel can be reached", async (app) => {
  await app.open("stock.txt", STOCK + "1400  Pin             2026-02-03       n/k\n");
  await app.loadMapping(flat([["n", 1, 4, { type: "integer" }]]));
  await app.settled();
  for (const width of [1280, 990, 800, 600, 390]) {
    await app.page.setViewportSize({ width, height: 700 });
    const always = ".header :is(button, select, .file-name), .toolbar :is(button, select, input), .footer button";
    assert.deepEqual([width, await outOfView(app, always)], [width, []]);
    assert.match(await app.page.locator(".footer button").innerText(), /\d rejected/);
    if (width < 1000) await app.button("Details").click();
    assert.ok(await app.control("What is proven").isVisible());
    if (width < 1000) await app.button("Details").click();
  }
});

test("at 1,280 px, a fixed-width layout's buttons are in view", async (app) => {
  await app.page.setViewportSize({ width: 1280, height: 720 });
  await app.open("stock.txt", STOCK);
  await app.choose("Format", "Fixed width");
  await app.tab("Output");
  await app.button("Edit the layout").click();
  await app.control("Name of output field 1").waitFor();
  assert.equal(await app.page.locator(".layout").evaluate((list) => list.scrollWidth - list.clientWidth), 0);
});

test("at 1,366 by 768, 24 lines of 132 columns, five rows and one row of settings are in view", async (app) => {
  await app.page.setViewportSize({ width: 1366, height: 768 });
  await app.open("tests/accounts/aged-debts.txt");
  const inner = (locator) =>
    locator.evaluate((frame) => {
      const { left, top } = frame.getBoundingClientRect();
      return { right: left + frame.clientWidth, bottom: top + frame.clientHeight };
    });
  const [text, [x, y]] = [await inner(app.control("File viewer")), await app.point(132, 23.5)];
  assert.ok(x <= text.right && y <= text.bottom, JSON.stringify([x, y, text]));
  const fifth = await app.page.locator(".grid tbody tr").nth(4).boundingBox();
  assert.ok(fifth.y + fifth.height <= (await inner(app.page.locator(".table-frame .scroller"))).bottom);
  const labels = ["Encoding", "Positions count", "Add/remove characters", "Add/remove lines", "Max line length"];
  const tops = await Promise.all(labels.map(async (label) => (await app.control(label).boundingBox()).y));
  assert.equal(new Set(tops).size, 1);
});

test("the keyboard reaches the tabs and the shortcuts, and a screen reader hears the value under the cursor", async (app) => {
  await app.open("stock.txt", STOCK);
  await app.press("ArrowDown", "ArrowDown", "Control+ArrowRight", "Control+ArrowRight");
  await eventually(() => app.control("Under the cursor").textContent(), /^row, ITEM: Hex bolt$/);
  await app.press("?");
  assert.match(await app.page.getByRole("dialog").innerText(), /add a boundary/);
  await app.press("Escape", "Tab", "ArrowLeft");
  assert.equal(await app.page.getByRole("tab", { selected: true }).innerText(), "Output");
  assert.equal(
    await app.page.locator("[role=tab]:focus-visible").evaluate((tab) => getComputedStyle(tab).outlineStyle),
    "solid",
  );
});
