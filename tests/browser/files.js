// Inputs that several suites use, and a second opinion on outputs.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const STOCK = `Stock at month end
CODE  ITEM            COUNTED         VALUE
0071  Hex bolt        2026-01-31   1,200.50
0412  Seal kit, big   2026-02-01     -44.60
1300  Café filter     2026-02-02       0.07
`;

export const STOCK_CSV = `CODE,ITEM,COUNTED,VALUE
0071,Hex bolt,2026-01-31,1200.50
0412,"Seal kit, big",2026-02-01,-44.60
1300,Café filter,2026-02-02,0.07
`;

/** A mapping of one record type, from `[name, start, length, other keys]` for each field. */
export function flat(fields, input = {}) {
  return {
    input,
    records: [{ name: "row", fields: fields.map(([name, start, length, rest]) => ({ name, start, length, ...rest })) }],
  };
}

function inPython(script, path) {
  const file = fileURLToPath(new URL(script, import.meta.url));
  return JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [file, path], { encoding: "utf8" }));
}

/** A workbook's sheets, once LibreOffice has worked out each formula to the value that is saved with it. */
export function recalculated(path) {
  return inPython("../read_workbook.py", path);
}

/** What a library that is not ours makes of an Excel, Parquet or XML file. */
export function readElsewhere(path) {
  return inPython("read_back.py", path);
}
