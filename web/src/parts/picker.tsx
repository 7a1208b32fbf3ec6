/** The ways to open a file: dropping, picking, pasting, and the examples. */

import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import clamp from "../../../examples/clamp.ll?url&no-inline";
import oldBitcode from "../../../examples/llvm_2_7.bc?url&no-inline";
import script from "../../../examples/script.ll?url&no-inline";
import type { Input } from "../engine/types";

const examples = [
  { label: "Recent IR", name: "clamp.ll", url: clamp },
  { label: "Bitcode of LLVM 2.7", name: "llvm_2_7.bc", url: oldBitcode },
  { label: "A RenderScript script", name: "script.ll", url: script },
];

function transferred(data: DataTransfer | null): Input | undefined {
  const [file, text] = [data?.files[0], data?.getData("text/plain")];
  if (file) return { name: file.name, content: file };
  return text ? { name: "pasted.ll", content: new Blob([text]) } : undefined;
}

export function Picker({ onOpen }: { onOpen: (input: Input) => void }): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const open = (input: Input | undefined): void => {
    setProblem(undefined);
    if (input) onOpen(input);
  };

  useEffect(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal };
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") open(transferred(event.dataTransfer));
    };
    const onPaste = (event: ClipboardEvent): void => {
      if (event.target instanceof Element && event.target.matches("input[type=search], .cm-textfield")) return;
      event.preventDefault();
      open(transferred(event.clipboardData));
    };
    document.addEventListener("dragover", onDrag, options);
    document.addEventListener("drop", onDrag, options);
    document.addEventListener("paste", onPaste, options);
    return (): void => {
      controller.abort();
    };
  }, []);

  const openExample = async (name: string, url: string): Promise<void> => {
    const response = await fetch(url).catch(() => undefined);
    if (response?.ok) open({ name, content: await response.blob() });
    else setProblem(`The example ${name} could not be loaded.`);
  };

  return (
    <section class="picker" aria-label="Open a file">
      <label class="button primary">
        Choose a file
        <input
          type="file"
          class="unseen"
          onChange={({ currentTarget }) => {
            const file = currentTarget.files?.[0];
            open(file && { name: file.name, content: file });
            // So that the same file can be chosen again once it has changed.
            currentTarget.value = "";
          }}
        />
      </label>
      <textarea rows={1} value="" aria-label="Paste IR or a file" placeholder="or paste it here, or drop it anywhere" />
      <div role="group" aria-label="Examples">
        Examples:{" "}
        {examples.map(({ label, name, url }) => (
          <button key={name} onClick={() => void openExample(name, url)}>
            {label}
          </button>
        ))}
      </div>
      <p class="note">Bitcode or text of LLVM 2.7 to 23, or an archive, object, APK or shader that holds some.</p>
      {problem && <p role="alert">{problem}</p>}
    </section>
  );
}
