// Reads the user's file, and notices when it is no longer the file that was opened.

import { unreadable } from "../engine/errors.js";
import { held } from "../engine/reading.js";

const SEQUENTIAL_BYTES = 1 << 20;
const OPEN_STREAMS = 3;

/**
 * @param {Blob} file
 * @param {number} offset
 * @param {number} length
 */
async function slice(file, offset, length) {
  const part = file.slice(offset, offset + length);
  const bytes = await part.arrayBuffer().catch((cause) => Promise.reject(unreadable(cause)));
  if (bytes.byteLength !== part.size) throw unreadable();
  return new Uint8Array(bytes);
}

/**
 * A reader that fills the caller's buffer. Safari before 26.4 has none.
 * @param {Blob} blob
 */
function fillingReader(blob) {
  try {
    return blob.stream().getReader({ mode: "byob" });
  } catch {
    return undefined;
  }
}

/** Reads on from one offset. A stream is much faster than slices, and reads ahead while the engine works. */
export class Cursor {
  /**
   * @param {Blob} file
   * @param {number} offset
   */
  constructor(file, offset) {
    this.file = file;
    this.offset = offset;
    this.reader = fillingReader(offset > 0 ? file.slice(offset) : file);
    this.buffer = new ArrayBuffer(SEQUENTIAL_BYTES);
  }

  /**
   * The next bytes, valid until the next call; none at the end.
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async next() {
    const bytes = await (this.reader ? this.fill(this.reader) : slice(this.file, this.offset, SEQUENTIAL_BYTES));
    this.offset += bytes.length;
    if (this.offset > this.file.size || (bytes.length === 0 && this.offset < this.file.size)) throw unreadable();
    return bytes;
  }

  /** @param {ReadableStreamBYOBReader} reader */
  async fill(reader) {
    const { value: bytes = new Uint8Array() } = await held(reader, reader.read(new Uint8Array(this.buffer))).catch(
      (cause) => Promise.reject(unreadable(cause)),
    );
    this.buffer = bytes.buffer;
    return bytes;
  }

  close() {
    this.reader?.cancel().catch(() => {});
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
    if (length <= SEQUENTIAL_BYTES || offset + length === this.file.size) return slice(this.file, offset, length);
    const cursor = this.cursors.find((open) => open.offset === offset) ?? new Cursor(this.file, offset);
    this.cursors = [cursor, ...this.cursors.filter((open) => open !== cursor)];
    for (const stale of this.cursors.splice(OPEN_STREAMS)) stale.close();
    return cursor.next();
  }
}
