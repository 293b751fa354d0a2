// The contenders that are programs: the command line, and the peers in Python.

import { execFileSync, spawn } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { timed } from "./measuring.js";
import { BENCH, FANFOLD, FOLDER, OPTIONS } from "./settings.js";

/** @typedef {import("./measuring.js").Run} Run */

export const CSV = join(FOLDER, "out.csv");
export const ONE_READER = ["--readers", "1"];

/**
 * @param {string} input
 * @param {string | undefined} mapping With none, the guess is taken as it is.
 * @param {string[]} args
 * @returns {Promise<Run>}
 */
export async function convert(input, mapping, args = [], output = CSV) {
  const all = ["convert", input, ...(mapping ? ["-m", mapping] : ["--accept-guess"]), "-o", output, ...args];
  return { seconds: await timed(() => execFileSync(FANFOLD, all, { stdio: "pipe" })), output };
}

/**
 * The most memory that a conversion has had at once, in bytes, as last seen before it ended. Only Linux tells.
 * @param {string} input
 * @param {string} mapping
 * @param {string[]} args
 */
export async function peakMemory(input, mapping, args = []) {
  const child = spawn(FANFOLD, ["convert", input, "-m", mapping, ...args], { stdio: "ignore" });
  let peak = NaN;
  while (child.exitCode === null && child.signalCode === null) {
    const status = await readFile(`/proc/${child.pid}/status`, "utf8").catch(() => "");
    peak = Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) * 1024 || peak;
    await sleep(2);
  }
  if (child.exitCode !== 0) throw new Error(`the conversion of ${input} failed`);
  return peak;
}

/**
 * @param {string} script
 * @param {string[]} args
 */
export function python(script, ...args) {
  return execFileSync(OPTIONS.python, [join(BENCH, script), ...args], { encoding: "utf8" });
}

/**
 * @param {"polars" | "duckdb"} name
 * @param {string} input
 * @param {string} output
 * @param {string[]} args
 * @returns {Promise<Run>}
 */
export async function peer(name, input, output, ...args) {
  let inner = NaN;
  const seconds = await timed(() => (inner = Number(python(`${name}_ledger.py`, input, output, ...args))));
  return { seconds, inner, output };
}
