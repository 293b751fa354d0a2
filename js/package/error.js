// The error that the package's users catch.

export class FanfoldError extends Error {
  /** @param {import("../types.js").EngineError} diagnostic */
  constructor(diagnostic) {
    const { kind, code = "other", place: { file, line, field } = {}, message, reason = message } = diagnostic;
    const place = [file, line && `line ${line}`, field && `field "${field}"`].filter(Boolean).join(", ");
    super(place ? `${place}: ${reason}` : reason, { cause: diagnostic });
    this.name = "FanfoldError";
    this.kind = kind;
    this.code = code;
    this.reason = reason;
    this.file = file ?? undefined;
    this.line = line ?? undefined;
    this.field = field ?? undefined;
  }
}
