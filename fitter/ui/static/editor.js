// The editor. It holds the text, so typing never waits for the server.

import {
  basicSetup,
  EditorState,
  EditorView,
  historyField,
  isolateHistory,
  placeholder,
} from "../codemirror/index.js";
import { colours } from "./colours.js";
import { element, settings } from "./page.js";
import { problems } from "./problems.js";

const HISTORY_KEY = `history of ${settings.path}`;
const listeners = [];

const extensions = [
  basicSetup,
  colours,
  problems,
  placeholder("Start with a line such as: language de"),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Rules" }),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: [] } }]),
  EditorView.updateListener.of((update) => listeners.forEach((listener) => listener(update))),
];

export const view = new EditorView({ parent: element("editor") });
export const text = () => view.state.doc.toString();
export const onUpdate = (listener) => listeners.push(listener);

/** Show the first text. After a reload, it has its cursor and its steps to undo again. */
export function open(doc) {
  const kept = JSON.parse(sessionStorage.getItem(HISTORY_KEY));
  const fields = { history: historyField };
  view.setState(kept?.doc === doc ? EditorState.fromJSON(kept, { extensions }, fields) : EditorState.create({ doc, extensions }));
  view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
  addEventListener("pagehide", () => sessionStorage.setItem(HISTORY_KEY, JSON.stringify(view.state.toJSON(fields))));
}

/** Change the text as one step that can be undone. Returns where the change is. */
export function replaceText(wanted) {
  const old = view.state.doc.toJSON();
  const lines = wanted.split("\n");
  // Lines that stay at the start and at the end are left alone, and so is a cursor in them.
  const most = Math.min(old.length, lines.length) - 1;
  let head = 0;
  let tail = 0;
  while (head < most && old[head] === lines[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const from = view.state.doc.line(head + 1).from;
  const to = view.state.doc.line(old.length - tail).to;
  const insert = lines.slice(head, lines.length - tail).join("\n");
  view.dispatch({ changes: { from, to, insert }, annotations: isolateHistory.of("full") });
  return head + 1;
}

export function showLine(number, { focus = true } = {}) {
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  const anchor = line.from + Math.max(0, line.text.search(/\S/));
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: focus ? "center" : "nearest", yMargin: 120 }) });
  if (focus) view.focus();
  requestAnimationFrame(() => {
    const flash = [{ backgroundColor: "var(--flash)" }, {}];
    view.dom.querySelector(".cm-activeLine")?.animate(flash, { duration: 1500, easing: "ease-in" });
  });
}

export function cursorLine() {
  return view.state.doc.lineAt(view.state.selection.main.head).number;
}

/** The selected text, or else the word that the cursor is in. */
export function wordAtCursor() {
  const { main } = view.state.selection;
  if (!main.empty) return view.state.sliceDoc(main.from, main.to);
  const line = view.state.doc.lineAt(main.head);
  const column = main.head - line.from;
  const words = [...line.text.matchAll(/[\p{L}\p{M}'’\u200c\u200d-]+/gu)];
  return words.find((word) => word.index <= column && column <= word.index + word[0].length)?.[0] ?? "";
}
