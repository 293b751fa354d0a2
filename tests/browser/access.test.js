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

test("from 990 px down to 600, nothing is cut off and each panel can be reached", async (app) => {
  await app.button("A printed invoice register").click();
  for (const width of [990, 800, 600]) {
    await app.page.setViewportSize({ width, height: 700 });
    for (const [toggle, control] of [
      ["Settings", "Encoding"],
      ["Details", "Name of the line type"],
    ]) {
      await app.button(toggle).click();
      assert.ok(await app.control(control).isVisible());
      const controls = await app.page
        .locator(".header :is(button, select), .aside :is(select, input), [role=tab]")
        .filter({ visible: true })
        .all();
      for (const { x, width: own } of await Promise.all(controls.map((each) => each.boundingBox())))
        assert.ok(x >= 0 && x + own <= width, `${toggle} at ${width}`);
    }
  }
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
