// The shapes that cross between the scripts and the two WebAssembly modules.

/** The text of a JSON document. */
export type Json = string;

export type Stream = "table" | "rejects" | "audit";

export type Step =
  | { type: "need"; source: number; offset: number; length: number }
  | { type: "reply" }
  | { type: "output"; stream: Stream }
  | { type: "working"; share_written: number | null }
  | { type: "done" };

export interface EngineError {
  kind: "reject" | "data" | "mapping" | "host";
  message: string;
  file?: string | null;
  line?: number | null;
  field?: string | null;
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
  destination: "file" | "file_or_zip" | "rows" | "nowhere" | "glimpse";
  keep_going?: boolean;
  list_rejects?: boolean;
  rejects_as_json?: boolean;
  audit?: boolean;
  /** For each join's source: the places of its files. */
  sources?: Record<string, number[]>;
}

export interface JobOrder {
  mapping: Json;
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
  summary?: Json;
}

export type WorkerOrder =
  | { type: "rehearse"; module: WebAssembly.Module }
  | { type: "preview"; module: WebAssembly.Module; file: File }
  | { type: "request"; request: Json }
  | { type: "job"; module: WebAssembly.Module; files: File[]; order: JobOrder; folder: string }
  | { type: "call"; module: WebAssembly.Module; method: string; argument: unknown; folder?: string };

/** The interface's `Event`, less its replies. */
export type Report =
  | { size: number }
  | { progress: { read: number; share_written: number | null } }
  | { done: { summary: unknown; file_name?: string; glimpse?: unknown } }
  | { failed: EngineError };

export type WorkerEvent =
  | { reply: Json }
  | { report: Report; blobs?: [Stream, Blob][]; memory?: number }
  | { returned: unknown }
  /** From the first part of a job, which has found that the file can be cut. */
  | { isCut: true };

/** Takes the interface's `Event`. */
export type Listener = (event: Json) => void;

export interface EngineAssets {
  engineModule: WebAssembly.Module;
  workerSource: string;
}

export interface Assets extends EngineAssets {
  interfaceModule: WebAssembly.Module;
  styles: string;
}

export interface EngineJob {
  takePart(part: string, source: { size: number; take(buffer: Uint8Array, offset: number): number }): void;
  feed(bytes: Uint8Array): void;
  endSource(): void;
  step(): Json;
  output(sink: Sink): void;
  fileName(): string | undefined;
  summary(): Json;
  glimpse(): Json;
  free(): void;
}

export interface EngineSample {
  add(offset: number, bytes: Uint8Array): void;
  guess(): Json;
  importLayout(layout: Uint8Array): Json;
  wouldLoseRows(mapping: Json): boolean;
  free(): void;
}

export interface Engine {
  (options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  Preview: new (
    name: string,
    size: number,
  ) => {
    request(request: Json): void;
    feed(offset: number, bytes: Uint8Array): void;
    step(): Json;
    takeReply(): Json;
    free(): void;
  };
  Gunzip: {
    new (): {
      feed(bytes: Uint8Array): void;
      finish(): void;
      take(): Uint8Array<ArrayBuffer> | undefined;
      free(): void;
    };
    recognises(head: Uint8Array): boolean;
  };
  isLayout(bytes: Uint8Array): boolean;
  exportLayout(mapping: Json, isForPrint: boolean): Json;
  Sample: { new (size?: number): EngineSample; ranges(size?: number): Json };
  Job: new (mapping: Json, names: string[], options: Json, scratch: ScratchFile) => EngineJob;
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
