/** Makes the editor's documents in slices, since tens of megabytes at once would hold up the page. */

import { Text } from "@codemirror/state";

import type { Comparison, Progress, Side } from "../engine/types";

export interface Document {
  text: Text;
  lines: Side["lines"];
}

export type Loaded = Omit<Comparison, "before" | "after"> & { before: Document; after: Document };

const sliceSize = 1 << 20;

async function document({ text: bytes, lines }: Side, onSlice: (size: number) => void): Promise<Document> {
  const decoder = new TextDecoder();
  let text = Text.empty;
  for (let start = 0; start < bytes.length; start += sliceSize) {
    const slice = bytes.subarray(start, start + sliceSize);
    text = text.append(Text.of(decoder.decode(slice, { stream: true }).split("\n")));
    onSlice(slice.length);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { text, lines };
}

export async function load(comparison: Comparison, progress: Progress, signal: AbortSignal): Promise<Loaded> {
  const { before, after } = comparison;
  let done = 0;
  const onSlice = (size: number): void => {
    signal.throwIfAborted();
    done += size;
    progress("Laying out the text", 0.75 + (0.25 * done) / (before.text.length + after.text.length));
  };
  return { ...comparison, before: await document(before, onSlice), after: await document(after, onSlice) };
}
