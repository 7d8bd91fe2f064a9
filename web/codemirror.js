// CodeMirror, set up for a robot's program. scripts/web bundles this file with all that it imports.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { python } from "@codemirror/lang-python";
import { HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, drawSelection, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setMark = StateEffect.define();
const mark = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) => change.effects.find((effect) => effect.is(setMark))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

const theme = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "ui-monospace, 'DejaVu Sans Mono', Consolas, monospace" },
    ".cm-gutters": { background: "#0d111b", color: "#6b7894", border: "none" },
    ".cm-cursor": { borderLeftColor: "#f0f3f9" },
    ".cm-selectionBackground": { background: "#38445e !important" },
    ".here": { background: "#ffd04a30" },
    ".fault": { background: "#ff6b7548" },
  },
  { dark: true },
);

/** Those of the window's editor, in which only a fault is red. */
const inks = HighlightStyle.define([
  { tag: tags.comment, color: "#a4b0c7" },
  { tag: [tags.string, tags.character], color: "#60dca0" },
  { tag: tags.number, color: "#ffd04a" },
  { tag: [tags.keyword, tags.bool, tags.standard(tags.typeName), tags.processingInstruction], color: "#80d0ff" },
]);

export class Editor {
  #view;
  #onTyping;

  /**
   * @param {HTMLElement} parent
   * @param {() => void} onTyping
   */
  constructor(parent, onTyping) {
    this.#view = new EditorView({ parent });
    this.#onTyping = onTyping;
  }

  text() {
    return this.#view.state.doc.toString();
  }

  /**
   * @param {string} file
   * @param {string} doc
   */
  open(file, doc) {
    const extensions = [
      [theme, mark, lineNumbers(), history(), drawSelection(), bracketMatching(), indentOnInput()],
      file.endsWith(".py") ? python() : /\.(ino|c|cpp|h|hpp)$/.test(file) ? cpp() : [],
      syntaxHighlighting(inks),
      // Python refuses a mixture, so the file's own habit is kept.
      indentUnit.of(/:\r?\n(\t| +)\S/.exec(doc)?.[1] ?? "    "),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.scrollMargins.of(() => ({ top: 60, bottom: 60 })),
      EditorView.contentAttributes.of({ "aria-label": file }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && this.#onTyping()),
    ];
    this.#view.setState(EditorState.create({ doc, extensions }));
  }

  /**
   * It is scrolled to, unless the user is typing.
   * @param {number | null} number
   * @param {boolean} isFault
   */
  mark(number, isFault) {
    const { doc } = this.#view.state;
    const starts = number && number <= doc.lines ? [doc.line(number).from] : [];
    const look = Decoration.line({ class: isFault ? "fault" : "here" });
    const scrolls = this.#view.hasFocus ? [] : starts.map((start) => EditorView.scrollIntoView(start, { y: "center" }));
    this.#view.dispatch({ effects: [setMark.of(Decoration.set(starts.map((start) => look.range(start)))), ...scrolls] });
  }
}
