// Generated from the Rust types by `cargo xtask schema`.

export type FieldType = "text" | "integer" | "decimal" | "float" | "date" | "time" | "datetime" | "boolean";
export type BlankLines = "skip" | "skip_empty" | "keep";
/**
 * Four bytes before each record: its length in two, and two zeros. `Little` reverses all four, and
 * `Exclusive` leaves them out of the length.
 */
export type RecordPrefix =
  ("rdw_exclusive" | "rdw_little" | "rdw_little_exclusive" | "length_little") | "rdw" | "length";
export type CarriageControl = "asa" | "overprint";
export type ByteOrder = "big" | "little";
/**
 * How a mainframe keeps a number.
 */
export type Storage = "zoned" | "packed" | "binary" | "bcd" | "hex_float" | "float";
/**
 * What becomes of a line that no record type takes.
 */
export type OtherLines = "reject" | "leave_out";
/**
 * Conditions that must all hold. In JSON, a single one needs no list.
 */
export type Match = Condition | Condition[];
export type StopAlign = "left" | "centre" | "right";
/**
 * What every position and length counts.
 */
export type Positions = "characters" | "bytes" | "cells";
export type PrinterCodes = "pcl";
export type Align = "left" | "right";
export type Fill = "down";
/**
 * A value that has no positions: where the record stands, or the whole text of its line.
 */
export type Origin = "file" | "line" | "page" | "occurrence" | "text";
/**
 * What stands between the pieces of a text that is on several lines.
 */
export type Joint = ("space" | "line") | "mid_word";
/**
 * What becomes of zeros in front of an integer, which may show that it is a code after all.
 */
export type LeadingZeros = "drop" | "reject";
/**
 * What becomes of a text that is too long for its field.
 */
export type Overflow = "reject" | "truncate";
export type Sign = ("leading" | "trailing") | "none";
/**
 * What becomes of stars that stand for a number too large for its column.
 */
export type Stars = "reject" | "null";
export type Format = "csv" | "tsv" | "json" | "jsonl" | "xml" | "xlsx" | "parquet" | "fixed" | "text";
/**
 * What becomes of text that a spreadsheet would run.
 */
export type Formulas = "escape" | "keep";
export type LineEnd = ("lf" | "crlf" | "cr" | "none") | "nel";
export type Orientation = "portrait" | "landscape";
export type Paper = "a4" | "a3" | "letter" | "legal";
/**
 * A text, or whether there is to be the one that the report prints.
 */
export type Title = boolean | string;
/**
 * Which occurrences take room in the line.
 */
export type Stored = "all" | "used";
/**
 * When rows are rejects if their total or footing never comes.
 */
export type Required = boolean | Exception;
export type Exception = "unless_alone";
export type Role = "data" | "part" | "page" | "footing" | "ignore";
export type Table = string | boolean;
/**
 * What becomes of text outside every field.
 */
export type Unmapped = "reject" | "ignore";
export type Step =
  | {
      filter: string;
    }
  | {
      compute: Computed;
    }
  | {
      select: string[];
    }
  | {
      split: Split;
    }
  | {
      split_rows: SplitRows;
    }
  | {
      sort: string[];
    }
  | {
      merge: string[];
    }
  | {
      distinct: string[];
    }
  | {
      aggregate: Aggregate;
    }
  | {
      join: Join;
    }
  | {
      pivot: Pivot;
    }
  | {
      unpivot: Unpivot;
    }
  | {
      running_total: Window;
    }
  | {
      share: Window;
    }
  | {
      previous: Window;
    }
  | {
      carry: Computed;
    }
  | {
      compare: Compare;
    };
export type Ignore = "leading_zeros" | "case" | "blanks";
export type JoinKind = "inner" | "left" | "right" | "full" | "left_only" | "right_only";
export type Per = "month" | "quarter" | "year";

export interface Types {
  column: WantedColumn;
  mapping: Mapping;
  reject: Reject;
  summary: Summary;
}
/**
 * A column that a portal asks for.
 */
export interface WantedColumn {
  /**
   * What the user sees in place of the name.
   */
  label?: string;
  /**
   * The key that its values have in each row.
   */
  name: string;
  /**
   * Whether it must be matched, and have a value in every row.
   */
  required?: boolean;
  type?: FieldType & string;
}
export interface Mapping {
  expect?: Expect;
  input?: Input;
  name?: string;
  notes?: string;
  output?: Output;
  records?: Record[];
  results?: ResultTable[];
  steps?: Step[];
  version: number;
}
export interface Expect {
  /**
   * The fields that were never empty, each as `record.field`.
   */
  filled?: string[];
  /**
   * The lines of column headings. A word of question marks stands for any word.
   */
  headings?: string[];
  /**
   * The characters in a row's line, with or without the blanks at its end.
   */
  width?: number | null;
}
/**
 * The settings, in the order in which they apply.
 */
