// Tells the failures that are for the user from faults of our own.

/** A failure of reading, writing or storing, whose message is written for the user. */
export class HostError extends Error {}

/** @param {unknown} [cause] */
export function unreadable(cause) {
  return new HostError("The file has changed or moved since it was opened, or can no longer be read. Open it again.", {
    cause,
  });
}

/**
 * The engine throws plain objects.
 * @param {unknown} thrown
 * @returns {thrown is import("../types.js").EngineError}
 */
export function isEngineError(thrown) {
  return !(thrown instanceof Error) && "kind" in Object(thrown);
}

/**
 * What was thrown, as the protocol's error. Anything else is a fault of ours, and is thrown on.
 * @param {unknown} thrown
 * @returns {import("../types.js").EngineError}
 */
export function engineError(thrown) {
  if (thrown instanceof HostError) return { kind: "host", message: thrown.message };
  if (isEngineError(thrown)) return thrown;
  throw thrown;
}
