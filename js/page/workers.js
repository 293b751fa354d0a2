// Starts the engine's workers.

import { reserveFolder } from "./temporary.js";
import { ownScriptUrl } from "./trust.js";

/** @type {import("../types.js").EngineError} */
const STOPPED = {
  kind: "host",
  message:
    "Fanfold’s engine stopped unexpectedly, or could not start. Memory may be short, or this site may forbid workers from blob: URLs.",
};

/** @type {WeakMap<WebAssembly.Module, string>} */
const workerUrls = new WeakMap();

/** @type {Worker | undefined} */
let spare;

/** @param {import("../types.js").EngineAssets} assets */
function newWorker(assets) {
  // A worker from a blob: URL inherits the page's policy, and may be of another origin's script.
  const url =
    workerUrls.get(assets.engineModule) ??
    URL.createObjectURL(new Blob([assets.workerSource], { type: "text/javascript" }));
  workerUrls.set(assets.engineModule, url);
  return new Worker(ownScriptUrl(url));
}

/**
 * Readies the next worker before it is needed.
 * @param {import("../types.js").EngineAssets} assets
 */
export function prepareWorker(assets) {
  const worker = (spare = newWorker(assets));
  worker.onmessage = worker.onerror = () => {
    worker.terminate();
    spare = undefined;
  };
  worker.postMessage({ type: "rehearse", module: assets.engineModule });
}

/**
 * @param {import("../types.js").EngineAssets} assets
 * @param {(event: import("../types.js").WorkerEvent) => void} listen
 */
export function startWorker(assets, listen) {
  const worker = spare ?? newWorker(assets);
  spare = undefined;
  const sendDocuments = (/** @type {WebAssembly.Module} */ module) =>
    worker.postMessage({ type: "documents", assets: { module, passwords: assets.passwords ?? [] } });
  worker.onmessage = (event) =>
    "needsDocuments" in event.data
      ? assets.documentsModule().then(sendDocuments, () => worker.onmessage && listen({ report: { failed: STOPPED } }))
      : listen(event.data);
  worker.onerror = worker.onmessageerror = () => listen({ report: { failed: STOPPED } });
  return {
    send: (/** @type {import("../types.js").WorkerOrder} */ order) => worker.postMessage(order),
    stop() {
      worker.onmessage = worker.onerror = worker.onmessageerror = null;
      worker.terminate();
    },
  };
}

/**
 * A `Session` in a worker, which takes one call at a time. A call that fails throws as the engine does.
 * @param {import("../types.js").EngineAssets} assets
 * @returns {import("../package/api.js").Line}
 */
export function remoteSession(assets) {
  /** @type {(event: import("../types.js").WorkerEvent) => void} */
  let answer = () => {};
  const worker = startWorker(assets, (event) => answer(event));
  /** @type {ReturnType<typeof reserveFolder> | undefined} Only a job needs one. */
  let folder;
  return {
    call: (method, argument) =>
      new Promise((resolve, reject) => {
        answer = (event) => {
          if ("returned" in event) resolve(/** @type {never} */ (event.returned));
          else if ("report" in event && "failed" in event.report) reject(event.report.failed);
        };
        if (method === "start") folder ??= reserveFolder();
        worker.send({ type: "call", module: assets.engineModule, method, argument, folder: folder?.name });
      }),
    close() {
      worker.stop();
      folder?.release();
    },
  };
}
