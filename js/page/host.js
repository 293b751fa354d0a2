// What the interface asks of any page that it stands in: workers, and reading and saving files.

import { runInParts } from "./parts.js";
import { sweepFolders } from "./temporary.js";
import { remoteSession, startWorker } from "./workers.js";

/** A browser does not say when it has copied a download, so it is given time for a slow disk. */
const COPY_GRACE_MS = 5000;
const COPY_BYTES_PER_MS = 20_000;

/** @param {Blob} blob */
function copyTime(blob) {
  return COPY_GRACE_MS + blob.size / COPY_BYTES_PER_MS;
}

export class Host {
  /** @param {import("../types.js").EngineAssets} assets */
  constructor(assets) {
    /** Passwords are kept here alone, until the page is closed. */
    this.assets = { ...assets, passwords: /** @type {string[]} */ ([]) };
    /** Once the interface is gone, nothing may call it back. */
    this.isClosed = false;
    sweepFolders();
  }

  /**
   * @param {File} file
   * @param {import("../types.js").Listener} listen
   */
  openPreview(file, listen) {
    const worker = startWorker(this.assets, (event) => "report" in event && listen(event.report));
    worker.send({ type: "preview", module: this.assets.engineModule, file });
    return {
      request: (/** @type {import("../types.js").Request} */ request) => worker.send({ type: "request", request }),
      stop: worker.stop,
    };
  }

  /** @param {string} password */
  addPassword(password) {
    this.assets.passwords.push(password);
  }

  /**
   * Puts one question to a worker of its own.
   * @param {"unzipped" | "areLayouts" | "importLayout" | "exportLayout"} method
   * @param {never} argument
   * @param {(result: { Ok: unknown } | { Err: import("../types.js").EngineError }) => void} done
   */
  async consult(method, argument, done) {
    const line = remoteSession(this.assets);
    const result = await line.call(method, argument).then(
      (answer) => ({ Ok: answer }),
      (error) => ({ Err: error }),
    );
    line.close();
    if (!this.isClosed) done(result);
  }

  /**
   * Nothing is saved until the job has succeeded. `stop` cancels the job, or lets go of its results.
   * @param {File[]} files
   * @param {import("../types.js").Mapping} mapping
   * @param {import("../types.js").Mapping[]} others Those that may read a file of a batch which `mapping` does not fit.
   * @param {import("../types.js").JobOptions} options
   * @param {import("../types.js").Listener} listen
   */
  startJob(files, mapping, others, options, listen) {
    /** @type {Map<string, Blob>} */
    const results = new Map();
    let copiedBy = 0;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer;
    const startedAt = performance.now();
    const running = runInParts(this.assets, files, { mapping, others, options }, ({ report, blobs = [], memory }) => {
      if ("failed" in report) running.release();
      if ("done" in report && !report.done.excerpt)
        performance.measure("fanfold job", { start: startedAt, detail: { engineBytes: memory } });
      for (const [stream, blob] of blobs) results.set(stream, blob);
      listen(report);
    });
    return {
      save: (/** @type {string} */ stream, /** @type {string} */ name) => {
        const blob = results.get(stream) ?? new Blob();
        copiedBy = Math.max(copiedBy, performance.now() + copyTime(blob));
        this.save(blob, name);
      },
      stop() {
        running.stop();
        results.clear();
        clearTimeout(timer);
        timer = setTimeout(running.release, copiedBy - performance.now());
      },
    };
  }

  /**
   * @param {Blob} blob
   * @param {string} name
   */
  save(blob, name) {
    // Without a type of its own, a browser may guess one and add an extension.
    const url = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href: url, download: name }).click();
    setTimeout(URL.revokeObjectURL, copyTime(blob), url);
  }

  /**
   * @param {string} text
   * @param {string} name
   */
  saveText(text, name) {
    this.save(new Blob([text]), name);
  }

  /**
   * Unlike `Blob.text`, a FileReader obeys a UTF-16 mark.
   * @param {Blob} file
   * @param {(text: string | undefined) => void} done
   */
  readText(file, done) {
    const reader = new FileReader();
    reader.onloadend = () => this.isClosed || done(typeof reader.result === "string" ? reader.result : undefined);
    reader.readAsText(file);
  }
}
