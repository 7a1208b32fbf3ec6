/** Everything that is shown of one input. */

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { load, type Loaded } from "./editor/loading";
import { useJob, type Work } from "./engine/job";
import type { Description, Input, Reason, Row } from "./engine/types";
import { Controls } from "./parts/controls";
import { Download } from "./parts/download";
import { Facts } from "./parts/facts";
import { Reasons } from "./parts/reasons";
import { Releases } from "./parts/releases";
import { SideBySide } from "./parts/side-by-side";
import { Status } from "./parts/status";
import { readingFlags, surveyFlags, translationFlags, type Settings } from "./settings";

interface Props {
  input: Input;
  chosen: Settings;
  onChoose: (settings: Settings) => void;
}

/** The same work for as long as the flags are the same. */
function useWork<T>(flags: string[] | undefined, make: (flags: string[]) => Work<T>): Work<T> | undefined {
  return useMemo(() => flags && make(flags), [JSON.stringify(flags)]);
}

export function Workbench({ input, chosen, onChoose }: Props): JSX.Element {
  const [picked, setPicked] = useState<string | null>(null);
  const [place, setPlace] = useState<{ name: string }>();

  const info = useJob(useWork<Description>(readingFlags(chosen), (flags) => (engine) => engine.info(input, flags)));
  const described = info.state === "done" ? info.result : undefined;
  const modules = described?.info.modules ?? [];
  const module = modules.find(({ member }) => member === picked) ?? modules[0];
  const member = module?.member ?? null;
  const isRewritable = described?.isRewritable ?? false;
  const settings: Settings = chosen.output === "container" && !isRewritable ? { ...chosen, output: "bitcode" } : chosen;

  const survey = useJob(
    useWork<Row[]>(
      module && surveyFlags(settings),
      (flags) => (engine, progress) => engine.survey(input, flags, progress),
    ),
  );
  const comparison = useJob(
    useWork<Loaded>(module && translationFlags(settings, member), (flags) => async (engine, progress, signal) => {
      return load(await engine.compare(input, flags, progress), progress, signal);
    }),
  );

  const choose = (change: Partial<Settings>): void => {
    setPlace(undefined);
    onChoose({ ...settings, ...change });
  };
  const pick = (name: string | null): void => {
    setPlace(undefined);
    setPicked(name);
  };
  const goTo = (reason: Reason): void => {
    pick(reason.member ?? member);
    if (reason.function !== null) setPlace({ name: reason.function });
  };

  return (
    <>
      <section aria-labelledby="file">
        <h2 id="file">{input.name}</h2>
        <Status job={info} doing="Reading the file" />
        {described && module && <Facts info={described.info} shown={module} onPick={pick} />}
        {described?.messages && <pre role="alert">{described.messages}</pre>}
        {info.state === "failed" && settings.from && (
          <button
            onClick={() => {
              choose({ from: "" });
            }}
          >
            Tell the release from the file
          </button>
        )}
      </section>
      {described && module && (
        <>
          <section aria-labelledby="releases">
            <h2 id="releases">Releases</h2>
            <Status job={survey} doing="Trying each release" />
            {survey.state === "done" && (
              <Releases
                rows={survey.result}
                own={module.release}
                target={settings.target}
                onTarget={(target) => {
                  choose({ target });
                }}
                onGoTo={goTo}
              />
            )}
          </section>
          <section aria-labelledby="translation">
            <h2 id="translation">Translation</h2>
            <Controls settings={settings} targets={described.targets} isRewritable={isRewritable} onChange={choose} />
            <Download input={input} settings={settings} member={member} />
            <Status job={comparison} doing="Translating" />
            {comparison.state === "done" && (
              <>
                {comparison.result.refusal !== undefined && <pre role="alert">{comparison.result.refusal}</pre>}
                {comparison.result.losses.length > 0 && (
                  <details>
                    <summary>What this translation loses ({comparison.result.losses.length})</summary>
                    <Reasons reasons={comparison.result.losses} onGoTo={goTo} />
                  </details>
                )}
                <SideBySide loaded={comparison.result} from={module.release} to={settings.target} place={place} />
              </>
            )}
          </section>
        </>
      )}
    </>
  );
}
