/** The target and the common flags. */

import type { JSX } from "preact";

import { choosesPointers, type Settings } from "../settings";

interface ChoiceProps<T> {
  label: string;
  value: T;
  options: [T, string][];
  disabled?: boolean;
  onChange: (value: T) => void;
}

function Choice<T extends string>({ label, value, options, disabled, onChange }: ChoiceProps<T>): JSX.Element {
  return (
    <label>
      <span>{label}</span>
      <select
        aria-label={label}
        value={value}
        disabled={disabled}
        onChange={({ currentTarget }) => {
          onChange(currentTarget.value as T);
        }}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface Props {
  settings: Settings;
  targets: string[];
  isRewritable: boolean;
  onChange: (change: Partial<Settings>) => void;
}

export function Controls({ settings, targets, isRewritable, onChange }: Props): JSX.Element {
  const isRelease = (target: string): boolean => /^\d/.test(target);
  const named = (target: string): [string, string] => [target, isRelease(target) ? `LLVM ${target}` : target];
  const bound = <K extends keyof Settings>(key: K): { value: Settings[K]; onChange: (value: Settings[K]) => void } => ({
    value: settings[key],
    onChange: (value) => {
      onChange({ [key]: value });
    },
  });
  return (
    <div class="controls">
      <Choice
        label="From"
        options={[["", "As detected"], ...targets.filter(isRelease).map(named)]}
        {...bound("from")}
      />
      <Choice label="Target" options={targets.map(named)} {...bound("target")} />
      <Choice
        label="Pointers"
        disabled={!choosesPointers(settings.target)}
        options={[
          ["", "The default"],
          ["typed", "Typed"],
          ["opaque", "Opaque"],
        ]}
        {...bound("pointers")}
      />
      <Choice
        label="Refuse"
        options={[
          ["", "Only what it must"],
          ["--deny-warnings", "Warnings too"],
          ["--strict", "Any loss"],
        ]}
        {...bound("refuse")}
      />
      <Choice
        label="Output"
        options={[
          ["bitcode", "Bitcode"],
          ["text", "Text"],
          ...(isRewritable ? [["container", "The whole file"] satisfies ["container", string]] : []),
        ]}
        {...bound("output")}
      />
      <label class="check">
        <input
          type="checkbox"
          checked={settings.stripDebug}
          onChange={({ currentTarget }) => {
            onChange({ stripDebug: currentTarget.checked });
          }}
        />
        Strip debug info
      </label>
    </div>
  );
}
