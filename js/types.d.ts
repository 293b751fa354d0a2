// The shapes that cross between the scripts and the two WebAssembly modules.

import type { Mapping, Summary } from "./package/generated.js";

export type { Mapping, Summary };

/** The text of a document that a person wrote or will keep. Rust parses it, so that unknown keys are seen. */
export type Json = string;

/** The preview's messages, in `crates/protocol/src/preview.rs`. The scripts only pass them on. */
export type Request = object;
export interface Envelope {
  revision: number;
  reply: Record<string, unknown>;
}

export type Stream = "table" | "rejects" | "left_out" | "audit";

export type Step =
  | { type: "need"; source: number; offset: number; length: number }
  | { type: "reply"; envelope: Envelope }
  | { type: "output"; stream: Stream }
  | { type: "working"; share_written: number | null }
  | { type: "done" };

/** The protocol's `Diagnostic`. One that a script makes needs only a kind and a message. */
export interface EngineError {
  kind: "reject" | "data" | "mapping" | "host";
  code?: string;
  place?: { file?: string | null; line?: number | null; field?: string | null };
  message: string;
  /** The message with its step, its repairs and its excerpt. */
  reason?: string;
}

export interface Sink {
  /** The bytes are lent: they are gone when the call returns. */
  append(bytes: Uint8Array<ArrayBuffer>): void;
}

export interface ScratchFile {
  write(bytes: Uint8Array<ArrayBuffer>, offset: number): void;
  read(bytes: Uint8Array<ArrayBuffer>, offset: number): void;
  /** What was written at this offset will not be read again. */
  release(offset: number): void;
}

export interface JobOptions {
  destination: "file" | "file_or_zip" | "rows" | "nowhere" | "excerpt";
  keep_going?: boolean;
  list_rejects?: boolean;
  rejects_as_json?: boolean;
  list_left_out?: boolean;
  audit?: boolean;
  /** For each join's source: the places of its files. */
  sources?: Record<string, number[]>;
  read_at_most?: number | null;
}

export interface JobOrder {
  mapping: Mapping;
  others?: Mapping[];
  options: JobOptions;
  /** `K/N`, if only that share of the one file is wanted. Where it cannot be cut, `1/N` gives it all. */
  part?: string;
}

export interface Pieces {
  size?: number;
  pieces: [offset: number, bytes: Uint8Array][];
}

/** What a session's job has done since it was last asked. */
export interface Advance {
  outputs: [Stream, Uint8Array<ArrayBuffer>][];
  /** The source whose next bytes it needs, if it does. */
  needs?: number;
  /** Set once it is done. */
  summary?: Summary;
}

export type WorkerOrder =
  | { type: "rehearse"; module: WebAssembly.Module }
  | { type: "preview"; module: WebAssembly.Module; file: File }
  | { type: "request"; request: Request }
  | { type: "documents"; assets: DocumentAssets }
  | { type: "job"; module: WebAssembly.Module; files: File[]; order: JobOrder; folder: string }
  | { type: "call"; module: WebAssembly.Module; method: string; argument: unknown; folder?: string };

/** The protocol's `Event`. */
export type Report =
  | { reply: Envelope }
  | { size: number }
  | { progress: { read: number; share_written: number | null } }
  | { done: Finished }
  | { failed: EngineError };

export interface Finished {
  /** One for each part of the file. The interface adds them up. */
  summaries: Summary[];
  /** For a batch: one for each file. */
  outcomes?: object[];
  file_name?: string;
  excerpt?: object | null;
}

export type WorkerEvent =
  | { report: Report; blobs?: [Stream, Blob][]; memory?: number }
  | { returned: unknown }
  /** From the first part of a job, which has found that the file can be cut. */
  | { isCut: true }
  /** From a preview that has nothing left to do, after so many requests. The browser tests wait for it. */
  | { served: number };

export type Listener = (report: Report) => void;

export interface EngineAssets {
  engineModule: WebAssembly.Module;
  workerSource: string;
  /** It is unpacked when it is first asked for. */
  documentsModule(): Promise<WebAssembly.Module>;
  passwords?: string[];
}

/** What a worker needs to read a PDF or a workbook. */
export interface DocumentAssets {
  module: WebAssembly.Module;
  passwords: string[];
}

export interface Assets extends EngineAssets {
  interfaceModule: WebAssembly.Module;
  styles: string;
}

export interface EngineJob {
  takePart(part: string, source: { size: number; take(buffer: Uint8Array, offset: number): number }): void;
  feed(bytes: Uint8Array): void;
  holdsDocument(): boolean;
  endSource(): void;
  failSource(failure: EngineError): void;
  step(): Step;
  output(sink: Sink): void;
  fileName(): string | undefined;
  summary(): Summary;
  outcomes(): object[];
  excerpt(): object | null;
  free(): void;
}

export interface EngineSample {
  add(offset: number, bytes: Uint8Array): void;
  guess(hints: import("./package/index.js").Hint[]): import("./package/index.js").Guess;
  importLayout(layout: Uint8Array, only: [Mapping, kind: number] | null): object;
  otherMapping(mapping: Mapping, others: Mapping[]): Mapping | null;
  free(): void;
}

/** What fails in the engine throws an `EngineError`. */
export interface Engine {
  (options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  Preview: new (
    name: string,
    size: number,
  ) => {
    request(request: Request): void;
    feed(offset: number, bytes: Uint8Array): void;
    step(): Step;
    free(): void;
  };
  DocumentPreview: new (
    name: string,
    bytes: Uint8Array,
  ) => { request(request: Request): void; feed?: never; step(): Step };
  useDocuments(readers: { open(bytes: Uint8Array): object }): void;
  isDocument(head: Uint8Array): boolean;
  Unpacker: {
    new (): {
      feed(bytes: Uint8Array): void;
      finish(): void;
      take(): Uint8Array<ArrayBuffer> | undefined;
      free(): void;
    };
    recognises(head: Uint8Array): boolean;
  };
  isLayout(bytes: Uint8Array): boolean;
  exportLayout(mapping: Mapping, isForPrint: boolean): string;
  Sample: {
    new (size?: number, sheet?: string): EngineSample;
    ranges(size?: number): { start: number; end: number }[];
  };
  Job: new (
    mapping: Mapping | Json,
    names: string[],
    options: JobOptions,
    scratch: ScratchFile,
    own?: (Mapping | null)[],
  ) => EngineJob;
}

/** The mounted interface. Its methods throw a message if what they are given is at fault. */
export interface App {
  setMapping(mapping: Json): void;
  /** Without `asItIs`, the mapping in hand is used only if it fits. */
  setFile(file: File | undefined, asItIs: boolean): void;
  /** The files of all joins, each with its source. */
  setSources(sources: string[], files: File[]): void;
  setColumns(columns: Json): void;
  openLink(mapping: Json): void;
  warn(message: string): void;
  free(): void;
}

export interface Interface {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  mount(parent: object, host: unknown, mode: string): App;
}
