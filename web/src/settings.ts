/** What the user has chosen, as the command's flags. */

import { join } from "shlex";

export type Output = "bitcode" | "text" | "container";

export interface Settings {
  target: string;
  /** The input's release, or "" to tell it from the input. */
  from: string;
  pointers: "" | "typed" | "opaque";
  stripDebug: boolean;
  refuse: "" | "--deny-warnings" | "--strict";
  output: Output;
}

export const defaults: Settings = {
  target: "14",
  from: "",
  pointers: "",
  stripDebug: false,
  refuse: "",
  output: "bitcode",
};

export function choosesPointers(target: string): boolean {
  return ["14", "15", "16"].includes(target);
}

export function readingFlags({ from }: Pick<Settings, "from">): string[] {
  return from ? [`--from=${from}`] : [];
}

export function surveyFlags(settings: Settings): string[] {
  const { stripDebug, refuse } = settings;
  return [...readingFlags(settings), ...(stripDebug ? ["--strip-debug"] : []), ...(refuse ? [refuse] : [])];
}

export function translationFlags(settings: Settings, member: string | null): string[] {
  const { target, pointers } = settings;
  return [
    `--to=${target}`,
    ...surveyFlags(settings),
    ...(pointers && choosesPointers(target) ? [`--pointers=${pointers}`] : []),
    ...(member === null ? [] : [`--member=${member}`]),
  ];
}

export function conversionFlags(settings: Settings, member: string | null): string[] {
  if (settings.output === "container") return [...translationFlags(settings, null), "--output=container"];
  return [...translationFlags(settings, member), ...(settings.output === "text" ? ["-S"] : [])];
}

/** A container keeps its suffix. */
export function outputName(input: string, { target, output }: Settings): string {
  const [, stem = input, suffix = ""] = /^(.+)(\.[^.]*)$/s.exec(input) ?? [];
  return `${stem}.${target}${{ bitcode: ".bc", text: ".ll", container: suffix }[output]}`;
}

/** A file's name as the command takes it, and then calls it. */
export function path(name: string): string {
  return name.startsWith("-") ? `./${name}` : name;
}

/** For a POSIX shell. */
export function commandLine(input: string, settings: Settings, member: string | null): string {
  const flags = conversionFlags(settings, member);
  return join(["llconv", "convert", path(input), ...flags, "-o", path(outputName(input, settings))]);
}
