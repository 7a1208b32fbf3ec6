/** What `llconv info` says. */

import type { JSX } from "preact";

import type { Info, ModuleInfo } from "../engine/types";

function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

function facts(module: ModuleInfo): [string, string | null][] {
  const { counts, fits, wrapper, renderscript: script } = module;
  const range = fits ? `; its syntax fits ${fits.first} to ${fits.last}` : "";
  const functions = `${count(counts.functions, "function")} (${counts.defined_functions.toLocaleString("en")} defined)`;
  return [
    ["Release", `LLVM ${module.release}, as ${module.format}${module.release_is_guess ? ` (a guess${range})` : ""}`],
    ["Written by", module.producer],
    ["Compiled by", module.compilers.join("\n")],
    ["Wrapper", wrapper && (wrapper.kind === "apple" ? "Apple's" : `Android's, for API ${wrapper.target_api ?? 0}`)],
    ["Source", module.source_filename],
    ["Triple", module.triple],
    ["Data layout", module.data_layout],
    ["Holds", `${functions}, ${count(counts.variables, "variable")}, ${count(counts.aliases, "alias", "aliases")}`],
    ["Debug info", module.debug_info ? "Yes" : "No"],
    [
      "RenderScript",
      script &&
        `Exports ${count(script.variables.length, "variable")}, ${count(script.functions.length, "function")} and ${count(script.for_each.length, "kernel")}`,
    ],
  ];
}

interface Props {
  info: Info;
  shown: ModuleInfo;
  onPick: (member: string) => void;
}

export function Facts({ info, shown, onPick }: Props): JSX.Element {
  return (
    <div class="facts">
      {shown.member !== null && (
        <label class="members">
          {count(info.modules.length, "module")} in this {info.container ?? "file"}
          <select
            size={Math.min(info.modules.length, 8)}
            value={shown.member}
            onChange={({ currentTarget }) => {
              onPick(currentTarget.value);
            }}
          >
            {info.modules.map(({ member, release }) => (
              <option key={member} value={member ?? ""}>
                {member} (LLVM {release})
              </option>
            ))}
          </select>
        </label>
      )}
      <dl>
        {facts(shown)
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
      <details>
        <summary>As JSON</summary>
        <pre>{JSON.stringify(shown, null, 2)}</pre>
      </details>
    </div>
  );
}
