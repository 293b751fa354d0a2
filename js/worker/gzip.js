// The viewer needs to seek, so it is given a gzip file unpacked. A download streams the original.

import { HostError } from "../engine/errors.js";
import { Cursor, Source } from "./source.js";

const MAGIC_BYTES = 3;
const UNPACKED_LIMIT = 500_000_000;

/**
 * @param {import("../types.js").Engine} engine
 * @param {Blob} file
 */
export async function seekable(engine, file) {
  if (!engine.Unpacker.recognises(await new Source(file).read(0, Math.min(MAGIC_BYTES, file.size)))) return file;
  const [gunzip, cursor, parts] = [new engine.Unpacker(), new Cursor(file, 0), /** @type {Blob[]} */ ([])];
  for (let size = 0, isAtEnd = false; !isAtEnd;) {
    const bytes = await cursor.next();
    isAtEnd = bytes.length === 0;
    if (isAtEnd) gunzip.finish();
    else gunzip.feed(bytes);
    for (let piece; (piece = gunzip.take());) {
      if ((size += piece.length) > UNPACKED_LIMIT)
        throw new HostError(
          `This gzip file holds more than ${UNPACKED_LIMIT / 1e6} MB. Unpack it first, or use the command line.`,
        );
      parts.push(new Blob([piece]));
    }
  }
  gunzip.free();
  return new Blob(parts);
}
