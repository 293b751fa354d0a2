// The worker: it serves one file's preview, one download or one program's calls, and does the engine's I/O.

import { engineBindings } from "../built/engine-bindings.js";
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

/** @param {import("../types.js").WorkerEvent} event */
function tellPage(event) {
  postMessage(event);
}

/** @param {import("../types.js").WorkerOrder} order */
async function obey(order) {
  if (order.type === "request") return takeRequest(order.request);
  const { memory } = await (starting ??= bindings({ module_or_path: order.module }));
  if (order.type === "rehearse") return rehearse(bindings);
  if (order.type === "preview") return servePreview(bindings, order.file, tellPage);
  if (order.type === "job")
    return tellPage({ ...(await runJob(bindings, order, tellPage)), memory: memory.buffer.byteLength });
  ownSession ??= new Session(bindings, blobScratch());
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
