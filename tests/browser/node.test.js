// The headless API in Node.

import assert from "node:assert/strict";
import { createReadStream, readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { FanfoldError, convert, guess, rows } from "../../dist/npm/package/node.js";
import { STOCK, STOCK_CSV, flat } from "./files.js";

async function all(iterator) {
  const found = [];
  for await (const each of iterator) found.push(each);
  return found;
}

const typed = (type, length) => ({ version: 1, ...flat([["v", 1, length, { type }]]) });

/** A stream with no end, which counts what is taken and notes when it is let go. */
function endless() {
  const state = { chunks: 0, isCancelled: false };
  const chunk = new TextEncoder().encode("12345\n".repeat(10_000));
  const pull = (controller) => controller.enqueue(chunk, state.chunks++);
  return [new ReadableStream({ pull, cancel: () => void (state.isCancelled = true) }), state];
}

test("every sort of source gives the same table, gzipped or not", async () => {
  for (const bytes of [Buffer.from(STOCK), gzipSync(STOCK)]) {
    const byteByByte = () => Readable.from([...bytes].map((byte) => Uint8Array.of(byte)));
    for (const source of [() => new Blob([bytes]), () => new Blob([bytes]).stream(), byteByByte]) {
      assert.equal(await new Response(convert(source())).text(), STOCK_CSV);
      assert.equal((await guess(source())).mapping.records[0].fields.length, 4);
    }
  }
});

test("a guess from a long stream loses none of what it sampled", async () => {
  const text = "ITEM  COUNT\n" + "bolt     12\nnut       7\n".repeat(150_000);
  let summary, progress;
  const options = { onSummary: (all) => (summary = all), onProgress: (now) => (progress = now) };
  assert.equal((await all(rows(new Blob([text]).stream(), options))).length, 300_000);
  assert.deepEqual([summary.read, progress], [300_000, { bytesRead: text.length, totalBytes: undefined }]);
});

test("decimals and long integers arrive exact", async () => {
  const values = async (type, text) =>
    (await all(rows(new Blob([text]), { mapping: typed(type, 40) }))).map(({ v }) => v);
  assert.deepEqual(await values("integer", "9007199254740991\n-9007199254740993\n"), [
    9007199254740991,
    -9007199254740993n,
  ]);
  assert.deepEqual(await values("decimal", "0.10\n12345678901234567890.123456789-\n"), [
    "0.10",
    "-12345678901234567890.123456789",
  ]);
  assert.deepEqual([await values("float", "1.5D2\n"), await values("boolean", "Y\nn\n")], [[150], [true, false]]);
});

test("an error carries its kind, line and field, unless rejects are taken", async () => {
  const [source, mapping] = [new File(["1\nx\n3\n"], "in.txt"), typed("integer", 3)];
  await assert.rejects(all(rows(source, { mapping })), {
    constructor: FanfoldError,
    kind: "reject",
    file: "in.txt",
    line: 2,
    field: "v",
  });
  await assert.rejects(new Response(convert(source, { mapping: { version: 9 } })).text(), {
    kind: "mapping",
    message: /newer Fanfold/,
  });
  await assert.rejects(all(rows("1\n", { mapping })), TypeError);
  const rejects = [];
  assert.deepEqual(await all(rows([source, source], { mapping, onReject: ({ text }) => rejects.push(text) })), [
    { v: 1 },
    { v: 3 },
    { v: 1 },
    { v: 3 },
  ]);
  assert.deepEqual(rejects, ["x", "x"]);
});

test("reading keeps pace with the caller, and a break, a cancel or an abort lets the source go", async () => {
  const mapping = typed("integer", 5);
  const ways = {
    async break(source) {
      for await (const row of rows(source, { mapping })) if (row) break;
    },
    async cancel(source) {
      const reader = convert(source, { mapping }).getReader();
      await reader.read();
      await reader.cancel();
    },
    async abort(source) {
      const stopping = new AbortController();
      const onProgress = () => stopping.abort(new Error("enough"));
      await assert.rejects(all(rows(source, { mapping, signal: stopping.signal, onProgress })), /enough/);
    },
  };
  for (const [way, stop] of Object.entries(ways)) {
    const [source, state] = endless();
    await stop(source);
    await new Promise(setImmediate);
    assert.ok(state.isCancelled && state.chunks < 10, way);
  }
  const stalled = new ReadableStream();
  await assert.rejects(guess(stalled, { signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("rows that must wait go to a temporary file", async () => {
  const source = new Blob(["a line of text that is long enough to fill the memory\n".repeat(500_000)]);
  const parquet = Buffer.from(
    await new Response(convert(source, { mapping: typed("text", 60), format: "parquet" })).arrayBuffer(),
  );
  assert.equal(parquet.subarray(-4).toString(), "PAR1");
});

test("steps run on several sources, on either side of a join", async () => {
  const of = (...names) => ({ version: 1, ...flat(names.map((name, place) => [name, place + 1, 1])) });
  const join = { source: "names", mapping: of("key", "name"), on: ["key"], kind: "left" };
  const mapping = { ...of("key", "value"), steps: [{ join }, { sort: ["value desc"] }] };
  const blobs = (...texts) => texts.map((text) => new Blob([text]));
  const joined = convert(blobs("a1\n", "b2\nc3\n"), { mapping, sources: { names: blobs("aX\n", "cZ\n") } });
  assert.equal(await new Response(joined).text(), "key,value,name\nc,3,Z\nb,2,\na,1,X\n");
  await assert.rejects(all(rows(blobs("a1\n"), { mapping })), { kind: "mapping", message: /source "names"/ });
});

test("a result is a sheet beside the detail, or is read by its name with the columns that its pivot finds", async () => {
  const fields = ["who", "month"].map((name, place) => [name, place + 1, 1]);
  const pivot = { by: ["who"], across: "month", value: "=SUM([n]*2)" };
  const results = [{ name: "months", steps: [{ pivot }] }];
  const mapping = { version: 1, ...flat([...fields, ["n", 3, 1, { type: "integer" }]]), results };
  const source = () => new Blob(["aX1\naY2\nbY3\n"]);
  assert.deepEqual(await all(rows(source(), { mapping, table: "months" })), [
    { who: "a", X: 2, Y: 4 },
    { who: "b", X: null, Y: 6 },
  ]);
  const book = await new Response(convert(source(), { mapping, format: "xlsx" })).text();
  assert.ok(book.includes("sheet2.xml") && !book.includes("sheet3.xml"));
});

test("a file that cannot be opened fails the call, not the process", async () => {
  await assert.rejects(all(rows(createReadStream("no such file"))), { code: "ENOENT" });
});

test("a stream that has been read is refused, not taken for an empty file", async () => {
  const stream = createReadStream("web/samples/stock.txt");
  const { mapping } = await guess(stream);
  await assert.rejects(async () => all(rows(stream, { mapping })), /stream has been read/);
});

test("an unsure guess tells its questions, and fails a job until it has a hint or is accepted", async () => {
  const pay = new Blob(["Name      Pay\nAmara   12.05\nBertil 488.10\nChiyo    7.33\nDario  507.48\n"]);
  const { questions } = await guess(pay);
  const answers = [
    { words: "a row", hint: { line: 5, is: "row" } },
    { words: "a total", hint: { line: 5, is: "total" } },
  ];
  assert.deepEqual([questions[0].lines, questions[0].answers], [[5], answers]);
  await assert.rejects(all(rows(pay)), { kind: "data", code: "unsure", questions });
  assert.equal((await all(rows(pay, { hints: [answers[0].hint] }))).length, 4);
  assert.equal((await all(rows(pay, { hints: [answers[1].hint] }))).length, 3);
  assert.ok((await all(rows(pay, { acceptGuess: true }))).length >= 3);
  assert.deepEqual((await guess(pay, { hints: [answers[1].hint] })).questions, []);
  await assert.rejects(guess(pay, { hints: [{ line: 5, is: "sum" }] }), { kind: "mapping", message: /a hint is/ });
});

test("a PDF and a sheet are read, from a Blob or a stream", async () => {
  const table = readFileSync("tests/documents/january.csv", "utf8");
  const locked = () => createReadStream("tests/documents/locked.pdf", { highWaterMark: 100 });
  assert.equal(await new Response(convert(locked(), { password: "mill" })).text(), table);
  await assert.rejects(all(rows(locked())), { code: "password" });

  const book = new Blob([readFileSync("tests/documents/book.xlsx")]);
  await assert.rejects(all(rows(book)), /Which sheet/);
  const { mapping } = await guess(book, { sheet: "Vendors" });
  assert.equal((await all(rows(book, { mapping })))[0].Vendor, "00417");
});
