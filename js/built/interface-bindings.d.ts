export function interfaceBindings(trusted: (markup: string) => string): import("../types.js").Interface;
