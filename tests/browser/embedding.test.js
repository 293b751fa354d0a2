// The element and the headless API, in a page of another origin than theirs, under the least policy.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { PACKAGE, ROOT, serve, serveFolder } from "./browsers.js";
import { Driver, eventually, pageTests } from "./driver.js";
import { STOCK, STOCK_CSV, flat } from "./files.js";

const library = await serveFolder(PACKAGE);
after(library.close);

const test = pageTests(() =>
  serve((request, response) => {
    const policy = `default-src 'none'; script-src ${library.url} 'wasm-unsafe-eval'; worker-src blob:`;
    const [headers, body] =
      request.url === "/outer"
        ? [{}, '<iframe src="/" sandbox="allow-scripts allow-downloads" width="1200" height="700"></iframe>']
        : [{ "content-security-policy": policy }, `<script type="module" src="${library.url}element.js"></script>`];
    response
      .writeHead(200, { "content-type": "text/html", ...headers })
      .end(`<!doctype html><html lang="en"><title>Portal</title>${body}`);
  }),
);

const COLUMNS = [
  { name: "code", type: "text", required: true },
  { name: "worth", label: "Stock value", type: "decimal", required: true },
  { name: "day", label: "Day of the count", type: "date" },
  { name: "depot" },
];

/** Adds an element, whose events gather in `heard`. `text` is its file's. */
function add(page, { text, ...properties }) {
  return page.evaluateHandle(
    ([text, properties]) => {
      const mapper = Object.assign(document.createElement("fanfold-mapper"), properties, { heard: [] });
      if (text) mapper.file = new File([text], "given.txt");
      for (const name of ["change", "finish", "cancel", "error"]) {
        mapper.addEventListener(`fanfold-${name}`, ({ detail }) =>
          mapper.heard.push([name, detail instanceof Error ? { ...detail } : detail]),
        );
      }
      return document.body.appendChild(mapper);
    },
    [text, properties],
  );
}

const heard = (mapper, name) =>
  mapper.evaluate(({ heard }, name) => heard.filter(([other]) => other === name).map(([, detail]) => detail), name);

test("edit is the full app, tells of each change, and stores nothing", async (app) => {
  const mapper = await add(app.page, {});
  await app.open("stock.txt", STOCK);
  await app.tab("Columns");
  await app.enter("Name of column 1", "part");
  await eventually(
    async () => (await heard(mapper, "change")).map((mapping) => mapping.records[0].fields[0].name),
    ["CODE", "part"],
  );
  assert.deepEqual(
    await mapper.evaluate(({ file, mapping }) => [file.name, mapping.records[0].fields[0].name, localStorage.length]),
    ["stock.txt", "part", 0],
  );
  assert.equal(await app.download(), STOCK_CSV.replace("CODE", "part"));

  await mapper.evaluate((mapper) => (mapper.mapping = { version: 1, recods: [] }));
  await eventually(
    async () => (await heard(mapper, "error")).map(({ kind, reason }) => kind + reason).join(),
    /^mapping.*did you mean "records"/,
  );
});

test("a preview cannot be edited, and takes the portal's theme", async (app) => {
  const mapping = {
    version: 1,
    ...flat(
      [
        ["code", 1, 4],
        ["rest", 5, 60],
      ],
      { add_lines: -2 },
    ),
  };
  const mapper = await add(app.page, { mode: "preview", text: STOCK, mapping });
  await eventually(async () => (await app.rows()).map(([code]) => code), ["0071", "0412", "1300"]);
  await app.clickRuler(12);
  await app.clickText(2, 1);
  await app.press("b", "Delete", "i");
  assert.deepEqual(
    [await mapper.evaluate(({ mapping }) => mapping), await heard(mapper, "change"), (await app.rows())[0].length],
    [mapping, [], 2],
  );
  assert.equal(await app.control("Open file").or(app.button("Download")).count(), 0);
  assert.deepEqual(await app.violations(), []);

  await mapper.evaluate((mapper) => mapper.style.setProperty("--fanfold-background", "rgb(1, 2, 3)"));
  assert.equal(
    await app.page.locator(".app").evaluate((root) => getComputedStyle(root).backgroundColor),
    "rgb(1, 2, 3)",
  );
});

