// Five people's jobs from start to finish, in both browsers.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, describe, test } from "node:test";
import { PACKAGE, ROOT, serve, servePage } from "./browsers.js";
import { eventually } from "./driver.js";
import { choose, download, enter, press, text, using } from "./either.js";
import { readElsewhere } from "./files.js";

const site = await servePage();
after(site.close);

const sum = (numbers) => numbers.reduce((total, number) => total + number);

/** A printed payroll register, with each employee's department, number and net pay in cents. */
function payroll(month) {
  const money = (cents) => (cents / 100).toLocaleString("en", { minimumFractionDigits: 2 }).padStart(12);
  const amounts = (gross) => money(gross) + money(gross / 5) + money(gross - gross / 5);
  const [lines, paid, totals] = [[], [], []];
  for (const [page, department] of ["BAKERY", "DAIRY", "DESPATCH", "OFFICE"].entries()) {
    lines.push(
      `${page ? "\f" : ""}PR220   PAYROLL REGISTER   PERIOD ENDING 0${month}/28/2026       PAGE ${page + 1}`,
      "",
      "  EMP NO  NAME                   GROSS         TAX         NET",
      "  ------  ----------------  ----------  ----------  ----------",
      `DEPARTMENT ${110 + page}  ${department}`,
    );
    const pay = Array.from(
      { length: 6 + page + month },
      (_, n) => 5 * (15_000 + (((n + page * 20) * 7919 * month) % 90_000)),
    );
    for (const gross of pay) {
      const number = String(paid.length * 37 + 5).padStart(6, "0");
      lines.push(
        `  ${number}  ${["LI, B", "VAN DER BERG, K", "OKAFOR, A"][paid.length % 3].padEnd(16)}${amounts(gross)}`,
      );
      paid.push([department, number, gross - gross / 5]);
    }
    totals.push(sum(pay));
    lines.push(`        DEPARTMENT TOTAL  ${amounts(sum(pay))}`);
  }
  return { report: [...lines, `        COMPANY TOTAL     ${amounts(sum(totals))}`, ""].join("\r\n"), paid };
}

const SETUP = `DATA survey;
INFILE "survey.dat" LRECL=14;
INPUT ID $ 1-4  REGION $ 5-6  AGE 7-8  WEIGHT 9-14 .3;
RUN;
`;
const SURVEY = "0001NE34001250\n0002SW71012000\n0003NE  000875\n0004NW65100001\n";

const COPYBOOK = `       01  ACCOUNT.
           05  ACCT-NO    PIC X(6).
           05  BALANCE    PIC S9(7)V99 COMP-3.
           05  FILLER     PIC X(2).
`;

/** In EBCDIC, with no line ends. The nth has a balance of minus n cents. */
function accounts(count, damaged) {
  const record = (_, place) => {
    const digits = (length) => String(place + 1).padStart(length, "0");
    return `c1${digits(5).replace(/./g, "f$&")}${place + 1 === damaged ? "00001a345c" : `${digits(9)}d`}4040`;
  };
  return Buffer.from(Array.from({ length: count }, record).join(""), "hex");
}

const SHEET = '\ufeff番号,氏名,カナ,金額\r\n00123,山田 太郎,ﾔﾏﾀﾞ,"312,500"\r\n00456,髙橋 花子,ﾀｶﾊｼ,"1,280,000"\r\n';

/** A portal made of the manual's own markup, script and policy, under Trusted Types. */
function servePortal() {
  const manual = readFileSync(join(ROOT, "docs/embedding.md"), "utf8");
  const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split("```")[0];
  const policy = manual.match(/^Content-Security-Policy: (.*)/m)[1];
  const headers = { "content-security-policy": `${policy}; require-trusted-types-for 'script'; trusted-types fanfold` };
  return serve(({ url }, response) => {
    const answer = (type, body) => response.writeHead(200, { "content-type": type, ...headers }).end(body);
    const module = join(PACKAGE, url.replace("/node_modules/fanfold", ""));
    if (url === "/")
      answer("text/html", `<!doctype html>${block("html")}<script type="module" src="/main.js"></script>`);
    else if (url === "/main.js") answer("text/javascript", block("js"));
    else answer("text/javascript", existsSync(module) ? readFileSync(module) : "");
  });
}

