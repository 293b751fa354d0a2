// Serves one file's preview.

import { seekable } from "./gzip.js";
import { Source } from "./source.js";

/** Milliseconds of work between looks at the message queue. */
const SLICE_MS = 8;

/** Awaiting reads alone would starve the message queue, and a timer would cost 4 ms a turn. */
function letMessagesIn() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @type {import("../types.js").Request[]} */
const requests = [];
let wake = () => {};

/** @param {import("../types.js").Request} request */
export function takeRequest(request) {
  requests.push(request);
  wake();
}

/**
 * @param {import("../engine/documents.js").Documents} documents
 * @param {File} file
 * @param {(event: import("../types.js").WorkerEvent) => void} tell
 */
export async function servePreview(documents, file, tell) {
  const [{ engine }, whole] = [documents, await documents.bytesOf(file)];
  const source = new Source(whole ? file : await seekable(engine, file));
  const preview = whole
    ? new engine.DocumentPreview(file.name, whole)
    : new engine.Preview(file.name, source.file.size);
  tell({ report: { size: source.file.size } });
  for (let sliceEnd = 0, served = 0; ;) {
    served += requests.length;
    for (const request of requests.splice(0)) preview.request(request);
    const step = preview.step();
    if (step.type === "need") preview.feed?.(step.offset, await source.read(step.offset, step.length));
    else if (step.type === "reply") tell({ report: { reply: step.envelope } });
    else if (step.type === "done") {
      tell({ served });
      await new Promise((resolve) => (wake = () => resolve(null)));
    }
    if (performance.now() > sliceEnd) {
      await letMessagesIn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }
}

/**
 * Browsers compile WebAssembly a function at a time, when it is first called. A rehearsal on a few lines
 * has that done while the person is still choosing a file.
 * @param {import("../types.js").Engine} engine
 */
export function rehearse(engine) {
  const line = (/** @type {unknown} */ _, /** @type {number} */ n) =>
    `${100 + n}  Item ${n % 7}  2026-01-31  ${n % 9}.50\n`;
  const bytes = new TextEncoder().encode("No   Name    Day         Sum\n" + Array.from({ length: 60 }, line).join(""));
  const preview = new engine.Preview("rehearsal", bytes.length);
  preview.request({ QuickGuess: {} });
  for (let step; (step = preview.step()).type !== "done";) {
    if (step.type === "need") preview.feed(step.offset, bytes.slice(step.offset, step.offset + step.length));
    if (step.type !== "reply" || !step.envelope.reply.QuickGuess) continue;
    const mapping = /** @type {import("../types.js").Mapping} */ (step.envelope.reply.QuickGuess);
    const [first, count, range] = [0, 9, { start: 0, end: 4 }];
    preview.request({ SetMapping: { revision: 1, mapping } });
    preview.request({ Lines: { first, count, positions: range } });
    preview.request({ Readings: { first, count } });
    preview.request({ Rows: { table: mapping.records?.[0].name, first, count, columns: range } });
  }
  preview.free();
}