test("an import gives typed rows, the rejects, and a mapping with which the next needs one click", async (app) => {
  const mapper = await add(app.page, { mode: "import", columns: COLUMNS });
  await app.open("stock.txt", STOCK + "1400  Pin             2026-02-03\n");
  assert.ok(await app.button("Import").isDisabled());
  await app.button("Use VALUE?").click();
  await app.button("Use COUNTED?").click();
  await app.settled();
  for (const theme of ["dark", "light"]) {
    await mapper.evaluate((mapper, theme) => mapper.setAttribute("theme", theme), theme);
    assert.deepEqual(await app.violations(), []);
  }
  await app.button("Import").click();
  await app.button("Import the good rows").click();
  await eventually(async () => (await heard(mapper, "finish")).length, 1);
  const [{ rows, rejects, mapping, rowCount }] = await heard(mapper, "finish");
  assert.deepEqual([rowCount, rows[1]], [3, { code: "0412", worth: "-44.60", day: "2026-02-01", depot: null }]);
  assert.deepEqual(
    rejects.map(({ line, field }) => [line, field]),
    [[6, "worth"]],
  );
  await mapper.evaluate((mapper) => mapper.remove());

  const next = await add(app.page, { mode: "import", columns: COLUMNS, mapping });
  await app.open("february.txt", STOCK.replace("-44.60", "-45.00"));
  await app.button("Import").click();
  await eventually(async () => (await heard(next, "finish"))[0].rows[1].worth, "-45.00");
});

test("an import runs the steps of the portal's mapping, with a join's file from the user or from the portal", async (app) => {
  const of = (...names) => ({ version: 1, ...flat(names.map((name, place) => [name, place + 1, 1])) });
  const steps = [{ join: { source: "open", mapping: of("code"), on: ["code"] } }, { select: ["code"] }];
  const given = { mode: "import", text: "a1\nb2\n", mapping: { ...of("code", "size"), steps } };
  const mapper = await add(app.page, { ...given, columns: [{ name: "code" }, { name: "size" }] });
  await eventually(() => app.page.locator(".obstacle").innerText(), /steps drop or retype size/);
  await mapper.evaluate((mapper) => (mapper.columns = [{ name: "code" }]));
  await app.button("Import").click();
  await app.control("Open joined file").setInputFiles(app.write("open.txt", "b\n"));
  await app.button("Import").click();
  await eventually(async () => (await heard(mapper, "finish"))[0].rows, [{ code: "b" }]);

  await mapper.evaluate((mapper) => (mapper.sources = { open: [new Blob(["a\n"]), new Blob(["c\n"])] }));
  await app.button("Import").click();
  await eventually(async () => (await heard(mapper, "finish"))[1].rows, [{ code: "a" }]);
});

for (const [action, mode] of [
  ["Download", "edit"],
  ["Import", "import"],
])
  test(`${action}: no file loses a row to a heading, even in a join within a joined mapping`, async (app) => {
    const codes = {
      version: 1,
      expect: { headings: [STOCK.split("\n")[1]] },
      ...flat(
        [
          ["code", 1, 4],
          ["rest", 5, 60],
        ],
        { add_lines: -2 },
      ),
    };
    const joining = (source, mapping) => ({ ...codes, steps: [{ join: { source, mapping, on: ["code"] } }] });
    const mapper = await add(app.page, {
      mode,
      columns: [{ name: "code" }],
      text: STOCK,
      mapping: joining("outer", joining("inner", codes)),
    });
    await mapper.evaluate((mapper, stock) => {
      const bare = new File([stock.split("\n").slice(2).join("\n")], "bare.txt");
      mapper.sources = { outer: new Blob([stock]), inner: [new Blob([stock]), bare] };
    }, STOCK);
    await app.settled();
    await app.button(action).click();
    await eventually(() => app.page.locator(".toast").innerText(), /bare.txt.*column headings/);
  });

