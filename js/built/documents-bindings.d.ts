export function documentsBindings(): {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  OpenDocument: new (bytes: Uint8Array, password: string) => object;
};
