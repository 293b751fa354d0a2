// The worker: it serves one file's preview, one download or one program's calls, and does the engine's I/O.

import { engineBindings } from "../built/engine-bindings.js";
import { Documents } from "../engine/documents.js";
import { engineError } from "../engine/errors.js";
import { Session } from "../engine/session.js";
import { runJob } from "./download.js";
import { rehearse, servePreview, takeRequest } from "./preview.js";
import { Storage, blobScratch } from "./sinks.js";

const bindings = engineBindings();
/** @type {ReturnType<typeof bindings> | undefined} */
let starting;
/** @type {Session | undefined} */
let ownSession;
/** @type {(assets: import("../types.js").DocumentAssets) => void} */
let takeDocuments = () => {};
const ownDocuments = new Documents(bindings, () => {
  postMessage({ needsDocuments: true });
  return new Promise((resolve) => (takeDocuments = resolve));
});

/** @param {import("../types.js").WorkerEvent} event */
function tellPage(event) {
  postMessage(event);
}

/** @param {import("../types.js").WorkerOrder} order */
async function obey(order) {
  if (order.type === "request") return takeRequest(order.request);
  if (order.type === "documents") return takeDocuments(order.assets);
  const { memory } = await (starting ??= bindings({ module_or_path: order.module }));
  if (order.type === "rehearse") return rehearse(bindings);
  if (order.type === "preview") return servePreview(ownDocuments, order.file, tellPage);
  if (order.type === "job")
    return tellPage({ ...(await runJob(ownDocuments, order, tellPage)), memory: memory.buffer.byteLength });
  ownSession ??= new Session(bindings, blobScratch(), ownDocuments);
  if (order.method === "start" && order.folder) {
    const { totalBytes = Infinity } = /** @type {{ totalBytes?: number }} */ (order.argument);
    ownSession.scratch = await (await Storage.for(order.folder, totalBytes)).scratch();
  }
  tellPage({ returned: await Reflect.get(ownSession, order.method).call(ownSession, order.argument) });
}

onmessage = ({ data }) =>
  obey(data)
    .catch((thrown) => tellPage({ report: { failed: engineError(thrown) } }))
    .catch(reportError);
