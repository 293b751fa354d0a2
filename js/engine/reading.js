// Chromium collects a Blob's stream in the middle of a read if nothing else refers to it, and the read then never ends.

/** @type {Set<object>} */
const busyReaders = new Set();

/**
 * Keeps a reader alive until its read is over.
 * @template T
 * @param {object} reader
 * @param {Promise<T>} read
 */
export function held(reader, read) {
  busyReaders.add(reader);
  return read.finally(() => busyReaders.delete(reader));
}
