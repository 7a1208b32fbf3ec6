/** Line numbers, and the marks of changed rows: a colour, and a sign for those who cannot tell colours apart. */

import { RangeSet, type Extension } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers } from "@codemirror/view";

const [changedRow, gap] = [Decoration.line({ class: "changed" }), Decoration.line({ class: "gap" })];

/** `isChanged` has a 1 for each changed row, and `lines` the line that each row shows. */
export function marks(isChanged: Uint8Array, lines: Uint32Array, sign: string): Extension {
  const formatNumber = (number: number): string => {
    // The gutter measures itself by a number beyond the last row.
    const line = lines[number - 1] ?? number;
    return line === 0 ? "" : `${line}\u00a0${isChanged[number - 1] ? sign : "\u00a0"}`;
  };
  const inView = ({ viewport, state: { doc } }: EditorView): RangeSet<Decoration> => {
    const found = [];
    for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
      if (isChanged[number - 1]) found.push((lines[number - 1] ? changedRow : gap).range(doc.line(number).from));
    }
    return RangeSet.of(found);
  };
  return [lineNumbers({ formatNumber }), EditorView.outerDecorations.of(inView)];
}