for (const name of ["Chromium", "Firefox"]) {
  describe(name, () => {
    const browser = using(name);
    let page;
    const visit = async (url = site.url) => (page = await browser.visit(url));
    afterEach(async () => {
      await page.evaluate(() => localStorage.clear());
      await page.close();
    });

    test("an accountant takes a register to Excel, and next month's needs one drop and one click", async () => {
      for (const month of [3, 4]) {
        const { report, paid } = payroll(month);
        await page?.close();
        await browser.open(
          await visit(),
          { [`pay-${month}.prn`]: report },
          /\b0 rejected\s+15 of 15 printed totals agree/,
        );
        if (month === 3) await choose(page, "Format", "Excel");
        await download(page);
        await eventually(() => browser.saved(`pay-${month}.xlsx`).includes("PK\x05\x06"), true);
        const [sheet] = Object.values(readElsewhere(browser.path("saved", `pay-${month}.xlsx`)));
        assert.deepEqual(
          sheet.rows
            .slice(4, -1)
            .map((row) => [row[1][1], row[2][1], row.at(-1)[0] !== "str" && Math.round(row.at(-1)[1] * 100)]),
          paid,
        );
      }
    });

    test("a statistician opens a survey with its SAS setup, filters it and saves Parquet", async () => {
      await browser.open(await visit(), { "survey.dat": SURVEY, "survey.sas": SETUP }, /4 read \+ 0 rejected/);
      await press(page, "Steps");
      await press(page, "Filter");
      await choose(page, "Column of condition 1", "AGE");
      await choose(page, "Comparison of condition 1", "is at least");
      await enter(page, "Value of condition 1", 65);
      await eventually(() => text(page, ".result .caption"), "2 rows");
      await choose(page, "Format", "Parquet");
      await download(page);
      await eventually(() => browser.saved("survey.parquet").endsWith("PAR1"), true);
      assert.deepEqual(
        readElsewhere(browser.path("saved", "survey.parquet")).rows.map((row) => row.map(([, value]) => value).join()),
        ["0002,SW,71,12.000", "0004,NW,65,100.001"],
      );
    });

    test("a migration engineer opens EBCDIC with its copybook, and finds the one bad packed field", async () => {
      const files = { "ACCT.DAT": accounts(5000, 3211), "ACCT.cpy": COPYBOOK };
      await browser.open(await visit(), files, /4,999 read \+ 1 rejected/);
      await press(page, "1 rejected");
      await press(page, "Line 3,211, position 7");
      await eventually(() => text(page, ".problem"), /^BALANCE: 1 line[^]*00 00 1A 34 5C are not a packed number/);
      await eventually(() => text(page, ".footer .place"), /^line 3,211 · position 7 · byte 0x00 at offset 41,736$/);
      await eventually(() => text(page, ".aside dl"), /Values\s+4,999[^]*Smallest\s+-50\.00/);
      await download(page);
      await press(page, "Take the good rows and the rejects");
      const good = Array.from(
        { length: 5000 },
        (_, n) => `A${String(n + 1).padStart(5, "0")},-${((n + 1) / 100).toFixed(2)}\n`,
      );
      await eventually(() => browser.saved("ACCT.csv"), "ACCT-NO,BALANCE\n" + good.toSpliced(3210, 1).join(""));
      await eventually(() => browser.saved("ACCT.rejects.csv"), /\nACCT.DAT,3211,BALANCE,[^\n]*\n$/);
    });

    test("a clerk turns a spreadsheet's CSV into Shift_JIS fixed width, by bytes", async () => {
      await browser.open(await visit(), { "transfers.csv": SHEET });
      await choose(page, "Format", "Fixed width");
      await choose(page, "Write in", "Shift_JIS");
      await choose(page, "Line ends", "CRLF");
      for (const [place, length] of [5, 12, 6, 10].entries())
        await enter(page, `Length of output field ${place + 1}`, length);
      await enter(page, "Pad with", 0);
      const written = ["00123山田 太郎   ﾔﾏﾀﾞ  0000312500", "00456髙橋 花子   ﾀｶﾊｼ  0001280000"];
      const shown = (start) => [start.textContent, start.dataset.ruler.slice(-2)];
      await eventually(() => page.$eval(">>> .first-bytes pre", shown), [written.join("\n"), "40"]);
      await download(page);
      await eventually(() => browser.saved("transfers.txt", "shift_jis"), written.join("\r\n") + "\r\n");
      assert.equal(readFileSync(browser.path("saved", "transfers.txt")).length, 2 * (5 + 12 + 6 + 10 + 2));
    });

    test("a portal's developer embeds the importer from the manual alone", async (context) => {
      const portal = await servePortal();
      context.after(portal.close);
      await browser.open(await visit(portal.url), { "stock.csv": 'Part number,Value\n0071,"1,200.50"\n0412,-44.60\n' });
      await page.$eval("fanfold-mapper", (mapper) => (mapper.receive = ({ rows }) => void (window.received = rows)));
      await press(page, "Import");
      await eventually(() => page.evaluate(() => "stock-mapping" in localStorage), true);
      assert.deepEqual(await page.evaluate(() => window.received), [
        { part: "0071", value: "1200.50" },
        { part: "0412", value: "-44.60" },
      ]);
    });
  });
}
