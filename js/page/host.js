// What the interface asks of the browser: workers, saving files, and keeping the mapping.

const MAPPING_KEY = "fanfold.mapping";

/** A browser does not say when it has copied a download, so it is given time for a slow disk. */
const COPY_GRACE_MS = 5000;
const COPY_BYTES_PER_MS = 20_000;

/** @typedef {(event: object) => void} Listener */

class Host {
  /** @param {import("../types").Assets} assets */
  constructor({ engineModule, workerSource }) {
    this.module = engineModule;
    // A worker from a blob: URL inherits the page's policy; one from a file would not.
    this.workerUrl = URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
    sweepFolders();
  }

  /** @param {(event: import("../types").WorkerEvent) => void} listen */
  startWorker(listen) {
    const worker = new Worker(this.workerUrl);
    worker.onmessage = (event) => listen(event.data);
    worker.onerror = worker.onmessageerror = () =>
      listen({
        type: "failed",
        error: { kind: "host", message: "Fanfold’s engine stopped unexpectedly, perhaps for lack of memory." },
      });
    return {
      send: (/** @type {import("../types").WorkerOrder} */ order) => worker.postMessage(order),
      stop() {
        worker.onmessage = worker.onerror = worker.onmessageerror = null;
        worker.terminate();
      },
    };
  }

  /**
   * @param {File} file
   * @param {Listener} listen
   */
  openPreview(file, listen) {
    const worker = this.startWorker((event) => listen(forInterface(event)));
    worker.send({ type: "preview", module: this.module, file });
    return {
      request: (/** @type {unknown} */ request) => worker.send({ type: "request", request }),
      stop: worker.stop,
    };
  }

  /**
   * Nothing is saved until the job has succeeded. `stop` cancels the job, or lets go of its results.
   * @param {File} file
   * @param {import("../types").JobOrder} order
   * @param {Listener} listen
   */
  startJob(file, order, listen) {
    const folder = reserveFolder();
    /** @type {Map<string, Blob>} */
    const results = new Map();
    let copiedBy = 0;
    /** @type {number | undefined} */
    let timer;
    const releaseWhenCopied = () => {
      clearTimeout(timer);
      timer = setTimeout(folder.release, copiedBy - performance.now());
    };
    const startedAt = performance.now();
    const worker = this.startWorker((event) => {
      if (event.type === "done" || event.type === "failed") worker.stop();
      if (event.type === "failed") folder.release();
      if (event.type !== "done") return listen(forInterface(event));
      performance.measure("fanfold job", { start: startedAt, detail: { engineBytes: event.memory } });
      for (const [stream, blob] of event.blobs) results.set(stream, blob);
      listen(forInterface(event));
    });
    worker.send({ type: "job", module: this.module, file, order, folder: folder.name });
    return {
      save: (/** @type {string} */ stream, /** @type {string} */ name) => {
        const blob = results.get(stream) ?? new Blob();
        copiedBy = Math.max(copiedBy, performance.now() + copyTime(blob));
        this.save(blob, name);
      },
      stop() {
        worker.stop();
        results.clear();
        releaseWhenCopied();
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
    setTimeout(() => URL.revokeObjectURL(url), copyTime(blob));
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
    reader.onloadend = () => done(typeof reader.result === "string" ? reader.result : undefined);
    reader.readAsText(file);
  }

  /** @param {string} json */
  keepMapping(json) {
    try {
      localStorage.setItem(MAPPING_KEY, json);
      return true;
    } catch {
      return false;
    }
  }

  keptMapping() {
    try {
      return localStorage.getItem(MAPPING_KEY) ?? undefined;
    } catch {
      return undefined;
    }
  }
}

/**
 * An event in the shape of the interface's `Event` enum.
 * @param {import("../types").WorkerEvent} event
 */
function forInterface(event) {
  if (event.type === "reply") return { reply: event.envelope };
  if (event.type === "failed") return { failed: event.error };
  if (event.type === "done") return { done: { summary: event.summary, file_name: event.fileName } };
  return { [event.type]: event.bytes };
}

/** @param {Blob} blob */
function copyTime(blob) {
  return COPY_GRACE_MS + blob.size / COPY_BYTES_PER_MS;
}
