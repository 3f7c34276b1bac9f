// The box that code is typed in, which is CodeMirror.

import { indentWithTab } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { presentableDiff } from "@codemirror/merge";
import { ChangeSet, Compartment, EditorState } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";

/** @import { MarkedFault } from "./messages.js" */

const readOnly = new Compartment();

/** @param {string} before @param {string} after */
function changesBetween(before, after) {
  const changes = [];
  for (const { fromA, toA, fromB, toB } of presentableDiff(before, after)) {
    changes.push({ from: fromA, to: toA, insert: after.slice(fromB, toB) });
  }
  return ChangeSet.of(changes, before.length);
}

/**
 * Gives a state the change that something else has made to its file, and keeps what the user has typed meanwhile.
 * @param {EditorState} state
 * @param {string} oldFile
 * @param {string} newFile
 */
export function withOutsideChange(state, oldFile, newFile) {
  const typed = changesBetween(oldFile, state.doc.toString());
  return state.update({ changes: changesBetween(oldFile, newFile).map(typed) }).state;
}

export class CodeBox {
  #view;
  #onChange;

  /** @param {HTMLElement} parent @param {(state: EditorState) => void} onChange */
  constructor(parent, onChange) {
    this.#view = new EditorView({ parent });
    this.#onChange = onChange;
  }

  /** A state has a file's text, its cursor and its undo history. @param {string} file @param {string} text */
  newState(file, text) {
    // RON is written much as Rust is.
    const language = StreamLanguage.define(file.endsWith(".lua") ? lua : rust);
    const listener = EditorView.updateListener.of((update) => this.#onChange(update.state));
    const extensions = [
      basicSetup,
      keymap.of([indentWithTab]),
      language,
      lintGutter(),
      oneDark,
      EditorView.lineWrapping,
      readOnly.of([]),
      listener,
    ];
    return EditorState.create({ doc: text, extensions });
  }

  /** @param {EditorState} state @param {boolean} isReadOnly */
  show(state, isReadOnly) {
    if (state !== this.#view.state) {
      this.#view.setState(state);
    }
    this.#view.dispatch({ effects: readOnly.reconfigure(EditorState.readOnly.of(isReadOnly)) });
  }

  /** @param {number} number */
  #line(number) {
    const text = this.#view.state.doc;
    return text.line(Math.min(Math.max(number, 1), text.lines));
  }

  /** @param {number} number */
  goToLine(number) {
    const start = this.#line(number).from;
    this.#view.dispatch({ selection: { anchor: start }, effects: EditorView.scrollIntoView(start, { y: "center" }) });
    this.#view.focus();
  }

  /** @param {MarkedFault[]} faults */
  mark(faults) {
    /** @type {import("@codemirror/lint").Diagnostic[]} */
    const diagnostics = [];
    for (const { line, message, isWarning } of faults) {
      const { from, to } = this.#line(line ?? 1);
      diagnostics.push({ from, to, message, severity: isWarning ? "warning" : "error" });
    }
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }
}
