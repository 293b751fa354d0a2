// The headless API, over any way of reaching a session.

import { DOCUMENT_BYTES } from "../engine/documents.js";
import { engineError } from "../engine/errors.js";
import { FanfoldError } from "./error.js";
import { Input } from "./input.js";

/** @typedef {import("../engine/session.js").Session} Session */
/**
 * @typedef {object} Line The way to one session.
 * @property {<M extends Exclude<keyof Session, "engine" | "scratch" | "documents" | "job">>(method: M, argument: Parameters<Session[M]>[0]) => Promise<Awaited<ReturnType<Session[M]>>>} call
 * @property {() => void} close
 */
/** @typedef {() => Promise<Line>} Connect */
/** @typedef {import("./index.js").Options} Options */

/** One use of the engine on some sources, which an abort ends at once. */
class Work {
  /**
   * @param {Connect} connect
   * @param {import("./index.js").Source[]} sources
   * @param {Options} options
   */
  constructor(connect, sources, { signal, password }) {
    signal?.throwIfAborted();
    this.inputs = sources.map((source) => new Input(source));
    this.signal = signal;
    this.line = connect().then(async (line) => (password && (await line.call("addPassword", password)), line));
    this.close = this.close.bind(this);
    signal?.addEventListener("abort", this.close);
  }

