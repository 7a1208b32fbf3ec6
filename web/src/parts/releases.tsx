/** What `llconv check --to all` says, as a strip in which the target is chosen. */

import type { JSX } from "preact";

import type { Reason, Row, Verdict } from "../engine/types";
import { Reasons } from "./reasons";

/** Each has a sign as well as a colour. */
const verdicts: Record<Verdict, { sign: string; meaning: string }> = {
  clean: { sign: "✓", meaning: "nothing is lost" },
  lossy: { sign: "~", meaning: "hints or debug detail are dropped" },
  warned: { sign: "!", meaning: "only the consumer can know whether it works" },
  refused: { sign: "✕", meaning: "the release cannot express it" },
};

function span({ releases }: Row): string {
  return releases.length > 1 ? `${releases[0] ?? ""} to ${releases.at(-1) ?? ""}` : releases.join();
}

interface Props {
  rows: Row[];
  own: string;
  target: string;
  onTarget: (release: string) => void;
  onGoTo: (reason: Reason) => void;
}

export function Releases({ rows, own, target, onTarget, onGoTo }: Props): JSX.Element {
  const chosen = rows.find(({ releases }) => releases.includes(target));
  return (
    <>
      <div class="strip" role="radiogroup" aria-label="Target release">
        {rows.flatMap(({ releases, verdict }) =>
          releases.map((release) => (
            <label key={release} class={`${verdict} ${release === own ? "own" : ""}`}>
              <input
                type="radio"
                name="release"
                class="unseen"
                aria-label={`LLVM ${release}: ${verdict}${release === own ? ", the file's own" : ""}`}
                checked={release === target}
                onChange={() => {
                  onTarget(release);
                }}
              />
              <span>{release}</span>
              <b>{verdicts[verdict].sign}</b>
            </label>
          )),
        )}
      </div>
      <ul class="legend note">
        {Object.entries(verdicts).map(([verdict, { sign, meaning }]) => (
          <li key={verdict}>
            <b class={verdict}>{sign}</b> {verdict}: {meaning}
          </li>
        ))}
        <li>
          <u>underlined</u>: the file&apos;s own
        </li>
      </ul>
      {chosen && (
        <div class="verdict">
          <h3>
            LLVM {span(chosen)}: {chosen.verdict}
          </h3>
          <Reasons reasons={chosen.reasons} onGoTo={onGoTo} />
        </div>
      )}
    </>
  );
}
