// The types of the headless API.

import type { Format, Mapping, Reject, Summary } from "./generated.js";

export type * from "./generated.js";

/** Bytes, which may be gzip, a PDF or a workbook: a File, a Blob, a web stream or a Node stream. */
export type Source = Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/**
 * Text, dates and times are strings, and so are decimals, with their exact digits. An integer is a
 * number, or a bigint if a number would round it.
 */
export type Value = string | number | bigint | boolean | null;

export type Row = Record<string, Value>;

/**
 * What a line is, and so those like it; where the rows have a column; or a line of the one table to read. Lines and
 * positions count from 1.
 */
export type Hint =
  | { line: number; is: "row" | "heading" | "more" | "total" | "names" | "ignore" }
  | { start: number; length: number }
  | { only: number };

export interface Question {
  message: string;
  /** The numbers of the lines that it is about. */
  lines: number[];
  /** To answer, guess again with the hint. */
  answers: { words: string; hint: Hint }[];
}

export interface Guess {
  mapping: Mapping;
  /** What a person should look at, in sentences. */
  doubts: string[];
  /** If there are any, the guess is unsure. */
  questions: Question[];
}

export interface Options {
  /** By default, a guess. One that is unsure fails, with the code `unsure`. */
  mapping?: Mapping;
  hints?: Hint[];
  /** The sheet of a workbook. */
  sheet?: string;
  /** That of a PDF. */
  password?: string;
  /** Goes on though the guess is unsure. */
  acceptGuess?: boolean;
  /** The other side of each join among the mapping's steps, by the join's `source`. */
  sources?: Record<string, Source | Source[]>;
  /** The one table that is wanted, where the mapping has several. */
  table?: string;
  signal?: AbortSignal;
  /** `totalBytes` is unknown for a stream. */
  onProgress?(progress: { bytesRead: number; totalBytes: number | undefined }): void;
  /** With this, a rejected line does not fail the job. Reading waits for a promise that it returns. */
  onReject?(reject: Reject): unknown;
  /** Gets the account of every line, at the end. */
  onSummary?(summary: Summary): void;
}

/** Works out a mapping from a sample. A stream is used up. */
export function guess(
  source: Source,
  options?: Pick<Options, "hints" | "sheet" | "password" | "signal">,
): Promise<Guess>;

/** One table's rows. Several sources are read as one, and only as fast as the rows are taken. */
export function rows(source: Source | Source[], options?: Options): AsyncGenerator<Row, void, undefined>;

/** The bytes of the mapping's output, or of `format`. If the stream fails, what it gave must be thrown away. */
export function convert(
  source: Source | Source[],
  options?: Options & { format?: Format },
): ReadableStream<Uint8Array<ArrayBuffer>>;

export class FanfoldError extends Error {
  /** A line was rejected; the file cannot be read on; the mapping or the call is at fault; or the machine is. */
  kind: "reject" | "data" | "mapping" | "host";
  /** What is wrong, for a program to tell by, such as `bad_value` or `total_differs`; or `other`. */
  code: string;
  /** The message, less the place. */
  reason: string;
  file?: string;
  line?: number;
  field?: string;
  /** Those of a guess that is unsure. */
  questions?: Question[];
}
