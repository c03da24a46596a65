// Asking what the text does, after each change. The server gives up the text before it.

import { askLatest } from "./api.js";
import * as editor from "./editor.js";
import { element } from "./page.js";
import { setProblems } from "./problems.js";

const ERROR_PAUSE = 700; // A line that is half typed is not called a mistake at once.
const SLOW = 1000; // After this long, the tests are shown without waiting for the vocabulary.
const NEW_EDIT_PAUSE = 2500;

const askCheck = askLatest("check");
const askQuickCheck = askLatest("quick_check");
const listeners = [];

let rules = []; // Each has its name and its line.
let isSound = false;
let edit = crypto.randomUUID();
let typed = { at: 0, line: 0 };
let timer;
let finishWait = () => {};
let wait = Promise.resolve();

export const onResults = (listener) => listeners.push(listener);

/** Resolves when the present text has been checked. */
export const checked = () => wait;

export function ruleAtCursor() {
  return rules.findLast((rule) => rule.line <= editor.cursorLine())?.name;
}

export function startChecking() {
  editor.onUpdate((update) => update.docChanged && noteChange(update));
  addEventListener("focus", () => checkSoon(0)); // An included file may have changed meanwhile.
  checkSoon(0);
}

/** Keystrokes on one line, with no long pause, are one edit. So is all that mends a mistake. */
function noteChange(update) {
  const isTyping = update.transactions.every((step) => step.isUserEvent("input") || step.isUserEvent("delete"));
  const now = { at: isTyping ? performance.now() : 0, line: editor.cursorLine() };
  const continues = isTyping && now.at - typed.at < NEW_EDIT_PAUSE && Math.abs(now.line - typed.line) <= 1;
  if (!continues && isSound) edit = crypto.randomUUID();
  typed = now;
  checkSoon(0);
}

function checkSoon(pause) {
  if (document.body.dataset.check !== "busy") wait = new Promise((resolve) => (finishWait = resolve));
  document.body.dataset.check = "busy";
  clearTimeout(timer);
  timer = setTimeout(check, pause);
}

async function check() {
  const [ownTimer, text] = [timer, editor.text()];
  const isLatest = () => timer === ownTimer;
  let isAnswered = false;
  setTimeout(async () => {
    if (isAnswered || !isLatest()) return;
    const quick = await askQuickCheck({ text });
    if (quick.marks && !isAnswered && isLatest()) showProblems(quick);
  }, SLOW);

  const answer = await askCheck({ text, edit });
  isAnswered = true;
  if (!isLatest()) return;
  if (answer.cancelled) return checkSoon(SLOW + 2000 * Math.random()); // Another tab sent its text.
  isSound = Boolean(answer.results);
  if (!isSound && typed.at) {
    await new Promise((resolve) => setTimeout(resolve, typed.at + ERROR_PAUSE - performance.now()));
    if (!isLatest()) return;
  }
  if (answer.error) element("verdict").innerHTML = answer.error;
  else showProblems(answer);
  if (isSound) showResults(answer.results);
  document.body.dataset.check = isSound ? "sound" : "stale";
  finishWait();
}

function showProblems({ marks, verdict }) {
  const isEmpty = editor.text() === ""; // The editor's placeholder says what an empty file lacks.
  editor.view.dispatch({ effects: setProblems.of(isEmpty ? [] : marks) });
  element("verdict").innerHTML = isEmpty ? "" : verdict;
}

function showResults(results) {
  rules = results.rules;
  element("totals").innerHTML = results.totals;
  element("difference").innerHTML = results.difference;
  document.body.classList.add("has-results");
  listeners.forEach((listener) => listener());
}
