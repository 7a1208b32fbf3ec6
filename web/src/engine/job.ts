/** Runs one piece of work in a worker of its own, since ending a worker is the only way to stop WebAssembly. */

import { proxy, wrap, type Remote } from "comlink";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Progress } from "./types";
import type { Engine } from "./worker";

export type Work<T> = (engine: Remote<Engine>, progress: Progress, signal: AbortSignal) => Promise<T>;

export type JobState<T> =
  | { state: "idle" }
  | { state: "running"; stage?: string; share?: number }
  | { state: "cancelled" }
  | { state: "failed"; message: string }
  | { state: "done"; result: T };

export type Job<T> = JobState<T> & { cancel: () => void; restart: () => void };

function start<T>(work: Work<T>, report: (state: JobState<T>) => void): () => void {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const controller = new AbortController();
  const stop = (): void => {
    controller.abort();
    worker.terminate();
  };
  const tell = (state: JobState<T>): void => {
    if (controller.signal.aborted) return;
    report(state);
    if (state.state !== "running") stop();
  };
  const progress: Progress = (stage, share) => {
    tell({ state: "running", stage, share });
  };
  worker.onerror = (): void => {
    tell({ state: "failed", message: "The page could not load its worker." });
  };
  tell({ state: "running" });
  work(wrap<Engine>(worker), proxy(progress), controller.signal).then(
    (result) => {
      tell({ state: "done", result });
    },
    (error: unknown) => {
      tell({ state: "failed", message: error instanceof Error ? error.message : String(error) });
    },
  );
  return stop;
}

/** Runs `work` whenever it is another function than before, and never shows the result of an earlier one. */
export function useJob<T>(work: Work<T> | undefined): Job<T> {
  const [latest, setLatest] = useState<{ of?: Work<T>; is: JobState<T> }>({ is: { state: "idle" } });
  const current: JobState<T> = latest.of === work ? latest.is : { state: work ? "running" : "idle" };
  const isCancelled = current.state === "cancelled";
  const stop = useRef<(() => void) | undefined>(undefined);
  useLayoutEffect(() => {
    if (!work || isCancelled) return;
    stop.current = start(work, (is) => {
      setLatest({ of: work, is });
    });
    return stop.current;
  }, [work, isCancelled]);
  return {
    ...current,
    cancel: () => {
      // At once, since effects end later, and news of progress would undo this meanwhile.
      stop.current?.();
      setLatest({ of: work, is: { state: "cancelled" } });
    },
    restart: () => {
      setLatest({ of: work, is: { state: "running" } });
    },
  };
}
