// Runs a download's job: in parts on several workers where that can be done, and otherwise on one.

import { reserveFolder } from "./temporary.js";
import { startWorker } from "./workers.js";

/** A smaller share is done before another worker has paid for its start. */
const PART_BYTES = 16 << 20;
const MOST_PARTS = 8;

/** @typedef {Extract<import("../types.js").WorkerEvent, { report: unknown }>} JobEvent */

/**
 * @param {JobEvent[]} parts The last event of each.
 * @returns {JobEvent}
 */
function joined(parts) {
  const tables = parts.flatMap(({ blobs = [] }) => blobs.map(([, blob]) => blob));
  const finished = parts.flatMap(({ report }) => ("done" in report ? [report.done] : []));
  return {
    report: { done: { ...finished[0], summaries: finished.flatMap(({ summaries }) => summaries) } },
    memory: parts.reduce((sum, { memory = 0 }) => sum + memory, 0),
    blobs: [["table", new Blob(tables)]],
  };
}

/**
 * The other parts start once the first has found that the file can be cut. A part knows no line's number,
 * so if one fails for any reason, one worker does the job from the start, and gives the outcome that counts.
 * @param {import("../types.js").EngineAssets} assets
 * @param {File[]} files
 * @param {import("../types.js").JobOrder} order
 * @param {(event: JobEvent) => void} listen
 */
export function runInParts(assets, files, order, listen) {
  let folder = reserveFolder();
  /** @type {ReturnType<typeof startWorker>[]} */
  let workers = [];
  const stop = () => workers.forEach((worker) => worker.stop());

  const start = (/** @type {number} */ count) => {
    /** @type {JobEvent[]} */
    const latest = Array(count).fill({ report: { progress: { read: 0, share_written: null } } });
    const read = Array(count).fill(0);
    const hear = (/** @type {number} */ place, /** @type {JobEvent} */ event) => {
      const { report } = (latest[place] = event);
      if ("done" in report || "failed" in report) workers[place].stop();
      if (workers.length === 1) return listen(event);
      if ("failed" in report) {
        stop();
        folder.release();
        folder = reserveFolder();
        return start(1);
      }
      if ("progress" in report) read[place] = report.progress.read;
      const progress = { read: read.reduce((sum, bytes) => sum + bytes), share_written: null };
      listen(latest.every(({ report }) => "done" in report) ? joined(latest) : { report: { progress } });
    };
    /** @type {(place: number) => ReturnType<typeof startWorker>} */
    const startPart = (place) => {
      const worker = startWorker(assets, (event) => {
        if ("report" in event) hear(place, event);
        else while (workers.length < count) workers.push(startPart(workers.length));
      });
      const own = { ...order, part: count > 1 ? `${place + 1}/${count}` : undefined };
      worker.send({ type: "job", module: assets.engineModule, files, order: own, folder: folder.name });
      return worker;
    };
    workers = [startPart(0)];
  };

  const { destination, keep_going: goesOn } = order.options;
  const mayBeCut = files.length === 1 && destination === "file_or_zip" && !goesOn;
  const most = Math.min(navigator.hardwareConcurrency, MOST_PARTS, Math.floor(files[0].size / PART_BYTES));
  start(mayBeCut && most > 1 ? most : 1);
  return { stop, release: () => folder.release() };
}
