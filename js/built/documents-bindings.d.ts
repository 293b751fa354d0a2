export function documentsBindings(): {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  OpenDocument: new (bytes: Uint8Array, password: string) => object;
  Zip: {
    open(
      bytes: Uint8Array,
    ): { names(): string[]; read(nth: number): Uint8Array<ArrayBuffer>; free(): void } | undefined;
  };
};
