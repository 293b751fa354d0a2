export function unpackBindings(): {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  unpack(packed: Uint8Array, known?: Uint8Array): Uint8Array<ArrayBuffer> | undefined;
};
