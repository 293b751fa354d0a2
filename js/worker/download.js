// Runs one download's job, from the user's files to Blobs.

import { engineError, isEngineError } from "../engine/errors.js";
import { Session } from "../engine/session.js";
import { ReadAhead } from "./ahead.js";
import { Storage, blobScratch } from "./sinks.js";
import { Cursor, Source } from "./source.js";

const PROGRESS_MS = 100;

/**
 * A job for one part of the file. The first part finds out whether there can be others, and if not takes it all.
 * @param {() => import("../types.js").EngineJob} newJob
 * @param {File} file
 * @param {string} part
 */
function partJob(newJob, file, part) {
  const [job, ahead] = [newJob(), new ReadAhead(file)];
  try {
    job.takePart(part, ahead);
    return { job, ahead };
  } catch (refusal) {
    if (!isEngineError(refusal) || !part.startsWith("1/")) throw refusal;
    job.free();
    return { job: newJob() };
  }
}

/**
 * A stream that was opened before the file changed would not say so; a fresh read does.
 * @param {File} file
 */
function checkUnchanged(file) {
  return new Source(file).read(0, Math.min(1, file.size));
}

/**
 * Gives the job the file's next bytes, and says how many.
 * @param {import("../types.js").EngineJob} job
 * @param {Cursor} cursor
 * @param {File} file
 * @param {import("../engine/documents.js").Documents} documents
 */
async function supply(job, cursor, file, documents) {
  try {
    if (job.holdsDocument()) await documents.ready();
    const bytes = await cursor.next();
    if (bytes.length > 0) job.feed(bytes);
    else await checkUnchanged(file).then(() => job.endSource());
    return bytes.length;
  } catch (thrown) {
    job.failSource(engineError(thrown));
    return 0;
  }
}

/**
 * @param {import("../engine/documents.js").Documents} documents
 * @param {{ files: File[], order: import("../types.js").JobOrder, folder: string }} job
 * @param {(event: import("../types.js").WorkerEvent) => void} tell
 */
export async function runJob(documents, { files, order, folder }, tell) {
  const [{ engine }, { mapping, options, part }] = [documents, order];
  const own = await new Session(engine, blobScratch(), documents).ownMappings(files, order);
  const storage = await Storage.for(
    folder,
    files.reduce((bytes, file) => bytes + file.size, 0),
  );
  storage.prefix = part?.replace("/", "-of-") ?? "";
  try {
    const [names, scratch] = [files.map((file) => file.name), await storage.scratch()];
    const newJob = () => new engine.Job(mapping, names, options, scratch, own);
    const { job, ahead } = part ? partJob(newJob, files[0], part) : { job: newJob() };
    if (ahead && part?.startsWith("1/")) tell({ isCut: true });
    /** @type {Map<import("../types.js").Stream, import("./sinks.js").FileSink>} */
    const sinks = new Map();
    if (job.fileName()) sinks.set("table", await storage.sink("table"));
    if (options.list_rejects) sinks.set("rejects", await storage.sink("rejects"));
    if (options.list_left_out) sinks.set("left_out", await storage.sink("left_out"));
    if (options.audit) sinks.set("audit", await storage.sink("audit"));

    /** @type {Cursor | undefined} */
    let cursor;
    for (let read = 0, reportAt = 0; ;) {
      if (ahead?.isLow) await ahead.fill();
      const step = job.step();
      if (step.type === "done") break;
      if (step.type === "output") job.output(/** @type {import("../types.js").Sink} */ (sinks.get(step.stream)));
      if (step.type === "need") {
        if (step.offset === 0 || !cursor) cursor = new Cursor(files[step.source], 0);
        read += await supply(job, cursor, files[step.source], documents);
      } else if (step.type === "working" && performance.now() > reportAt) {
        tell({ report: { progress: { read: ahead?.bytesTaken ?? read, share_written: step.share_written } } });
        reportAt = performance.now() + PROGRESS_MS;
      }
    }
    if (ahead) await checkUnchanged(files[0]);

    /** @type {[import("../types.js").Stream, Blob][]} */
    const blobs = [];
    for (const [stream, sink] of sinks) blobs.push([stream, await sink.finish()]);
    return {
      report: {
        done: {
          summaries: [job.summary()],
          outcomes: job.outcomes(),
          excerpt: job.excerpt(),
          file_name: job.fileName(),
        },
      },
      blobs,
    };
  } finally {
    storage.close();
  }
}
