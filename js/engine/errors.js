// Tells the failures that are for the user from faults of our own.

/** A failure of reading, writing or storing, whose message is written for the user. */
export class HostError extends Error {}

/**
 * What was thrown, as the protocol's error. Anything else is a fault of ours, and is thrown on.
 * @param {unknown} thrown
 * @returns {import("../types.js").EngineError}
 */
export function engineError(thrown) {
  if (thrown instanceof HostError) return { kind: "host", message: thrown.message };
  if (typeof thrown === "string") return JSON.parse(thrown);
  throw thrown;
}
