import type { JSX } from "preact";

import type { Job } from "../engine/job";

/** How far a job has come, or why it has no result. */
export function Status<T>({ job, doing }: { job: Job<T>; doing: string }): JSX.Element | null {
  if (job.state === "failed") return <pre role="alert">{job.message}</pre>;
  if (job.state !== "running" && job.state !== "cancelled") return null;
  const isRunning = job.state === "running";
  // One button for both, so that it keeps the focus.
  return (
    <p class="status">
      <button onClick={isRunning ? job.cancel : job.restart}>{isRunning ? "Cancel" : "Start again"}</button>
      {isRunning && <progress key={job.share === undefined} aria-label={doing} value={job.share} />}
      <span role="status">{isRunning ? `${doing}…` : "Cancelled."}</span>
      {isRunning && <span class="note">{job.stage}</span>}
    </p>
  );
}
