// Errors and warnings: underlined in the text, with the message under the line.

import { Decoration, EditorView, StateEffect, StateField, WidgetType } from "../codemirror/index.js";

export const setProblems = StateEffect.define();

class Message extends WidgetType {
  constructor(html) {
    super();
    this.html = html;
  }

  eq(other) {
    return other.html === this.html;
  }

  toDOM() {
    return Object.assign(document.createElement("div"), { className: "problem-place", innerHTML: this.html });
  }
}

function decorations(problems, doc) {
  const made = [];
  for (const { from, to, severity, html } of problems) {
    const line = doc.lineAt(from);
    const end = Math.min(to, line.to); // A rule of many lines is underlined on its first.
    made.push(Decoration.line({ class: `line-${severity}` }).range(line.from));
    if (from < end) made.push(Decoration.mark({ class: `mark-${severity}` }).range(from, end));
    made.push(Decoration.widget({ widget: new Message(html), block: true, side: 1 }).range(line.to));
  }
  return Decoration.set(made, true);
}

/** Until the next check, a problem moves with its text, and goes when that text is deleted. */
export const problems = StateField.define({
  create: () => [],
  update(known, transaction) {
    const given = transaction.effects.find((effect) => effect.is(setProblems));
    if (given) return given.value;
    if (!transaction.docChanged) return known;
    const { changes } = transaction;
    return known
      .map((problem) => ({ ...problem, from: changes.mapPos(problem.from, 1), to: changes.mapPos(problem.to, -1) }))
      .filter((problem) => problem.from < problem.to);
  },
  provide: (field) => EditorView.decorations.compute([field], (state) => decorations(state.field(field), state.doc)),
});

export function goToNextProblem(view) {
  const all = view.state.field(problems);
  const next = all.find((problem) => problem.from > view.state.selection.main.head) ?? all[0];
  if (next) {
    view.dispatch({ selection: { anchor: next.from }, effects: EditorView.scrollIntoView(next.from, { y: "center" }) });
  }
  view.focus();
}