export interface Input {
  add_characters?: number;
  add_lines?: number;
  /**
   * Whether every byte is data. A packed or binary field implies it, as does a length field.
   */
  binary?: boolean;
  blank_lines?: BlankLines;
  /**
   * What stands before each block of records that have a prefix or a length field.
   */
  block_prefix?: RecordPrefix | null;
  /**
   * Whether rules, bars and box characters are decoration.
   */
  borders?: boolean;
  carriage_control?: CarriageControl | null;
  /**
   * The line of column headings, as it stands on a page for which the positions hold.
   */
  column_headings?: string | null;
  delimiter?: string | null;
  encoding?: string | null;
  header?: boolean;
  length_field?: LengthField | null;
  max_line_length?: number | null;
  max_rows?: number | null;
  other_lines?: OtherLines;
  pages?: Pages | null;
  pdf?: Pdf | null;
  positions?: Positions;
  printer_codes?: PrinterCodes | null;
  record_length?: number | null;
  record_prefix?: RecordPrefix | null;
  section?: Section | null;
  sheet?: Sheet | null;
  side_by_side?: SideBySide | null;
  /**
   * Lines to remove from the head, though they may be rows.
   */
  skip_lines?: number;
  tab_size?: number | null;
  /**
   * Whether a row that looks like a line of totals is read all the same.
   */
  totals_are_rows?: boolean;
  unquoted?: boolean;
}
/**
 * A whole number in each record. Its value, by `times` and with `add`, is the record's length from position 1.
 */
export interface LengthField {
  add?: number;
  byte_order?: ByteOrder;
  length: number;
  start: number;
  storage: Storage;
  times?: number;
}
/**
 * Where pages start, besides at form feeds: after `lines` lines, or `offset` lines from a match.
 */
export interface Pages {
  lines?: number | null;
  match?: Match;
  offset?: number;
}
/**
 * One test: `text`, `mask`, `regex`, `hex`, `page_line` or `any`. The other keys say where and how.
 */
export interface Condition {
  any?: Match[];
  every_pages?: number | null;
  field?: string | null;
  /**
   * Bytes of a binary file, such as `00 1C`.
   */
  hex?: string | null;
  ignore_case?: boolean;
  line?: number;
  mask?: string | null;
  not?: boolean;
  page_line?: number | null;
  regex?: string | null;
  start?: number | null;
  text?: string | null;
}
/**
 * Distances are in points, from the page's left edge.
 */
export interface Pdf {
  /**
   * Where position 1 is. Without it, the margin and the stops are found from each file.
   */
  margin?: number | null;
  /**
   * Such as `2-5,8,10-`.
   */
  pages?: string | null;
  /**
   * With none, the font is monospaced and the grid is its own.
   */
  stops?: Stop[];
}
/**
 * A strip of the page, from the end of the one before it, and the positions that it gets.
 */
export interface Stop {
  align: StopAlign;
  /**
   * Where its texts start, end or centre.
   */
  at: number;
  length: number;
  until: number;
}
/**
 * The only lines that are read: from each line that fits `from`, up to the next that fits `until`.
 */
export interface Section {
  from?: Match;
  until?: Match;
}
export interface Sheet {
  /**
   * It may be left out if only one sheet has cells.
   */
  name?: string | null;
  /**
   * The positions that each column gets, to read the sheet as a printed report. An empty list is filled from each
   * file. Without it, the sheet is read as comma-separated values.
   */
  widths?: number[] | null;
}
/**
 * Columns that are read one after the other, as in a newspaper.
 */
