// The engine behind a few calls whose arguments and results can be posted: a worker serves them in a
// browser, and in Node they are made directly.

/** Output, and time without any, after which a job lets its caller in. */
const ADVANCE_BYTES = 256 << 10;
const ADVANCE_MS = 30;

/**
 * @param {Blob} blob
 * @param {{ start: number, end: number }[]} ranges
 * @returns {Promise<import("../types.js").Pieces>}
 */
export async function piecesOf(blob, ranges) {
  /** @type {import("../types.js").Pieces["pieces"]} */
  const pieces = [];
  for (const { start, end } of ranges) pieces.push([start, new Uint8Array(await blob.slice(start, end).arrayBuffer())]);
  return { size: blob.size, pieces };
}

export class Session {
  /**
   * @param {import("../types.js").Engine} engine
   * @param {import("../types.js").ScratchFile} scratch
   * @param {import("./documents.js").Documents} documents
   */
  constructor(engine, scratch, documents) {
    this.documents = documents;
    this.engine = engine;
    this.scratch = scratch;
    /** @type {import("../types.js").EngineJob | undefined} */
    this.job = undefined;
  }

  /**
   * What to read for a sample; with no size, of a stream.
   * @param {number | undefined} size
   */
  ranges(size) {
    return this.engine.Sample.ranges(size);
  }

  /**
   * @template T
   * @param {import("../types.js").Pieces} pieces
   * @param {(sample: import("../types.js").EngineSample) => T} use
   * @param {string} [sheet]
   */
  withSample({ size, pieces }, use, sheet) {
    const sample = new this.engine.Sample(size, sheet);
    try {
      for (const [offset, bytes] of pieces) sample.add(offset, bytes);
      return use(sample);
    } finally {
      sample.free();
    }
  }

  /** @param {Blob} file */
  async piecesOfFile(file) {
    const whole = await this.documents.bytesOf(file);
    /** @type {import("../types.js").Pieces | undefined} */
    const ofDocument = whole && { size: file.size, pieces: [[0, whole]] };
    return ofDocument ?? piecesOf(file, this.ranges(file.size));
  }

  /** @param {Uint8Array} head */
  isDocument(head) {
    return this.engine.isDocument(head);
  }

  /** @param {string} password */
  addPassword(password) {
    this.documents.passwords.push(password);
  }

  /** @param {[pieces: import("../types.js").Pieces, hints: import("../package/index.js").Hint[], sheet?: string]} file */
  async guess([pieces, hints, sheet]) {
    if (pieces.pieces.slice(0, 1).some(([, head]) => this.isDocument(head.subarray(0, 8))))
      await this.documents.ready();
    return this.withSample(pieces, (sample) => sample.guess(hints), sheet);
  }

  /**
   * For each file of a batch: the other mapping that is to read it, if any. One that cannot be read is the job's to name.
   * @param {File[]} files
   * @param {import("../types.js").JobOrder} order
   */
  async ownMappings(files, { mapping, others = [] }) {
    const own = [];
    for (const file of others.length > 0 ? files : []) {
      const pieces = this.piecesOfFile(file);
      const chosen = pieces.then((read) => this.withSample(read, (sample) => sample.otherMapping(mapping, others)));
      own.push(await chosen.catch(() => null));
    }
    return own;
  }

  /** @param {File[]} files */
  async unzipped(files) {
    const all = [];
    for (const file of files) all.push(await this.documents.unzipped(file));
    return all.flat();
  }

  /** @param {Blob} file */
  async bytesOf(file) {
    return (await this.documents.bytesOf(file)) ?? new Uint8Array(await file.arrayBuffer());
  }

  /** @param {Blob[]} files */
  async areLayouts(files) {
    const answers = [];
    for (const file of files) answers.push(this.engine.isLayout(await this.bytesOf(file)));
    return answers;
  }

  /** @param {[only: [import("../types.js").Mapping, kind: number] | null, layout: Blob, data?: Blob]} order */
  async importLayout([only, layout, data = new Blob()]) {
    const bytes = await this.bytesOf(layout);
    return this.withSample(await this.piecesOfFile(data), (sample) => sample.importLayout(bytes, only));
  }

  /** @param {[mapping: import("../types.js").Mapping, isForPrint: boolean]} order */
  exportLayout([mapping, isForPrint]) {
    return this.engine.exportLayout(mapping, isForPrint);
  }

  /** @param {{ mapping: import("../types.js").Json, names: string[], options: import("../types.js").JobOptions, totalBytes?: number }} order */
  start({ mapping, names, options }) {
    this.job = new this.engine.Job(mapping, names, options, this.scratch);
  }

  /**
   * @param {Uint8Array | null | undefined} input The bytes that were needed, or null at their end.
   * @returns {Promise<import("../types.js").Advance>}
   */
  async advance(input) {
    const job = /** @type {import("../types.js").EngineJob} */ (this.job);
    if (job.holdsDocument()) await this.documents.ready();
    if (input) job.feed(input);
    else if (input === null) job.endSource();
    /** @type {import("../types.js").Advance["outputs"]} */
    const outputs = [];
    for (let bytes = 0, end = performance.now() + ADVANCE_MS; bytes < ADVANCE_BYTES && performance.now() < end;) {
      const step = job.step();
      if (step.type === "need") return { outputs, needs: step.source };
      if (step.type === "done") return { outputs, summary: job.summary() };
      if (step.type !== "output") continue;
      job.output({ append: (lent) => void (outputs.push([step.stream, lent.slice()]), (bytes += lent.length)) });
    }
    return { outputs };
  }
}
