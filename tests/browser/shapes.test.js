// The harder shapes of report, set with the page's controls.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./browsers.js";
import { eventually, pageTests } from "./driver.js";

const test = pageTests();
const CASES = JSON.parse(readFileSync(join(ROOT, "tests/cases/shapes.json"), "utf8"));

/** Opens a case with a mapping that lacks some keys, which `act` must bring back. */
function shape(name, keys, act) {
  test(name, async (app) => {
    const { input, mapping, output } = CASES.find((each) => each.name === name);
    const less = JSON.stringify(mapping, (key, value) => (keys.includes(key) ? undefined : value));
    await app.open("report.txt", input);
    await app.loadMapping(JSON.parse(less));
    await app.settled();
    await act(app);
    await app.settled();
    await eventually(() => app.account(), /\+ 0 rejected/);
    assert.deepEqual(await app.violations(), []);
    assert.equal(await app.download(), output);
  });
}

async function tickShape(app, label) {
  await app.more();
  await app.control(label).check();
  await app.button("More").click();
  await app.settled();
}

async function selectField(app, line, position) {
  await app.clickText(line, position);
  await app.settled();
  await app.unfold("More about this column");
}

async function selectKind(app, name) {
  await app.page.getByRole("treeitem").filter({ hasText: name }).click();
  await app.unfold("Rules for this line type");
}

shape("only one section is read", ["section"], async (app) => {
  await app.clickText(2, 1);
  await tickShape(app, "Only a section, from the selected line");
  await app.drag(0.2, 4.8, 5);
  await app.more();
  await app.control("It ends at a line that").getByRole("button").click();
});

shape("other lines are left out", ["other_lines"], async (app) => {
  await tickShape(app, "Leave out all other lines");
  await app.more();
  const [list] = Object.values(await app.saved("Save the lines left out"));
  assert.match(list.toString(), /report.txt,3,Checked against the bank/);
});

shape("rules and bars are decoration", ["borders", "column_headings"], async (app) => {
  await tickShape(app, "Rules and bars are decoration");
  await app.clickText(1, 3);
  await tickShape(app, "Pages drift; follow the selected column headings");
});

shape("columns follow their headings", ["column_headings"], async (app) => {
  await app.clickText(0, 3);
  await tickShape(app, "Pages drift; follow the selected column headings");
});

shape("newspaper columns are read one after the other", ["side_by_side"], async (app) => {
  await app.drag(0.2, 6.8, 3);
  await app.more();
  await app.control("Columns side by side, the second from the cursor").check();
  await app.control("They end at a line that").getByRole("button").click();
  await app.enter("Columns start at", "1, 16");
});

shape("a block has its labels in any order, and may lack some", ["block", "lines", "join"], async (app) => {
  await selectKind(app, "supplier");
  await app.control("Its labels may be on the lines below").check();
  await app.settled();
  await selectField(app, 0, 32);
  await app.enter("Lines joined", 3);
  await app.choose("Lines join", "as lines");
});

shape("words are counted from either end", ["last_word"], async (app) => {
  await selectField(app, 1, 6);
  await app.enter("Up to word", -2);
});

shape("text wraps in several columns, and in mid-word", ["join"], async (app) => {
  await selectField(app, 1, 6);
  await app.choose("Lines join", "in mid-word");
});

shape("text wraps above its row", ["above"], async (app) => {
  await selectKind(app, "start");
  await app.choose("Role", "the start of the row below");
});

shape("totals cover rows that share a key, and a lone row needs none", ["by", "required"], async (app) => {
  await selectKind(app, "total");
  await app.choose("A total for each", "sku");
  await app.choose("If it never comes", "reject all but a lone row");
});

shape("a long value pushes its line right", ["pushes"], async (app) => {
  await selectField(app, 0, 1);
  await app.control("A long value pushes the rest right").check();
});

shape("filling down stops at a new transaction", ["fill_stops_at"], async (app) => {
  await selectField(app, 0, 5);
  await app.choose("Until a new", "trans");
});

shape("either of CR and DR may be negative, and stars empty", ["positive", "stars"], async (app) => {
  await selectField(app, 0, 3);
  await app.enter("Positive mark", "CR");
  await app.control("Stars mean empty").check();
});

shape("a date takes its year from the period", ["year_until"], async (app) => {
  await selectField(app, 2, 1);
  await app.choose("Year until", "period.end");
});

shape("a list in a cell becomes rows", ["steps"], async (app) => {
  await app.tab("Steps");
  await app.button("List to rows").click();
  await app.choose("Column with the list", "port");
  await app.enter("Items end at", ",");
});
