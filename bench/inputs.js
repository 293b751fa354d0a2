// The files that are converted, which are made once and kept, and their mappings.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BENCH, FOLDER, OPTIONS } from "./settings.js";

/** @typedef {{ name: string, start: number, length: number, type?: string }} Field */

export const LEDGER_MAPPING = join(BENCH, "ledger.json");
export const LEDGER_RECORD_BYTES = 121;
/** @type {Field[]} */
export const LEDGER_FIELDS = JSON.parse(readFileSync(LEDGER_MAPPING, "utf8")).records[0].fields;

/**
 * @param {string} script
 * @param {...(string | number)} args
 */
export function generated(script, ...args) {
  const path = join(FOLDER, `${[script, ...args].join(" ").replaceAll(/\W+/g, "-")}.txt`);
  if (!existsSync(path)) {
    execFileSync(OPTIONS.python, [join(BENCH, `${script}.py`), `${path}.partial`, ...args.map(String)]);
    renameSync(`${path}.partial`, path);
  }
  return path;
}

/**
 * Writes the ledger's mapping with some keys replaced, and gives its path.
 * @param {string} name
 * @param {object} keys
 */
export function ledgerMappingWith(name, keys) {
  const path = join(FOLDER, `${name}.json`);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(LEDGER_MAPPING, "utf8")), ...keys }));
  return path;
}

const ACCOUNT_FIELDS = [
  { name: "account", start: 1, length: 12 },
  { name: "owner", start: 13, length: 20 },
  { name: "branch", start: 33, length: 4, type: "integer" },
];

/** As duckdb_ledger.py has them in SQL. */
export const STEPS = {
  sort: { sort: ["account"] },
  aggregate: {
    aggregate: {
      by: ["account"],
      values: [
        { name: "entries", value: "count(*)" },
        { name: "total", value: "sum(amount)" },
        { name: "latest", value: "max(posted)" },
      ],
    },
  },
  join: {
    join: {
      source: "accounts",
      mapping: { version: 1, records: [{ name: "account", fields: ACCOUNT_FIELDS }] },
      on: ["account"],
    },
  },
};