test("a row limit past 2^53 reaches the engine, and comes back to the portal as a number", async (app) => {
  const mapping = { version: 1, ...flat([["Code", 1, 1]], { max_rows: 1e18 }) };
  const mapper = await add(app.page, { mode: "import", text: "a\nb\n", mapping, columns: [{ name: "code" }] });
  await app.button("Import").click();
  await eventually(async () => (await heard(mapper, "finish"))[0].rows, [{ code: "a" }, { code: "b" }]);
  const [[changed], [finished]] = [await heard(mapper, "change"), await heard(mapper, "finish")];
  assert.deepEqual([changed.input.max_rows, finished.mapping.input.max_rows], [1e18, 1e18]);
});

test("a number that could be read two ways is not imported until the user says which", async (app) => {
  await add(app.page, {
    mode: "import",
    columns: [{ name: "net", type: "decimal" }],
    text: "firm;net\nAlder;1.200\nTarn;3.450\n",
  });
  await app.button("The names of the columns").click();
  await eventually(() => app.notices(), /What does 1.200 mean/);
  assert.ok(await app.button("Import").isDisabled());
  await app.button("1200, a whole number").click();
  await eventually(async () => (await app.rows()).map(([, net]) => net), ["1200", "3450"]);
});

test("a double click on Import imports once, and what is imported cannot be cancelled", async (app) => {
  const mapper = await add(app.page, { mode: "import", columns: [{ name: "code" }], text: STOCK });
  await app.settled();
  await app.button("Import").dblclick({ delay: 150 });
  await eventually(() => app.button("Cancel").isDisabled(), true);
  await app.settled();
  assert.deepEqual(
    (await heard(mapper, "finish")).map(({ rowCount }) => rowCount),
    [3],
  );
});

test("batches wait for the portal, whose failure or the user's cancel ends the import", async (app) => {
  const mapper = await add(app.page, {
    mode: "import",
    columns: [{ name: "n", type: "integer" }],
    text: "n,item\n" + "7,bolt\n12,nut\n".repeat(100_000),
  });
  await mapper.evaluate((mapper) => {
    mapper.waiting = [];
    mapper.receive = ({ rows }, { signal }) =>
      new Promise((resolve, reject) => mapper.waiting.push({ rows, signal, resolve, reject }));
  });
  const batches = () => mapper.evaluate(({ waiting }) => waiting.length);
  await app.button("Import").click();
  await eventually(batches, 1);
  await app.idle();
  assert.deepEqual([await batches(), await mapper.evaluate(({ waiting }) => waiting[0].rows[1])], [1, { n: 12 }]);
  await mapper.evaluate(({ waiting }) => waiting[0].resolve());
  await eventually(batches, 2);
  await mapper.evaluate(({ waiting }) => waiting[1].reject(new Error("The server is full.")));
  await eventually(() => app.page.locator(".toast").innerText(), /did not finish[^]*The server is full/);

  await app.button("Import").click();
  await eventually(batches, 3);
  await app.button("Cancel").click();
  await eventually(
    () => mapper.evaluate(({ heard }) => heard.map(([name]) => name).filter((name) => name !== "change")),
    ["error", "cancel"],
  );
  assert.ok(await mapper.evaluate(({ waiting }) => waiting[2].signal.aborted));
});

