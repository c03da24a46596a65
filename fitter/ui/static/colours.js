// Colours, and the direction of words, for the lines that are on the screen.

import { Decoration, Direction, EditorView, ViewPlugin } from "../codemirror/index.js";
import { settings } from "./page.js";
import { Grammar } from "./textmate.js";

const LINES_LOOKED_BACK = 40; // A statement above the screen may go on into it.
const LONGEST_COLOURED_LINE = 2000;

const grammar = new Grammar(settings.grammar);
const word = settings.rightToLeftWord;
const rightToLeftWord = new RegExp(word, "gu");
const rightToLeftPhrase = new RegExp(`${word}(?:[\\s\\p{P}\\d]+${word})*`, "gu");
const isolate = Decoration.mark({ attributes: { dir: "rtl" }, bidiIsolate: Direction.RTL });

function* linesInView(view, lookBack) {
  const { doc } = view.state;
  const first = Math.max(1, doc.lineAt(view.viewport.from).number - lookBack);
  for (let number = first; number <= doc.lineAt(view.viewport.to).number; number++) yield doc.line(number);
}

/** The scope `keyword.control.morph` becomes the classes `scope-keyword scope-control`. */
function colourMarks(view) {
  const marks = [];
  const open = [];
  for (const line of linesInView(view, LINES_LOOKED_BACK)) {
    if (line.length > LONGEST_COLOURED_LINE) continue;
    for (const { from, to, name } of grammar.scopesOf(line.text, open)) {
      const classes = name.split(".").slice(0, -1).map((part) => `scope-${part}`);
      marks.push(Decoration.mark({ class: classes.join(" ") }).range(line.from + from, line.from + to));
    }
  }
  return Decoration.set(marks, true);
}

/** Each Arabic or Hebrew word is set apart. Otherwise the arrows and braces between them would turn round. */
function directionMarks(view) {
  const marks = [];
  for (const line of linesInView(view, 0)) {
    const code = line.text.split("#", 1)[0];
    const comment = line.text.slice(code.length);
    const parts = [
      [line.from, code.matchAll(rightToLeftWord)],
      [line.from + code.length, comment.matchAll(rightToLeftPhrase)],
    ];
    for (const [start, runs] of parts) {
      for (const run of runs) marks.push(isolate.range(start + run.index, start + run.index + run[0].length));
    }
  }
  return Decoration.set(marks);
}

function marking(marksOf, facets) {
  return ViewPlugin.define(
    (view) => ({
      marks: marksOf(view),
      update(update) {
        if (update.docChanged || update.viewportChanged) this.marks = marksOf(update.view);
      },
    }),
    { provide: (plugin) => facets.map((facet) => facet.of((view) => view.plugin(plugin)?.marks ?? Decoration.none)) },
  );
}

export const colours = [
  marking(colourMarks, [EditorView.decorations]),
  marking(directionMarks, [EditorView.outerDecorations, EditorView.bidiIsolatedRanges]),
];
