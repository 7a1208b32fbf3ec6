/** The library, away from the page's thread. Each function takes the command's flags. */

import { expose, transfer } from "comlink";

import init, * as llconv from "../../wasm/pkg/llconv_wasm";
import { path } from "../settings";
import type { Comparison, Description, Info, Input, Progress, Reason, Row } from "./types";

async function open({ name, content }: Input): Promise<llconv.Source> {
  const [bytes] = await Promise.all([content.arrayBuffer(), init()]);
  return new llconv.Source(path(name), new Uint8Array(bytes));
}

const engine = {
  async info(input: Input, flags: string[]): Promise<Description> {
    const source = await open(input);
    const [json = "", messages = ""] = source.info(flags);
    return { info: JSON.parse(json) as Info, messages, isRewritable: source.isRewritable(), targets: llconv.targets() };
  },

  async survey(input: Input, flags: string[], progress: Progress): Promise<Row[]> {
    const json = (await open(input)).survey(flags, (done: number, total: number) => {
      progress(`Tried ${done} of ${total} translations`, done / total);
    });
    return (JSON.parse(json) as { rows: Row[] }).rows;
  },

  async convert(input: Input, flags: string[]): Promise<Blob> {
    return new Blob([(await open(input)).convert(flags) as Uint8Array<ArrayBuffer>]);
  },

  async compare(input: Input, flags: string[], progress: Progress): Promise<Comparison> {
    const made = (await open(input)).compare(flags, (stage: string, share: number) => {
      progress(stage, share);
    });
    const before = { text: made.beforeText, lines: made.beforeLines };
    const after = { text: made.afterText, lines: made.afterLines };
    const rows = made.placeRows;
    const comparison = {
      before,
      after,
      changed: made.changed,
      places: new Map(made.placeNames.map((name, index) => [name, rows[index] ?? 0])),
      losses: made.report === undefined ? [] : (JSON.parse(made.report) as { losses: Reason[] }).losses,
      refusal: made.refusal,
    };
    const arrays = [before.text, before.lines, after.text, after.lines, comparison.changed];
    return transfer(
      comparison,
      arrays.map((array) => array.buffer),
    );
  },
};

export type Engine = typeof engine;

expose(engine);
