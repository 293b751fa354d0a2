// The engine's assets, loaded and compiled once, when they are first needed.

import { compiled, compiledAfter, unpackedText } from "../engine/unpack.js";

/** @type {Promise<import("../types.js").EngineAssets> | undefined} */
let loading;

/** @type {Promise<WebAssembly.Module> | undefined} */
let loadingDocuments;

/** @param {string} engineText */
function documentsModule(engineText) {
  const compile = (/** @type {{ documentsModule: string }} */ packed) =>
    compiledAfter(packed.documentsModule, engineText);
  return (loadingDocuments ??= import("../built/documents.js").then(compile));
}

export function engineAssets() {
  return (loading ??= import("../built/engine.js").then(async (packed) => ({
    engineModule: await compiled(packed.engineModule),
    workerSource: await unpackedText(packed.workerSource),
    documentsModule: () => documentsModule(packed.engineModule),
  })));
}