test("several share a page, and one that is removed lets go of its worker and its memory", async (app) => {
  await app.page.evaluate(() => {
    const instantiate = WebAssembly.instantiate;
    window.memories = [];
    WebAssembly.instantiate = async (...all) => {
      const instance = await instantiate(...all);
      window.memories.push(new WeakRef(instance.exports.memory));
      return instance;
    };
  });
  const [one, other] = [
    await add(app.page, { text: STOCK }),
    await add(app.page, { mode: "preview", text: "n,m\n1,2\n3,4\n" }),
  ];
  await eventually(async () => (await app.rows()).map(([first]) => first), ["0071", "0412", "1300", "1", "3"]);
  await app.page.locator(".line").nth(2).click();
  const session = await app.page.context().newCDPSession(app.page);
  const alive = async () => {
    await session.send("HeapProfiler.collectGarbage");
    return [
      app.page.workers().length,
      await app.page.evaluate(() => window.memories.filter((memory) => memory.deref()).length),
    ];
  };
  await other.evaluate((mapper) => document.body.prepend(mapper));
  await eventually(alive, [2, 2]);
  await one.evaluate((mapper) => mapper.remove());
  await eventually(alive, [1, 1]);
  assert.deepEqual(await app.rows(), [
    ["1", "2"],
    ["3", "4"],
  ]);
});

test("it works in a sandboxed iframe", async (app, server) => {
  await app.page.goto(`${server.url}outer`);
  const frame = app.page.frames()[1];
  await add(frame, { text: STOCK });
  const inner = new Driver(frame);
  await eventually(async () => (await inner.rows()).length, 3);
  const [saved] = await Promise.all([app.page.waitForEvent("download"), inner.button("Download").click()]);
  assert.equal(readFileSync(await saved.path(), "utf8"), STOCK_CSV);
  await app.page.goto(server.url);
});

test("the headless API works in a worker, and loads no interface", async (app) => {
  const register = readFileSync(join(ROOT, "web/samples/register.txt"), "utf8");
  library.requests.length = 0;
  const use = async ([url, stock, register, mapping]) => {
    const { guess, rows, convert } = await import(`${url}index.js`);
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (module, imports) =>
      WebAssembly.Module.exports(module).some(({ name }) => name === "unpack")
        ? instantiate(module, imports)
        : Promise.reject(new Error("the engine is on the main thread"));
    const guessed = await guess(new Blob([stock]));
    const cut = rows(new Blob([register.slice(0, register.lastIndexOf("INVOICE TOTAL"))]).stream(), {
      mapping,
      table: "item",
    });
    return {
      first: (await Array.fromAsync(rows(new Blob([stock]), guessed)))[0],
      csv: await new Response(convert(new Blob([stock]).stream())).text(),
      error: await Array.fromAsync(cut).catch(({ name, kind, line }) => [name, kind, line > 300]),
    };
  };
  const mapping = JSON.parse(readFileSync(join(ROOT, "web/samples/register.json"), "utf8"));
  assert.deepEqual(await app.page.evaluate(use, [library.url, STOCK, register, mapping]), {
    first: { CODE: "0071", ITEM: "Hex bolt", COUNTED: "2026-01-31", VALUE: "1200.50" },
    csv: STOCK_CSV,
    error: ["FanfoldError", "reject", true],
  });
  assert.deepEqual(
    library.requests.filter((path) => path.includes("interface")),
    [],
  );
  await eventually(() => app.page.workers().length, 0);
});

test("the headless API spills to the private file system, and leaves nothing there", async (app) => {
  const use = async ([url, mapping]) => {
    const { rows } = await import(`${url}index.js`);
    const root = await navigator.storage.getDirectory();
    const part = new Blob([Array.from({ length: 10_000 }, (_, n) => `${String(n).padEnd(999, "x")}\n`).join("")]);
    for await (const { text } of rows(new Blob(Array(30).fill(part)), { mapping })) {
      const [folder] = await Array.fromAsync(root.values());
      return [text.slice(0, 3), (await (await folder.getFileHandle("scratch")).getFile()).size > 10e6];
    }
  };
  const mapping = { version: 1, ...flat([["text", 1, 999]]), steps: [{ sort: ["text desc"] }] };
  assert.deepEqual(await app.page.evaluate(use, [library.url, mapping]), ["9xx", true]);
  await eventually(() => app.temporaryFolders(), []);
});
