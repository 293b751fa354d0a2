// `ledger` to Excel, beside `rust_xlsxwriter` and beside its own CSV.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { LEDGER_MAPPING, LEDGER_RECORD_BYTES, generated } from "./inputs.js";
import { inTurn, megabytes, printTable, timed } from "./measuring.js";
import { ONE_READER, convert, python } from "./programs.js";
import { FANFOLD, FOLDER } from "./settings.js";

const PEER = join(dirname(FANFOLD), "fanfold-xlsx-peer");

export async function excel() {
  const [input, output] = [generated("ledger", LEDGER_RECORD_BYTES), join(FOLDER, "out.xlsx")];
  const workbooks = {
    "`rust_xlsxwriter`": async () => ({ seconds: await timed(() => execFileSync(PEER, [input, output])), output }),
    "command line, all cores": () => convert(input, LEDGER_MAPPING, [], output),
    "command line, one reader": () => convert(input, LEDGER_MAPPING, ONE_READER, output),
  };
  /** @type {number[]} */
  const sizes = [];
  const times = await inTurn(
    [workbooks, { "the same to CSV, all cores": () => convert(input, LEDGER_MAPPING) }],
    async (path) => {
      sizes.push(statSync(path).size);
      return path === output ? python("sheet_digest.py", path) : "";
    },
  );
  const [peer, , , csv] = Object.values(times);
  printTable(
    ["`ledger`, a million rows to Excel", "seconds", "times as fast as the peer", "times CSV's time", "MB written"],
    Object.entries(times).map(([label, { seconds }], place) => [
      label,
      seconds,
      peer.seconds / seconds,
      seconds / csv.seconds,
      megabytes(sizes[place]),
    ]),
  );
}
