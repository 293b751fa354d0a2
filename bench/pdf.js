// A long PDF to CSV, beside two programs that only give its text.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { generated } from "./inputs.js";
import { inTurn, median, printTable, timed } from "./measuring.js";
import { checked, openFile, pauseToChoose, untilTableChanges, withPage } from "./page.js";
import { CSV, python } from "./programs.js";
import { FANFOLD, FOLDER, OPTIONS } from "./settings.js";

/** @param {string} path */
async function references(path) {
  return String((await readFile(path, "utf8")).match(/R\d{7}/g));
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} output
 */
async function run(program, args, output) {
  return { seconds: await timed(() => execFileSync(program, [...args, output], { stdio: "pipe" })), output };
}

/** @param {string} input */
function onPage(input) {
  return withPage(async (page) => {
    await pauseToChoose(page);
    let first = NaN;
    const whole = await timed(async () => {
      first = await untilTableChanges(page, "input", () => openFile(page, input));
      await checked(page);
    });
    return { first, whole };
  });
}

export async function pdf() {
  const [input, text] = [generated("statement", 2000), join(FOLDER, "out.txt")];
  const contenders = {
    "command line, with the guess": () => run(FANFOLD, ["convert", input, "-o"], CSV),
    "`pdftotext -layout`": () => run("pdftotext", ["-layout", input], text),
  };
  const times = await inTurn([contenders], references);
  // Once is enough, as it takes minutes.
  const seconds = await timed(() => python("pdfplumber_text.py", input, text));
  const [own] = Object.values(times);
  printTable(
    ["a PDF of 2,000 pages", "seconds", "times as long as Fanfold"],
    Object.entries({ ...times, pdfplumber: { seconds } }).map(([label, { seconds }]) => [
      label,
      seconds,
      seconds / own.seconds,
    ]),
  );
  const visits = [];
  for (let round = 0; round < OPTIONS.rounds; round++) visits.push(await onPage(input));
  printTable(
    ["the same in Chromium", "seconds"],
    [
      ["first rows", median(visits.map(({ first }) => first))],
      ["all pages read, guessed and checked", median(visits.map(({ whole }) => whole))],
    ],
  );
}
