// `cargo xtask bench [--large] [JOB…]`: times Fanfold and its peers in turn, checks that they write the same, and
// prints the tables of docs/performance.md.

import { mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { containers } from "./containers.js";
import { cores } from "./cores.js";
import { encodings } from "./encodings.js";
import { excel } from "./excel.js";
import { hint } from "./hint.js";
import { largePage } from "./large-page.js";
import { largeSteps } from "./large-steps.js";
import { ledger } from "./ledger.js";
import { parquet } from "./parquet.js";
import { pdf } from "./pdf.js";
import { piped } from "./piped.js";
import { FOLDER, OPTIONS } from "./settings.js";
import { shapes } from "./shapes.js";
import { steps } from "./steps.js";

const USUAL = { ledger, encodings, excel, parquet, shapes, cores, steps, containers, hint, piped, pdf };
/** @type {Record<string, () => Promise<void>>} */
const JOBS = { ...USUAL, "large-page": largePage, "large-steps": largeSteps };

const names = OPTIONS.jobs.length > 0 ? OPTIONS.jobs : Object.keys(OPTIONS.large ? JOBS : USUAL);
const unknown = names.find((name) => !Object.hasOwn(JOBS, name));
if (unknown) {
  console.error(`there is no job "${unknown}"; there are ${Object.keys(JOBS).join(", ")}`);
  process.exit(2);
}
mkdirSync(FOLDER, { recursive: true });
console.log(`${availableParallelism()} cores of ${cpus()[0].model}; medians of ${OPTIONS.rounds} rounds`);
for (const name of names) await JOBS[name]();