  /**
   * @template T
   * @param {() => Promise<T>} start
   * @returns {Promise<T>}
   */
  unlessAborted(start) {
    const { signal } = this;
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      start()
        .then(resolve, reject)
        .finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  /** @type {Line["call"]} */
  call(method, argument) {
    const failed = (/** @type {unknown} */ thrown) => Promise.reject(new FanfoldError(engineError(thrown)));
    return this.unlessAborted(() => this.line.then((line) => line.call(method, argument).catch(failed)));
  }

  /**
   * @param {Options} options
   * @returns {Promise<import("./index.js").Guess>}
   */
  async guess({ hints = [], sheet }) {
    const [input] = this.inputs;
    const ranges = await this.call("ranges", input.blob?.size);
    let sample = await this.unlessAborted(() => input.sample(ranges));
    if (await this.call("isDocument", sample.pieces[0][1].slice(0, 8)))
      sample = await this.unlessAborted(() => input.sample([{ start: 0, end: DOCUMENT_BYTES + 1 }]));
    return this.call("guess", [sample, hints, sheet]);
  }

  /** @param {Options} options */
  async sureGuess({ hints, sheet, acceptGuess }) {
    const { mapping, questions } = await this.guess({ hints, sheet });
    if (acceptGuess || questions.length === 0) return mapping;
    const message = `the guess is unsure. ${questions[0].message} Answer with hints, or set acceptGuess.`;
    throw Object.assign(new FanfoldError({ kind: "data", code: "unsure", message }), { questions });
  }

  close() {
    this.signal?.removeEventListener("abort", this.close);
    for (const input of this.inputs) input.close();
    this.line.then(
      (line) => line.close(),
      () => {},
    );
  }
}

/**
 * Runs a job only as fast as its output is taken.
 * @param {Connect} connect
 * @param {import("./index.js").Source | import("./index.js").Source[]} sources
 * @param {"file" | "rows"} destination
 * @param {Options & { format?: import("./index.js").Format }} options
 */
async function* outputs(
  connect,
  sources,
  destination,
  {
    mapping,
    hints,
    sheet,
    password,
    acceptGuess,
    sources: joined = {},
    table,
    format,
    signal,
    onProgress,
    onReject,
    onSummary,
  },
) {
  const all = [sources].flat();
  if (all.length === 0) throw new TypeError("There must be a source.");
  const placesOf = (/** @type {typeof sources} */ side) => [side].flat().map((source) => all.push(source) - 1);
  const places = Object.fromEntries(Object.entries(joined).map(([name, side]) => [name, placesOf(side)]));
  const work = new Work(connect, all, { signal, password });
  try {
    if (!mapping && work.inputs.length > 1)
      throw new FanfoldError({ kind: "mapping", message: "several sources need a mapping" });
    if (mapping && hints?.length)
      throw new FanfoldError({ kind: "mapping", message: "hints are for the guess, so they cannot go with a mapping" });
    const read = mapping ?? (await work.sureGuess({ hints, sheet, acceptGuess }));
    const input = sheet ? { ...read.input, sheet: { ...read.input?.sheet, name: sheet } } : read.input;
    const output = { ...read.output, ...(table && { table }), ...(format && { format }) };
    const goesOn = onReject !== undefined;
    const sizes = work.inputs.map((input) => input.blob?.size ?? NaN).reduce((sum, size) => sum + size);
    const totalBytes = Number.isNaN(sizes) ? undefined : sizes;
    await work.call("start", {
      totalBytes,
      // As a document, so that the engine can point out its mistakes.
      mapping: JSON.stringify({ ...read, input, output }),
      names: work.inputs.map((input) => input.name),
      options: { destination, keep_going: goesOn, list_rejects: goesOn, rejects_as_json: true, sources: places },
    });
    /** @type {Uint8Array | null | undefined} */
    let bytes;
    for (let bytesRead = 0; ;) {
      /** @type {import("../types.js").Advance} */
      const { outputs, needs, summary } = await work.call("advance", bytes);
      for (const [stream, piece] of outputs) {
        if (stream === "rejects") for (const reject of jsonLines(piece)) await onReject?.(reject);
        else if (piece.length > 0) yield piece;
      }
      if (summary) return onSummary?.(summary);
      bytes = needs === undefined ? undefined : await work.unlessAborted(() => work.inputs[needs].next());
      if (bytes) onProgress?.({ bytesRead: (bytesRead += bytes.length), totalBytes });
    }
  } finally {
    work.close();
  }
}

/** @param {Uint8Array} bytes Whole lines. */
function jsonLines(bytes) {
  return new TextDecoder()
    .decode(bytes)
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** @type {Record<string, ((text: string) => import("./index.js").Value) | undefined>} */
const READERS = {
  integer: (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text)),
  float: Number,
  boolean: (text) => text === "true",
};

/**
 * @param {Connect} connect
 * @param {import("./index.js").Source | import("./index.js").Source[]} sources
 * @param {Options} options
 */
export async function* batches(connect, sources, options) {
  /** @type {[name: string, type: string][] | undefined} */
  let columns;
  for await (const piece of outputs(connect, sources, "rows", options)) {
    for (const line of jsonLines(piece)) {
      if (!columns) {
        columns = line;
        continue;
      }
      const known = columns;
      // Unlike an assignment, this keeps a column named __proto__ as data.
      const row = (/** @type {(string | null)[]} */ values) =>
        Object.fromEntries(
          values.map((text, place) => [
            known[place][0],
            text === null ? null : (READERS[known[place][1]] ?? String)(text),
          ]),
        );
      if (line.length > 0) yield /** @type {import("./index.js").Row[]} */ (line.map(row));
    }
  }
}

/**
 * @param {Connect} connect
 * @returns {Pick<typeof import("./index.js"), "guess" | "rows" | "convert">}
 */
export function apiOver(connect) {
  return {
    async guess(source, options = {}) {
      const work = new Work(connect, [source], options);
      return work.guess(options).finally(work.close);
    },
    async *rows(sources, options = {}) {
      for await (const batch of batches(connect, sources, options)) {
        for (const row of batch) {
          options.signal?.throwIfAborted();
          yield row;
        }
      }
    },
    convert(sources, options = {}) {
      // A cancel must end a read that is waiting, which `return` would only queue behind.
      const cancelling = new AbortController();
      const signal = AbortSignal.any([cancelling.signal, ...(options.signal ? [options.signal] : [])]);
      const pieces = outputs(connect, sources, "file", { ...options, signal });
      return new ReadableStream({
        async pull(controller) {
          const { done, value } = await pieces.next();
          if (done) controller.close();
          else controller.enqueue(value);
        },
        cancel: (reason) => cancelling.abort(reason),
      });
    },
  };
}
