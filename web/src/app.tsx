import type { JSX } from "preact";
import { useState } from "preact/hooks";

import type { Input } from "./engine/types";
import { Picker } from "./parts/picker";
import { defaults } from "./settings";
import { Workbench } from "./workbench";

export function App(): JSX.Element {
  const [opened, setOpened] = useState<{ input: Input; serial: number }>();
  const [settings, setSettings] = useState(defaults);
  const open = (input: Input): void => {
    setOpened((last) => ({ input, serial: (last?.serial ?? 0) + 1 }));
    setSettings((last) => ({ ...last, from: "" }));
  };
  return (
    <>
      <header>
        <h1>llconv</h1>
        <p>Which LLVM can read this file, and what would it cost to go there? Your file stays in this browser.</p>
      </header>
      <main>
        <Picker onOpen={open} />
        {opened && <Workbench key={opened.serial} input={opened.input} chosen={settings} onChoose={setSettings} />}
      </main>
    </>
  );
}
