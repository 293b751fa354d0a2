// A caller's Blob or stream, read in pieces of a useful size.

import { engineError, unreadable } from "../engine/errors.js";
import { held } from "../engine/reading.js";
import { piecesOf } from "../engine/session.js";
import { FanfoldError } from "./error.js";

/** A stream may give far more at once, and a piece is worked through in one go. */
const PIECE_BYTES = 1 << 20;

/** The streams that have been read. A second reading would find them empty, and give no rows. */
const spent = new WeakSet();

export class Input {
  /** @param {import("./index.js").Source} source */
  constructor(source) {
    if (!(source instanceof Blob) && !(source instanceof ReadableStream) && !(Symbol.asyncIterator in Object(source)))
      throw new TypeError("The source must be a Blob, a File or a stream of bytes.");
    if (spent.has(source)) throw new TypeError("This stream has been read. Open a new one, or give a Blob.");
    if (!(source instanceof Blob)) spent.add(source);
    this.source = source;
    // A Node stream that fails before it is read would end the process. Reading it reports the failure.
    Reflect.get(source, "on")?.call(source, "error", () => {});
    this.blob = source instanceof Blob ? source : undefined;
    this.name = String(Reflect.get(source, "name") ?? "input");
    /** @type {Uint8Array[]} Read and not yet given. */
    this.ahead = [];
    /** @type {{ next(): Promise<{ done?: boolean, value?: unknown }>, return?(): Promise<unknown> } | undefined} */
    this.chunks = undefined;
    this.bytesRead = 0;
  }

  open() {
    const source = this.source instanceof Blob ? this.source.stream() : this.source;
    if (!(source instanceof ReadableStream)) return source[Symbol.asyncIterator]();
    const reader = source.getReader();
    return { next: () => held(reader, reader.read()), return: () => reader.cancel() };
  }

  /** Says whether there was more. */
  async readAhead() {
    const { done, value } = await (this.chunks ??= this.open()).next();
    if (done && this.blob && this.bytesRead !== this.blob.size) throw new FanfoldError(engineError(unreadable()));
    if (done) return false;
    if (!ArrayBuffer.isView(value)) throw new TypeError("The stream must give bytes, not text or objects.");
    this.bytesRead += value.byteLength;
    for (let at = 0; at < value.byteLength; at += PIECE_BYTES) {
      // A copy, since posting a view would copy all of its buffer, and the stream may use that again.
      this.ahead.push(
        new Uint8Array(value.buffer, value.byteOffset + at, Math.min(PIECE_BYTES, value.byteLength - at)).slice(),
      );
    }
    return true;
  }

  /** The next bytes, or null at the end. */
  async next() {
    while (this.ahead.length === 0 && (await this.readAhead()));
    return this.ahead.shift() ?? null;
  }

  /**
   * A sample, which takes nothing from what `next` will give.
   * @param {{ start: number, end: number }[]} ranges
   * @returns {Promise<import("../types.js").Pieces>}
   */
  async sample(ranges) {
    if (this.blob) return piecesOf(this.blob, ranges);
    let [bytes, counted, hasMore] = [0, 0, true];
    while (bytes <= ranges[0].end && (hasMore = await this.readAhead())) {
      for (; counted < this.ahead.length; counted++) bytes += this.ahead[counted].length;
    }
    const head = await new Blob(/** @type {Uint8Array<ArrayBuffer>[]} */ (this.ahead))
      .slice(0, ranges[0].end)
      .arrayBuffer();
    return { size: hasMore ? undefined : bytes, pieces: [[0, new Uint8Array(head)]] };
  }

  close() {
    // A stream that has failed has said so already.
    if (this.chunks || !this.blob)
      Promise.resolve()
        .then(() => (this.chunks ?? this.open()).return?.())
        .catch(() => {});
  }
}
