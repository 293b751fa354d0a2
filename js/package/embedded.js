// What the interface asks of a portal: to hear of changes, and to take imported rows.

import { Host } from "../page/host.js";
import { remoteSession } from "../page/workers.js";
import { batches } from "./api.js";
import { FanfoldError } from "./error.js";

/**
 * @typedef {object} Portal
 * @property {() => import("./element.js").Column[]} columns
 * @property {() => import("./element.js").Receive | null} receive
 * @property {(file: File) => void} opened
 * @property {(name: "change" | "finish" | "cancel" | "error", detail: unknown) => void} tell
 */

const REJECTS_IN_BATCH = 1000;

/**
 * A portal keeps a mapping as JSON, which has no BigInt, so an integer past 2^53 is rounded.
 * @param {any} value
 * @returns {any}
 */
function withPlainNumbers(value) {
  if (typeof value === "bigint") return Number(value);
  if (Array.isArray(value)) return value.map(withPlainNumbers);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withPlainNumbers(each)]));
}

export class EmbeddedHost extends Host {
  /**
   * @param {import("../types.js").EngineAssets} assets
   * @param {Portal} portal
   */
  constructor(assets, portal) {
    super(assets);
    this.portal = portal;
  }

  /**
   * The portal hears only once the interface is at rest, so that it may answer with a new property.
   * @param {"change" | "cancel" | "error"} name
   * @param {import("../types.js").Mapping | import("../types.js").EngineError | null} message
   */
  tell(name, message) {
    const detail = message && "kind" in message ? new FanfoldError(message) : withPlainNumbers(message);
    queueMicrotask(() => this.isClosed || this.portal.tell(name, detail));
  }

  /** @type {Host["openPreview"]} */
  openPreview(file, listen) {
    this.portal.opened(file);
    return super.openPreview(file, listen);
  }

  /** @type {Host["startJob"]} */
  startJob(files, mapping, others, options, listen) {
    if (options.destination !== "rows") return super.startJob(files, mapping, others, options, listen);
    const stopping = new AbortController();
    const report = (/** @type {import("../types.js").Report} */ event) => stopping.signal.aborted || listen(event);
    this.importRows(files, mapping, options, stopping.signal, report).catch((error) => {
      const cause = /** @type {import("../types.js").EngineError} */ (error?.cause);
      report({
        failed: error instanceof FanfoldError ? cause : { kind: "host", message: String(error?.message ?? error) },
      });
    });
    return { save() {}, stop: () => stopping.abort() };
  }

  /**
   * @param {File[]} files
   * @param {import("./index.js").Mapping} mapping
   * @param {import("../types.js").JobOptions} options With `keep_going` if the user has agreed to leave rejects out.
   * @param {AbortSignal} signal
   * @param {(event: import("../types.js").Report) => void} report
   */
  async importRows(files, mapping, options, signal, report) {
    const [columns, receive] = [this.portal.columns(), this.portal.receive()];
    /** @type {import("./element.js").Batch} */
    const kept = { rows: [], rejects: [] };
    /** @type {import("./index.js").Reject[]} */
    const rejects = [];
    let rowCount = 0;
    const deliver = async (/** @type {import("./index.js").Row[]} */ rows) => {
      const batch = { rows, rejects: rejects.splice(0) };
      signal.throwIfAborted();
      rowCount += rows.length;
      if (receive) return receive(batch, { signal });
      for (const row of batch.rows) kept.rows.push(row);
      for (const reject of batch.rejects) kept.rejects.push(reject);
    };
    /** @type {import("../types.js").Summary[]} */
    const summaries = [];
    const portalMapping = withPlainNumbers(mapping);
    const { main, joined } = sidesOf(files, options);
    const connect = async () => remoteSession(this.assets);
    const reading = batches(connect, main, {
      mapping: portalMapping,
      sources: joined,
      signal,
      onProgress: ({ bytesRead }) => report({ progress: { read: bytesRead, share_written: null } }),
      onReject: options.keep_going ? (reject) => rejects.push(reject) < REJECTS_IN_BATCH || deliver([]) : undefined,
      onSummary: (summary) => void summaries.push(summary),
    });
    // The portal gets the columns that it asked for, and no others.
    const wanted = (/** @type {import("./index.js").Row} */ row) =>
      Object.fromEntries(columns.map(({ name }) => [name, Object.hasOwn(row, name) ? row[name] : null]));
    for await (const rows of reading) await deliver(rows.map(wanted));
    if (rejects.length > 0) await deliver([]);
    signal.throwIfAborted();
    report({ done: { summaries } });
    this.portal.tell("finish", { mapping: portalMapping, summary: summaries[0], rowCount, ...kept });
  }
}

/**
 * A job's files are one list. This parts it into the main input and the other side of each join.
 * @param {File[]} files
 * @param {import("../types.js").JobOptions} options
 */
function sidesOf(files, { sources = {} }) {
  const places = Object.values(sources).flat();
  const filesOf = (/** @type {[string, number[]]} */ [source, own]) => [source, own.map((place) => files[place])];
  return {
    main: files.filter((_, place) => !places.includes(place)),
    joined: /** @type {Record<string, File[]>} */ (Object.fromEntries(Object.entries(sources).map(filesOf))),
  };
}
