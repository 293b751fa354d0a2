// The worker: it serves either one file's preview or one download, and does the engine's I/O.

/** Milliseconds of work between looks at the message queue, and between progress reports. */
const SLICE_MS = 8;
const PROGRESS_MS = 100;

/** @param {import("../types").WorkerEvent} event */
function tell(event) {
  postMessage(event);
}

/** @param {unknown} thrown */
function fail(thrown) {
  if (thrown instanceof HostError) return tell({ type: "failed", error: { kind: "host", message: thrown.message } });
  if (thrown instanceof Error) return reportError(thrown);
  tell({ type: "failed", error: /** @type {import("../types").EngineError} */ (thrown) });
}

/** Awaiting reads alone would starve the message queue, and a timer would cost 4 ms a turn. */
function letMessagesIn() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** @type {unknown[]} */
const requests = [];
let wake = () => {};

/**
 * @param {WebAssembly.Module} module
 * @param {File} file
 */
async function servePreview(module, file) {
  await engineBindings({ module_or_path: module });
  const source = new Source(await seekable(file));
  const preview = new engineBindings.Preview(file.name, source.file.size);
  tell({ type: "size", bytes: source.file.size });
  for (let sliceEnd = 0; ;) {
    for (const request of requests.splice(0)) preview.request(request);
    const step = preview.step();
    if (step.type === "need") preview.feed(step.offset, await source.read(step.offset, step.length));
    else if (step.type === "reply") tell({ type: "reply", envelope: step.envelope });
    else if (step.type === "done") await new Promise((resolve) => (wake = () => resolve(null)));
    if (performance.now() > sliceEnd) {
      await letMessagesIn();
      sliceEnd = performance.now() + SLICE_MS;
    }
  }
}

/**
 * @param {WebAssembly.Module} module
 * @param {File} file
 * @param {import("../types").JobOrder} order
 * @param {string} folder
 */
async function runJob(module, file, { mapping, options }, folder) {
  const { memory } = await engineBindings({ module_or_path: module });
  const storage = await Storage.for(folder, file.size);
  try {
    const job = new engineBindings.Job(mapping, file.name, options, await storage.scratch());
    /** @type {Map<import("../types").Stream, import("../types").Sink>} */
    const sinks = new Map();
    const fileName = job.fileName();
    if (fileName) sinks.set("table", await storage.sink("table"));
    if (options.list_rejects) sinks.set("rejects", await storage.sink("rejects"));
    if (options.audit) sinks.set("audit", await storage.sink("audit"));

    const cursor = new Cursor(file, 0);
    for (let step = job.step(), reportAt = 0; step.type !== "done"; step = job.step()) {
      const sink = step.type === "output" && sinks.get(step.stream);
      if (sink) job.output(sink);
      if (step.type !== "need") continue;
      const bytes = await cursor.next();
      if (bytes.length > 0) job.feed(bytes);
      else job.endSource();
      if (performance.now() > reportAt) {
        tell({ type: "progress", bytes: cursor.offset });
        reportAt = performance.now() + PROGRESS_MS;
      }
    }
    // A stream that was opened before the file changed would not say so; a fresh read does.
    await new Source(file).read(0, Math.min(1, file.size));

    /** @type {[import("../types").Stream, Blob][]} */
    const blobs = [];
    for (const [stream, sink] of sinks) blobs.push([stream, await sink.finish()]);
    storage.close();
    tell({ type: "done", summary: job.summary(), fileName, blobs, memory: memory.buffer.byteLength });
  } finally {
    storage.close();
  }
}

onmessage = (/** @type {MessageEvent<import("../types").WorkerOrder>} */ { data }) => {
  if (data.type === "preview") servePreview(data.module, data.file).catch(fail);
  else if (data.type === "job") runJob(data.module, data.file, data.order, data.folder).catch(fail);
  else {
    requests.push(data.request);
    wake();
  }
};
