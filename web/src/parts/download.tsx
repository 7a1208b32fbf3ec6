/** The result as a file, and the command that writes the same. */

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { useJob, type Work } from "../engine/job";
import type { Input } from "../engine/types";
import { commandLine, conversionFlags, outputName, type Settings } from "../settings";
import { Status } from "./status";

interface Props {
  input: Input;
  settings: Settings;
  member: string | null;
}

export function Download({ input, settings, member }: Props): JSX.Element {
  const [name, command] = [outputName(input.name, settings), commandLine(input.name, settings, member)];
  const [asked, setAsked] = useState<{ command: string; work: Work<Blob> }>();
  const [copied, setCopied] = useState<{ command: string; words: string }>();
  const job = useJob(asked?.command === command ? asked.work : undefined);
  const file = job.state === "done" ? job.result : undefined;

  // Going back to earlier settings must not start their download again.
  useEffect(() => {
    setAsked((last) => (last?.command === command ? last : undefined));
  }, [command]);

  useEffect(() => {
    if (!file) return;
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    return (): void => {
      URL.revokeObjectURL(href);
    };
  }, [file]);

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(command);
      setCopied({ command, words: "Copied." });
    } catch {
      setCopied({ command, words: "The browser does not allow that here. Select the command to copy it." });
    }
  };

  return (
    <>
      <div class="download">
        <button
          class="primary"
          onClick={() => {
            setAsked({ command, work: (engine) => engine.convert(input, conversionFlags(settings, member)) });
          }}
        >
          Download {name}
        </button>
        <code>{command}</code>
        <button onClick={() => void copy()}>Copy the command</button>
        <span role="status">{copied?.command === command && copied.words}</span>
      </div>
      <Status job={job} doing="Writing the file" />
    </>
  );
}
