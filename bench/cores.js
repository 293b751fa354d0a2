// What is harder to share among cores than `ledger` with its mapping: a report, a CSV file, and a file to be guessed.

import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { LEDGER_FIELDS, LEDGER_MAPPING, generated, ledgerMappingWith } from "./inputs.js";
import { inTurn, megabytes, printTable } from "./measuring.js";
import { ONE_READER, convert } from "./programs.js";
import { BENCH, FOLDER } from "./settings.js";

export async function cores() {
  const [ledger, csv] = [generated("ledger", 250), join(FOLDER, "ledger.csv")];
  renameSync((await convert(ledger, LEDGER_MAPPING)).output, csv);
  const fields = LEDGER_FIELDS.map(({ name, type }) => ({ name, type }));
  /** @type {[string, string, string | undefined][]} */
  const jobs = [
    ["`ledger`", ledger, LEDGER_MAPPING],
    ["`register`, totals checked", generated("register", 95_000), join(BENCH, "register.json")],
    [
      "`ledger` as CSV",
      csv,
      ledgerMappingWith("csv", { input: { delimiter: ",", header: true }, records: [{ name: "entry", fields }] }),
    ],
    ["`ledger` with no mapping", ledger, undefined],
  ];
  const times = await inTurn(
    jobs.map(([label, input, mapping]) => ({
      [label]: () => convert(input, mapping),
      [`${label}, alone`]: () => convert(input, mapping, ONE_READER),
    })),
  );
  const speed = (/** @type {string} */ label, /** @type {string} */ input) =>
    statSync(input).size / times[label].seconds;
  printTable(
    ["to CSV, all cores", "MB", "MB/s", "of `ledger`'s speed", "times as fast as one reader"],
    jobs.map(([label, input]) => [
      label,
      megabytes(statSync(input).size),
      megabytes(speed(label, input)),
      speed(label, input) / speed(jobs[0][0], ledger),
      times[`${label}, alone`].seconds / times[label].seconds,
    ]),
  );
}
