// Where a job's output and its waiting rows go: memory while they are small, and otherwise the
// browser's private file system.

/** An input up to this size never touches the disk. */
const IN_MEMORY_BYTES = 16 << 20;
const BLOB_PART_BYTES = 8 << 20;

/** @param {unknown} [cause] */
function outOfRoom(cause) {
  return new HostError(
    "The browser has no room left for the result, so nothing was saved. Free some disk space, leave private browsing, or use the command line.",
    { cause },
  );
}

/** @returns {import("../types").Sink} */
function memorySink() {
  /** @type {Blob[]} */
  const parts = [];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let pending = [];
  let pendingBytes = 0;
  return {
    append(bytes) {
      pending.push(bytes.slice());
      pendingBytes += bytes.length;
      if (pendingBytes < BLOB_PART_BYTES) return;
      parts.push(new Blob(pending));
      [pending, pendingBytes] = [[], 0];
    },
    finish: () => proven(new Blob([...parts, ...pending])),
  };
}

/**
 * A browser that has run out of room may still give a Blob of the right size, which cannot be read.
 * @param {Blob} blob
 * @returns {Promise<Blob>}
 */
async function proven(blob) {
  const last = await blob
    .slice(-1)
    .arrayBuffer()
    .catch((cause) => Promise.reject(outOfRoom(cause)));
  if (last.byteLength !== Math.min(1, blob.size)) throw outOfRoom();
  return blob;
}

/**
 * @param {FileSystemSyncAccessHandle} access
 * @returns {import("../types").ScratchFile}
 */
function wholeTransfers(access) {
  return {
    write(bytes, offset) {
      try {
        if (access.write(bytes, { at: offset }) === bytes.length) return;
      } catch (cause) {
        throw outOfRoom(cause);
      }
      throw outOfRoom();
    },
    read(bytes, offset) {
      if (access.read(bytes, { at: offset }) !== bytes.length) throw new HostError("the temporary file is cut short");
    },
  };
}

/** One job's temporary files. The page deletes their folder. */
class Storage {
  /** @param {FileSystemDirectoryHandle} [folder] Absent where the browser gives none, as under `file://`. */
  constructor(folder) {
    this.folder = folder;
    /** @type {FileSystemSyncAccessHandle[]} */
    this.open = [];
  }

  /**
   * @param {string} name
   * @param {number} inputBytes
   */
  static async for(name, inputBytes) {
    if (inputBytes <= IN_MEMORY_BYTES) return new Storage();
    try {
      const root = await navigator.storage.getDirectory();
      return new Storage(await root.getDirectoryHandle(name, { create: true }));
    } catch {
      return new Storage();
    }
  }

  /**
   * @param {FileSystemDirectoryHandle} folder
   * @param {string} name
   */
  async create(folder, name) {
    try {
      const handle = await folder.getFileHandle(name, { create: true });
      const access = await handle.createSyncAccessHandle();
      this.open.push(access);
      return { handle, access };
    } catch (cause) {
      throw outOfRoom(cause);
    }
  }

  async scratch() {
    return this.folder && wholeTransfers((await this.create(this.folder, "scratch")).access);
  }

  /**
   * @param {import("../types").Stream} stream
   * @returns {Promise<import("../types").Sink>}
   */
  async sink(stream) {
    if (!this.folder) return memorySink();
    const { handle, access } = await this.create(this.folder, stream);
    const file = wholeTransfers(access);
    let size = 0;
    return {
      append(bytes) {
        file.write(bytes, size);
        size += bytes.length;
      },
      async finish() {
        access.close();
        const written = await handle.getFile();
        if (written.size !== size) throw outOfRoom();
        return proven(written);
      },
    };
  }

  /** Lets go of the files, so that they can be deleted. */
  close() {
    for (const access of this.open) access.close();
  }
}
