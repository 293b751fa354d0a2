// Gives an engine the readers of PDF, workbooks and zips, when its first such file comes.

import { documentsBindings } from "../built/documents-bindings.js";
import { HostError, isEngineError, unreadable } from "./errors.js";

/** As `limits::DOCUMENT_BYTES`. */
export const DOCUMENT_BYTES = 250_000_000;
const SIGNATURE_BYTES = 8;

export class Documents {
  /**
   * @param {import("../types.js").Engine} engine
   * @param {() => Promise<import("../types.js").DocumentAssets>} load
   */
  constructor(engine, load) {
    this.engine = engine;
    this.load = load;
    /** @type {string[]} */
    this.passwords = [];
    /** @type {Promise<ReturnType<typeof documentsBindings>> | undefined} */
    this.loading = undefined;
  }

  ready() {
    return (this.loading ??= this.load().then(async ({ module, passwords }) => {
      const readers = documentsBindings();
      await readers({ module_or_path: module });
      this.passwords.push(...passwords);
      this.engine.useDocuments({ open: (bytes) => this.open(readers, bytes) });
      return readers;
    }));
  }

  /**
   * @param {ReturnType<typeof documentsBindings>} readers
   * @param {Uint8Array} bytes
   */
  open(readers, bytes) {
    let refusal;
    for (const password of ["", ...this.passwords]) {
      try {
        return new readers.OpenDocument(bytes, password);
      } catch (thrown) {
        if (!isEngineError(thrown) || thrown.code !== "password") throw thrown;
        refusal = thrown;
      }
    }
    throw refusal;
  }

  /**
   * All the bytes of a file that is a document, whose readers are then ready.
   * @param {Blob} file
   */
  async bytesOf(file) {
    const read = (/** @type {Blob} */ blob) =>
      blob.arrayBuffer().then(
        (buffer) => new Uint8Array(buffer),
        (cause) => Promise.reject(unreadable(cause)),
      );
    if (!this.engine.isDocument(await read(file.slice(0, SIGNATURE_BYTES)))) return undefined;
    if (file.size > DOCUMENT_BYTES)
      throw new HostError(`A PDF, a workbook or a zip may have at most ${DOCUMENT_BYTES / 1e6} MB. Split it.`);
    await this.ready();
    return read(file);
  }

  /**
   * The file, or those in it if it is a zip.
   * @param {File} file
   */
  async unzipped(file) {
    const bytes = await this.bytesOf(file);
    const zip = bytes && (await this.ready()).Zip.open(bytes);
    try {
      return zip?.names().map((name, nth) => new File([zip.read(nth)], name)) ?? [file];
    } finally {
      zip?.free();
    }
  }
}
