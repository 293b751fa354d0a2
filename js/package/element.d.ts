// The types of <fanfold-mapper>.

import type { FanfoldError, Mapping, Reject, Row, Summary, WantedColumn } from "./index.js";

export type Column = WantedColumn;

/** The other side of each join among the mapping's steps, by the join's `source`. */
export type Sources = Record<string, Blob | Blob[]>;

export interface Batch {
  rows: Row[];
  rejects: Reject[];
}

/** Takes imported rows. The next batch waits for a promise that it returns, and one that fails ends the import. */
export type Receive = (batch: Batch, options: { signal: AbortSignal }) => unknown;

/** Its `rows` and `rejects` are empty if `receive` has had them. */
export interface Finished extends Batch {
  /** To keep, and to set as `mapping` next time. */
  mapping: Mapping;
  summary: Summary;
  rowCount: number;
}

export interface FanfoldEvents {
  "fanfold-change": CustomEvent<Mapping>;
  "fanfold-finish": CustomEvent<Finished>;
  "fanfold-cancel": CustomEvent<null>;
  "fanfold-error": CustomEvent<FanfoldError>;
}

export class FanfoldMapper extends HTMLElement {
  mode: "edit" | "preview" | "import";
  file: Blob | null;
  mapping: Mapping | null;
  sources: Sources;
  /** In `import`: what the portal needs. */
  columns: Column[];
  receive: Receive | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "fanfold-mapper": FanfoldMapper;
  }
  interface GlobalEventHandlersEventMap extends FanfoldEvents {}
}
