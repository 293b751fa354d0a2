// The error that the package's users catch.

export class FanfoldError extends Error {
  /** @param {import("../types.js").EngineError} error */
  constructor({ kind, message, file, line, field }) {
    const place = [file, line && `line ${line}`, field && `field "${field}"`].filter(Boolean).join(", ");
    super(place ? `${place}: ${message}` : message);
    this.name = "FanfoldError";
    this.kind = kind;
    this.reason = message;
    this.file = file ?? undefined;
    this.line = line ?? undefined;
    this.field = field ?? undefined;
  }
}
