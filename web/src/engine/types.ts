/** What the worker answers. `Info`, `Row` and `Reason` are the command's JSON. */

export interface Input {
  name: string;
  content: Blob;
}

export interface ModuleInfo {
  member: string | null;
  format: "bitcode" | "text";
  wrapper: { kind: string; target_api?: number } | null;
  producer: string | null;
  compilers: string[];
  release: string;
  release_is_guess: boolean;
  fits: { first: string; last: string } | null;
  triple: string;
  data_layout: string;
  source_filename: string;
  debug_info: boolean;
  counts: { functions: number; defined_functions: number; variables: number; aliases: number };
  renderscript: { variables: unknown[]; functions: unknown[]; for_each: unknown[] } | null;
}

export interface Info {
  container: string | null;
  modules: ModuleInfo[];
}

export interface Description {
  info: Info;
  /** About the members that could not be read. */
  messages: string;
  /** Whether the file can be written again with all of its modules translated. */
  isRewritable: boolean;
  targets: string[];
}

export type Verdict = "clean" | "lossy" | "warned" | "refused";

/** A loss, or what a translation is refused for. */
export interface Reason {
  kind: "dropped" | "warning" | "refusal";
  code: string;
  construct: string;
  function: string | null;
  member?: string | null;
  count?: number;
}

export interface Row {
  releases: string[];
  verdict: Verdict;
  reasons: Reason[];
}

/** One of two texts that have been given the same number of rows. */
export interface Side {
  text: Uint8Array;
  /** The line that each row shows, from 1, or 0 for a gap. */
  lines: Uint32Array;
}

export interface Comparison {
  before: Side;
  after: Side;
  /** The rows in which the two differ, in order, from 0. */
  changed: Uint32Array;
  /** The row of each function and variable. */
  places: Map<string, number>;
  losses: Reason[];
  /** Why there is no translation. */
  refusal: string | undefined;
}

export type Progress = (stage: string, share?: number) => void;