export interface SideBySide {
  from?: Match;
  /**
   * The position at which each starts.
   */
  starts?: number[];
  until?: Match;
}
export interface Output {
  bom?: boolean;
  date_format?: string | null;
  decimal_mark?: string | null;
  delimiter?: string | null;
  encoding?: string | null;
  fields?: Field[];
  format?: Format;
  formulas?: Formulas;
  header?: boolean | null;
  header_records?: Control[];
  line_end?: LineEnd | null;
  pad?: string | null;
  per_file?: boolean;
  positions?: Positions | null;
  record_length?: number | null;
  record_prefix?: RecordPrefix | null;
  table?: string | null;
  trailer_records?: Control[];
  unquoted?: boolean;
  workbook?: Workbook;
}
export interface Field {
  /**
   * The label that the value follows.
   */
  after?: string | null;
  align?: Align | null;
  /**
   * The text that ends the value.
   */
  before?: string | null;
  byte_order?: ByteOrder;
  check?: string | null;
  /**
   * In a delimited file's header, or in the table that is written: the column, if `name` does not name it.
   */
  column?: string | null;
  currency?: string | null;
  decimal_mark?: string | null;
  /**
   * Digits to write after a printed point.
   */
  decimals?: number | null;
  /**
   * The most digits to write, decimals included, where the field has room for more.
   */
  digits?: number | null;
  encoding?: string | null;
  extract?: string | null;
  fill?: Fill | null;
  /**
   * The field that starts a new transaction wherever it is printed.
   */
  fill_stops_at?: string | null;
  first_year?: number | null;
  format?: string | null;
  from?: Origin | null;
  grouping?: string | null;
  /**
   * Negative for zeros that stand unprinted before the point.
   */
  implied_decimals?: number | null;
  join?: Joint;
  last_word?: number | null;
  leading_zeros?: LeadingZeros;
  length?: number | null;
  line?: number;
  lines?: number;
  name: string;
  negative?: string | null;
  null_values?: string[];
  /**
   * Tried in turn on a date or time that is not in `format`.
   */
  other_formats?: string[];
  overflow?: Overflow;
  pad?: string | null;
  /**
   * An edited COBOL picture to write a number by, such as `-ZZ,ZZ9.99`.
   */
  picture?: string | null;
  positive?: string | null;
  /**
   * Whether a value that is too long pushes the rest of its line to the right.
   */
  pushes?: boolean;
  required?: boolean;
  sign?: Sign | null;
  skip?: boolean;
  stars?: Stars;
  start?: number | null;
  storage?: Storage | null;
  /**
   * A text to write in every record, in place of a column.
   */
  text?: string | null;
  tolerance?: number | null;
  trim?: boolean;
  type?: FieldType;
  /**
   * In a header or trailer record: an expression over all the rows.
   */
  value?: string | null;
  /**
   * Which word it is: from 1, or back from -1.
   */
  word?: number | null;
  /**
   * For a date with no year: the field of a heading, as `record.field`, with the year or the first day.
   */
  year_from?: string | null;
  /**
   * Likewise, with the last day.
   */
  year_until?: string | null;
}
/**
 * A record of a fixed-width output that stands before or after all the rows.
 */
export interface Control {
  fields: Field[];
}
export interface Workbook {
  /**
   * Excel's format code for decimals of up to two places.
   */
  amounts?: string | null;
  /**
   * Excel's format code for dates.
   */
  dates?: string | null;
  /**
   * By default, as each sheet's width asks.
   */
  orientation?: Orientation | null;
  paper?: Paper | null;
  sheets?: Worksheet[];
  /**
   * By default there is one if any printed total is checked.
   */
  tie_out?: boolean | null;
  title?: Title;
  /**
   * Whether each sheet ends in a row of totals.
   */
  totals?: boolean;
}
/**
 * The sheet of one table.
 */
export interface Worksheet {
  /**
   * Excel's format codes, by column.
   */
  formats?: {
    [k: string]: string;
  };
  /**
   * By default, the table's.
   */
  name?: string | null;
  /**
   * The column at each change of which there is a subtotal.
   */
  subtotals?: string | null;
  /**
   * The columns that totals and subtotals add up. By default, those that are known to.
   */
  sums?: string[] | null;
  table: string;
}
export interface Record {
  /**
   * For a part: whether it stands above its parent's line.
   */
  above?: boolean;
  /**
   * Whether it also takes the lines below that have its labels.
   */
  block?: boolean;
  /**
   * For a total: the fields that the rows under one total have in common.
   */
  by?: string[];
  children?: Record[];
  fields?: Field[];
  key?: string[];
  lines?: number;
  match?: Match;
  name: string;
  occurs?: Occurs | null;
  required?: Required;
  role?: Role;
  table?: Table;
  total?: boolean;
  unmapped?: Unmapped;
  until?: Match;
}
/**
 * The record's fields stand where they do in the first occurrence. All positions are those of a line
 * that has every occurrence.
 */
export interface Occurs {
  /**
   * The field that says how many are used.
   */
  depending_on?: string | null;
  /**
   * Of one occurrence.
   */
  length: number;
  start: number;
  stored?: Stored;
  /**
   * How many there are, or at most.
   */
  times?: number;
}
export interface ResultTable {
  /**
   * A table that is read, or an earlier result. By default, the only table.
   */
  from?: string | null;
  name: string;
  steps?: Step[];
}
export interface Computed {
  name: string;
  /**
   * An expression.
   */
  value: string;
}
export interface Split {
  field: string;
  fields: Field[];
}
/**
 * A row for each item of the list in a column.
 */
