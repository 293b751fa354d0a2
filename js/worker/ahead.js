// A file for the engine to read without waiting. It is streamed ahead of where the engine last read.

import { unreadable } from "../engine/errors.js";
import { Cursor } from "./source.js";

const CHUNK_BYTES = 1 << 20;
const AHEAD_BYTES = 4 << 20;

export class ReadAhead {
  /** @param {Blob} file */
  constructor(file) {
    this.file = file;
    this.size = file.size;
    /** @type {Uint8Array<ArrayBuffer>[]} The bytes from `offset` to `end`. */
    this.chunks = [];
    this.offset = 0;
    this.end = 0;
    this.bytesTaken = 0;
    /** @type {ArrayBuffer[]} */
    this.spent = [];
    /** @type {Cursor | undefined} */
    this.cursor = undefined;
  }

  get isLow() {
    return this.end < Math.min(this.size, this.offset + AHEAD_BYTES);
  }

  async fill() {
    const cursor = (this.cursor ??= new Cursor(this.file, this.end));
    while (this.isLow) {
      cursor.buffer = this.spent.pop() ?? new ArrayBuffer(CHUNK_BYTES);
      this.chunks.push(await cursor.next());
      this.end = cursor.offset;
    }
  }

  /**
   * Gives the number of bytes, which is 0 only at the end.
   * @param {Uint8Array} buffer
   * @param {number} offset
   */
  take(buffer, offset) {
    if (offset !== this.offset || this.chunks.length === 0) this.readAtOnce(offset);
    const [chunk] = this.chunks;
    const count = Math.min(chunk.length, buffer.length);
    buffer.set(chunk.subarray(0, count));
    if (count < chunk.length) this.chunks[0] = chunk.subarray(count);
    else if (this.chunks.shift() && this.cursor && chunk.buffer.byteLength === CHUNK_BYTES)
      this.spent.push(chunk.buffer);
    this.offset = offset + count;
    this.bytesTaken += count;
    return count;
  }

  /**
   * For a jump, or where the engine has outrun the stream.
   * @param {number} offset
   */
  readAtOnce(offset) {
    this.cursor?.close();
    const slice = this.file.slice(offset, offset + CHUNK_BYTES);
    const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(slice));
    if (bytes.length !== slice.size) throw unreadable();
    [this.cursor, this.chunks, this.spent, this.end] = [undefined, [bytes], [], offset + bytes.length];
  }
}
