/** Two editors whose rows belong together, and which scroll as one. */

import { standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { drawSelection, EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap } from "@codemirror/view";

import { llvmIr } from "./language";
import type { Document, Loaded } from "./loading";
import { marks } from "./marks";

export class Panes {
  private readonly views: [EditorView, EditorView];
  private readonly isChanged: Uint8Array;
  /** Where a cursor was last put. */
  private row = 0;
  /** The one that was last used. */
  private leader: EditorView | undefined;

  constructor({ before, after, changed }: Loaded, left: Element, right: Element) {
    this.isChanged = new Uint8Array(before.lines.length);
    for (const row of changed) this.isChanged[row] = 1;
    this.views = [this.pane(before, "−", "The module as it is", left), this.pane(after, "+", "Its translation", right)];
    this.follow(this.views[0], this.views[1]);
    this.follow(this.views[1], this.views[0]);
  }

  private pane({ text, lines }: Document, sign: string, label: string, parent: Element): EditorView {
    const extensions = [
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": label, inputmode: "none" }),
      EditorView.updateListener.of(({ selectionSet, state }) => {
        if (selectionSet) this.row = state.doc.lineAt(state.selection.main.head).number - 1;
      }),
      keymap.of([...standardKeymap, ...searchKeymap]),
      search(),
      drawSelection(),
      highlightSpecialChars(),
      highlightActiveLineGutter(),
      marks(this.isChanged, lines, sign),
      llvmIr,
    ];
    return new EditorView({ state: EditorState.create({ doc: text, extensions }), parent });
  }

  /** By rows and not by pixels, since each editor scales a very long text in its own way. */
  private follow(leader: EditorView, follower: EditorView): void {
    for (const event of ["pointermove", "pointerdown", "wheel", "focusin", "keydown"]) {
      leader.dom.addEventListener(event, () => (this.leader = leader), { passive: true });
    }
    const align = (): void => {
      const { scrollTop } = leader.scrollDOM;
      const block = leader.lineBlockAtHeight(scrollTop);
      const { number } = leader.state.doc.lineAt(block.from);
      const beside = follower.lineBlockAt(follower.state.doc.line(number).from);
      const wanted = beside.top + scrollTop - block.top;
      if (Math.abs(follower.scrollDOM.scrollTop - wanted) >= 1) follower.scrollDOM.scrollTop = wanted;
    };
    for (const view of [leader, follower]) {
      view.scrollDOM.addEventListener("scroll", () => {
        if (this.leader === leader) align();
      });
    }
  }

  goTo(row: number, takesFocus: boolean): void {
    for (const view of this.views.filter(({ state }) => row < state.doc.lines)) {
      const anchor = view.state.doc.line(row + 1).from;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start", yMargin: 40 }) });
    }
    if (!takesFocus) return;
    // Otherwise the page moves only until the row is at the window's edge, and late results above push it out.
    for (const view of this.views) view.dom.scrollIntoView({ block: "nearest" });
    this.views[0].focus();
  }

  /** To the first row of the next or previous run of changed rows, around the ends. */
  goToChange(step: 1 | -1): void {
    const count = this.isChanged.length;
    for (let distance = 1; distance <= count; distance++) {
      const row = (this.row + step * distance + count) % count;
      if (this.isChanged[row] && !this.isChanged[row - 1]) {
        this.goTo(row, false);
        return;
      }
    }
  }

  destroy(): void {
    for (const view of this.views) view.destroy();
  }
}
