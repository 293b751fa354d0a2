// The headless API in Node: each call has an instance of its own, on the caller's thread.

import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { engineBindings } from "../built/engine-bindings.js";
import { Documents } from "../engine/documents.js";
import { Session } from "../engine/session.js";
import { apiOver } from "./api.js";
import { engineAssets } from "./assets.js";

/** A file with no name, which goes however the process ends. Most jobs never make it. */
class TemporaryFile {
  /** @type {number | undefined} */
  descriptor;

  open() {
    const path = join(tmpdir(), `fanfold-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return descriptor;
  }

  /** @type {import("../types.js").ScratchFile["write"]} */
  write(bytes, offset) {
    this.descriptor ??= this.open();
    for (let at = 0; at < bytes.length;) at += writeSync(this.descriptor, bytes, at, bytes.length - at, offset + at);
  }

  /** @type {import("../types.js").ScratchFile["read"]} */
  read(bytes, offset) {
    if (readSync(this.descriptor ?? -1, bytes, 0, bytes.length, offset) < bytes.length)
      throw new Error("the file is cut short");
  }

  release() {}

  close() {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

export { FanfoldError } from "./error.js";
export const { guess, rows, convert } = apiOver(async () => {
  const [engine, scratch] = [engineBindings(), new TemporaryFile()];
  const assets = await engineAssets();
  await engine({ module_or_path: assets.engineModule });
  const documents = new Documents(engine, async () => ({ module: await assets.documentsModule(), passwords: [] }));
  const session = new Session(engine, scratch, documents);
  let isClosed = false;
  return {
    async call(method, argument) {
      // Timers and other requests get their turn between the engine's.
      await setImmediate();
      return isClosed ? undefined : Reflect.apply(session[method], session, [argument]);
    },
    close() {
      isClosed = true;
      scratch.close();
    },
  };
});
