// The engine's assets, loaded and compiled once, when they are first needed.

import { compiled, unpackedText } from "../engine/unpack.js";

/** @type {Promise<import("../types.js").EngineAssets> | undefined} */
let loading;

/** @type {Promise<WebAssembly.Module> | undefined} */
let loadingDocuments;

function documentsModule() {
  return (loadingDocuments ??= import("../built/documents.js").then((packed) => compiled(packed.documentsModule)));
}

export function engineAssets() {
  return (loading ??= import("../built/engine.js").then(async (packed) => ({
    engineModule: await compiled(packed.engineModule),
    workerSource: await unpackedText(packed.workerSource),
    documentsModule,
  })));
}
