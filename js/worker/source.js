// Reads the user's file, and notices when it is no longer the file that was opened.

import { unreadable } from "../engine/errors.js";
import { held } from "../engine/reading.js";

const SEQUENTIAL_BYTES = 1 << 20;
const OPEN_STREAMS = 3;

/** Reads on from one offset. A stream is much faster than slices, and reads ahead while the engine works. */
export class Cursor {
  /**
   * @param {Blob} file
   * @param {number} offset
   */
  constructor(file, offset) {
    this.offset = offset;
    this.size = file.size;
    this.reader = (offset > 0 ? file.slice(offset) : file).stream().getReader({ mode: "byob" });
    this.buffer = new ArrayBuffer(SEQUENTIAL_BYTES);
  }

  /**
   * The next bytes, valid until the next call; none at the end.
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async next() {
    const { value } = await held(this.reader, this.reader.read(new Uint8Array(this.buffer))).catch((cause) =>
      Promise.reject(unreadable(cause)),
    );
    const bytes = value ?? new Uint8Array();
    this.buffer = bytes.buffer;
    this.offset += bytes.length;
    if (this.offset > this.size || (bytes.length === 0 && this.offset < this.size)) throw unreadable();
    return bytes;
  }
}

export class Source {
  /** @param {Blob} file */
  constructor(file) {
    this.file = file;
    /** @type {Cursor[]} */
    this.cursors = [];
  }

  /**
   * A short read is given whole. A long one is part of a pass, and may be given in part.
   * @param {number} offset
   * @param {number} length
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async read(offset, length) {
    if (length <= SEQUENTIAL_BYTES || offset + length === this.file.size) {
      const bytes = await this.file
        .slice(offset, offset + length)
        .arrayBuffer()
        .catch((cause) => Promise.reject(unreadable(cause)));
      if (bytes.byteLength !== length) throw unreadable();
      return new Uint8Array(bytes);
    }
    const cursor = this.cursors.find((open) => open.offset === offset) ?? new Cursor(this.file, offset);
    this.cursors = [cursor, ...this.cursors.filter((open) => open !== cursor)];
    for (const stale of this.cursors.splice(OPEN_STREAMS)) stale.reader.cancel().catch(() => {});
    return cursor.next();
  }
}
