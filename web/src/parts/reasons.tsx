import type { JSX } from "preact";

import type { Reason } from "../engine/types";

const words: Record<Reason["kind"], string> = { dropped: "Dropped", warning: "Warning", refusal: "Refused" };

/** Messages put LLVM's own words between backticks. */
function withCode(text: string): (string | JSX.Element)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** Losses and refusals, each with the way to its place. */
export function Reasons({ reasons, onGoTo }: { reasons: Reason[]; onGoTo: (reason: Reason) => void }): JSX.Element {
  return (
    <ul class="reasons">
      {reasons.map((reason, index) => (
        <li key={index}>
          <b>{words[reason.kind]}:</b> {withCode(reason.construct)}
          {(reason.count ?? 1) > 1 && ` (${reason.count?.toLocaleString("en") ?? ""} times)`}
          {(reason.function ?? reason.member) && (
            <>
              {", in "}
              <button
                class="link"
                onClick={() => {
                  onGoTo(reason);
                }}
              >
                {[reason.function && `@${reason.function}`, reason.member].filter(Boolean).join(" of ")}
              </button>
            </>
          )}{" "}
          <span class="note">[{reason.code}]</span>
        </li>
      ))}
    </ul>
  );
}