export interface SplitRows {
  /**
   * What stands between two items, as a line end always may.
   */
  at?: string | null;
  field: string;
}
export interface Aggregate {
  by?: string[];
  values?: Computed[];
}
export interface Join {
  /**
   * The ways in which two texts may differ, and still be one key.
   */
  ignore?: Ignore[];
  kind?: JoinKind;
  mapping: Mapping;
  on: string[];
  /**
   * The right side's keys, if they have other names.
   */
  right_on?: string[];
  /**
   * The name under which the right side's files are given.
   */
  source: string;
}
/**
 * A row for each value of `by`, and a column for each of `across`.
 */
export interface Pivot {
  across: string;
  by?: string[];
  /**
   * The values that get a column, in this order. By default, all that there are.
   */
  columns?: string[];
  /**
   * What dates are gathered by.
   */
  per?: Per | null;
  /**
   * The name of a last column, whose value is over all of the row.
   */
  total?: string | null;
  /**
   * An expression over each cell's rows.
   */
  value: string;
}
/**
 * A row for each group of columns.
 */
export interface Unpivot {
  groups: ColumnGroup[];
  /**
   * The column that takes each group's label.
   */
  name: string;
  /**
   * The columns that take its values.
   */
  values: string[];
}
export interface ColumnGroup {
  /**
   * One for each of `values`; an empty name where it has none.
   */
  columns: string[];
  /**
   * By default, the name of its first column.
   */
  label?: string | null;
}
/**
 * A new column, made of another one's values in the rows that are alike in `by`.
 */
export interface Window {
  by?: string[];
  name: string;
  of: string;
}
/**
 * A row for each key of two periods, with what has changed.
 */
export interface Compare {
  /**
   * The earlier period and the later. By default, the last two.
   *
   * @minItems 2
   * @maxItems 2
   */
  between?: [string, string] | null;
  /**
   * Those that are compared.
   */
  columns?: string[];
  on: string[];
  /**
   * The column that tells the periods apart.
   */
  period: string;
  /**
   * Those that are only shown, from the later row if there is one.
   */
  show?: string[];
}
/**
 * A line that became no data.
 */
export interface Reject {
  field?: string | null;
  file: string;
  /**
   * As an editor numbers it, or the record's number where there are no line ends.
   */
  line: number;
  reason: string;
  text: string;
}
export interface Summary {
  blank: number;
  /**
   * Text values that were given a leading `'`.
   */
  formulas_escaped: number;
  header: number;
  ignored: number;
  /**
   * One for each record type, in document order.
   */
  kinds: KindCount[];
  /**
   * Outside the section, or of no record type where such lines are left out.
   */
  left_out: number;
  /**
   * Always the sum of [`Summary::accounts`] and `rejected`.
   */
  lines: number;
  /**
   * The sheets of a workbook that were started because the one before was full.
   */
  overflow_sheets: number;
  /**
   * Printed over the line above, and merged into it.
   */
  overprinted: number;
  pages: number;
  read: number;
  rejected: number;
  /**
   * Taken off the head of a file by `add_lines` or `skip_lines`.
   */
  removed: number;
  /**
   * The steps of each result that was worked out.
   */
  results: ResultCount[];
  /**
   * Rows that were read, and that a step or the output then rejected.
   */
  rows_rejected: number;
  /**
   * The account of each join's right side.
   */
  sources: SourceSummary[];
  steps: StepCount[];
  /**
   * Whether `max_rows` ended the job.
   */
  stopped_early: boolean;
  totals_agreed: number;
  totals_checked: number;
}
export interface KindCount {
  /**
   * Lines that it took and that were not rejected.
   */
  lines: number;
  name: string;
  rejected: number;
  rows: number;
  totals_differ: number;
}
export interface ResultCount {
  name: string;
  rows: number;
  steps: StepCount[];
}
export interface StepCount {
  /**
   * For a comparison.
   */
  changes?: Changes | null;
  /**
   * Rows in which a sum is empty because one of its values is.
   */
  emptied: number;
  /**
   * For a join.
   */
  matches?: Matches | null;
  /**
   * For a join in which more rows could match.
   */
  near_match?: NearMatch | null;
  rejected: number;
  /**
   * Rows that came out of it.
   */
  rows: number;
  step: string;
}
/**
 * The two periods that were compared, and the keys by what has become of them.
 */
export interface Changes {
  after: string;
  before: string;
  changed: number;
  gone: number;
  new: number;
  same: number;
}
/**
 * The rows on each side of a join, and how many of them have a match.
 */
export interface Matches {
  left: number;
  left_matched: number;
  right: number;
  right_matched: number;
}
/**
 * Two keys that would match if the join ignored more.
 */
export interface NearMatch {
  /**
   * All that the near matches differ in.
   */
  ignore: Ignore[];
  left: string;
  right: string;
}
export interface SourceSummary {
  name: string;
  summary: Summary;
}
