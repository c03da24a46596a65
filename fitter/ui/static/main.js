// Starting the page, and the keys that work everywhere on it.

import { redo, undo } from "../codemirror/index.js";
import { startChecking } from "./checking.js";
import "./divider.js";
import * as editor from "./editor.js";
import { resumeFit } from "./fitting.js";
import "./judging.js";
import { element, on } from "./page.js";
import { focusWordInput, lookUp, startPanels } from "./panels.js";
import { goToNextProblem } from "./problems.js";
import { openFile, saveNow } from "./saving.js";
import { offerStart } from "./starting.js";

function actionFor(event) {
  const inEditor = editor.view.dom.contains(event.target);
  if (event.key === "F8") return () => goToNextProblem(editor.view);
  if (event.key === "Escape" && !inEditor) return () => editor.view.focus();
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return null;
  // With a keyboard that is set to another script, a key is known by its place.
  const key = /^[ -~]+$/.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  if (key === "s") return saveNow;
  if (key === "k" && !event.shiftKey) return focusWordInput;
  if (key === "enter" && inEditor) return () => lookUp(editor.wordAtCursor());
  if (key === "z" && !inEditor && !event.target.matches("input")) return () => (event.shiftKey ? redo : undo)(editor.view);
  return null;
}

function handleKey(event) {
  const action = element("start").open ? null : actionFor(event);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

await openFile();
startChecking();
startPanels();
resumeFit();
addEventListener("keydown", handleKey, { capture: true });
on("click", "[data-next-problem]", () => goToNextProblem(editor.view));
on("click", "#undo", () => undo(editor.view));
on("click", "#redo", () => redo(editor.view));
if (editor.text().trim()) editor.view.focus();
else offerStart();
