/** The module beside its translation. */

import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Loaded } from "../editor/loading";
import { Panes } from "../editor/panes";

/** How many names are offered while one is typed. */
const offered = 50;

function matches(places: Map<string, number>, part: string): string[] {
  const found: string[] = [];
  for (const name of places.keys()) {
    if (name.includes(part) && found.push(name) === offered) break;
  }
  return found;
}

interface Props {
  loaded: Loaded;
  from: string;
  to: string;
  /** Each new object is gone to once. */
  place: { name: string } | undefined;
}

export function SideBySide({ loaded, from, to, place }: Props): JSX.Element {
  const [left, right] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const panes = useRef<Panes | undefined>(undefined);
  const [typed, setTyped] = useState("");
  const names = matches(loaded.places, typed.replace(/^@/, ""));
  const isUnknown = place !== undefined && !loaded.places.has(place.name);

  useLayoutEffect(() => {
    if (!left.current || !right.current) return;
    const made = (panes.current = new Panes(loaded, left.current, right.current));
    return (): void => {
      made.destroy();
    };
  }, [loaded]);

  const goTo = (name: string | undefined): void => {
    const row = name === undefined ? undefined : loaded.places.get(name);
    if (row !== undefined) panes.current?.goTo(row, true);
  };
  useEffect(() => {
    goTo(place?.name);
  }, [loaded, place]);

  return (
    <>
      <form
        class="navigation"
        onSubmit={(event) => {
          event.preventDefault();
          goTo(loaded.places.has(typed) ? typed : names[0]);
        }}
      >
        <input
          type="search"
          list="places"
          aria-label="Function or variable"
          placeholder="Function or variable"
          value={typed}
          onInput={({ currentTarget }) => {
            setTyped(currentTarget.value);
          }}
        />
        <datalist id="places">
          {names.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <button disabled={names.length === 0}>Go</button>
        <button type="button" disabled={loaded.changed.length === 0} onClick={() => panes.current?.goToChange(-1)}>
          Previous change
        </button>
        <button type="button" disabled={loaded.changed.length === 0} onClick={() => panes.current?.goToChange(1)}>
          Next change
        </button>
        <span class="note" role="status">
          {isUnknown && `Neither side has @${place.name}. `}
          {loaded.refusal === undefined &&
            `${loaded.changed.length.toLocaleString("en")} lines differ, renumbering aside.`}
        </span>
      </form>
      <div class="panes">
        <div class="before">
          <h3>As it is: LLVM {from}</h3>
          <div ref={left} />
        </div>
        <div class="after" hidden={loaded.refusal !== undefined}>
          <h3>Translated for {/^\d/.test(to) ? `LLVM ${to}` : to}</h3>
          <div ref={right} />
        </div>
      </div>
    </>
  );
}
