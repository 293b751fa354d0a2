// The shapes that cross between the scripts and the two WebAssembly modules.

export type Stream = "table" | "rejects" | "audit";

export type Step =
  | { type: "need"; offset: number; length: number }
  | { type: "reply"; envelope: unknown }
  | { type: "output"; stream: Stream }
  | { type: "working" }
  | { type: "done" };

export interface EngineError {
  kind: "reject" | "data" | "mapping" | "host";
  message: string;
}

export interface Sink {
  /** The bytes are lent: they are gone when the call returns. */
  append(bytes: Uint8Array<ArrayBuffer>): void;
  finish(): Promise<Blob>;
}

export interface ScratchFile {
  write(bytes: Uint8Array, offset: number): void;
  read(bytes: Uint8Array, offset: number): void;
}

export interface JobOrder {
  mapping: unknown;
  options: { destination: string; keep_going: boolean; list_rejects: boolean; audit: boolean };
}

export type WorkerOrder =
  | { type: "preview"; module: WebAssembly.Module; file: File }
  | { type: "request"; request: unknown }
  | { type: "job"; module: WebAssembly.Module; file: File; order: JobOrder; folder: string };

export type WorkerEvent =
  | { type: "reply"; envelope: unknown }
  | { type: "size"; bytes: number }
  | { type: "progress"; bytes: number }
  | { type: "done"; summary: unknown; fileName?: string; blobs: [Stream, Blob][]; memory: number }
  | { type: "failed"; error: EngineError };

export interface Assets {
  interfaceModule: WebAssembly.Module;
  engineModule: WebAssembly.Module;
  workerSource: string;
  styles: string;
}

export interface EngineBindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
  Preview: new (
    name: string,
    size: number,
  ) => {
    request(request: unknown): void;
    feed(offset: number, bytes: Uint8Array): void;
    step(): Step;
  };
  Job: new (
    mapping: unknown,
    name: string,
    options: unknown,
    scratch?: ScratchFile,
  ) => {
    feed(bytes: Uint8Array): void;
    endSource(): void;
    step(): Step;
    output(sink: Sink): void;
    fileName(): string | undefined;
    summary(): unknown;
  };
}

export interface InterfaceBindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  mount(parent: object, host: unknown): void;
}

declare global {
  /** `cargo xtask dist` puts wasm-bindgen's script for each module in front of the scripts that use it. */
  const engineBindings: EngineBindings;
  const interfaceBindings: () => InterfaceBindings;
}
