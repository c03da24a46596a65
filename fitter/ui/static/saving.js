// Keeping the editor and the file the same. Until the file has some typing, the browser keeps it.

import { ask } from "./api.js";
import * as editor from "./editor.js";
import { element, notify, settings } from "./page.js";

const SAVE_PAUSE = 300;
const POLL_PAUSE = 1000;
const DRAFT_KEY = `unsaved typing in ${settings.path}`;

let base; // This is the {text, version} of the file that the editor's text comes from.
let sent = null; // The file may have this text already, although no answer has said so.
let other = null; // Another program's {text, version}, while the user has yet to choose.
let failure = null;
let timer;
let turn = Promise.resolve();

const isSaved = () => editor.text() === base.text;

/** Reads and saves take turns, so that none acts on a version that another is replacing. */
function inTurn(work) {
  turn = turn.then(work).finally(showState).catch(reportError);
  return turn;
}

export async function openFile() {
  const stored = await ask("read");
  const draft = JSON.parse(localStorage.getItem(DRAFT_KEY));
  base = stored.error ? { text: "", version: "unread" } : stored;
  editor.open(draft ? draft.text : base.text);
  if (draft) {
    base = { text: draft.version === base.version ? base.text : null, version: draft.version };
    sent = draft.sent;
  }
  editor.onUpdate((update) => update.docChanged && noteTyping());
  await inTurn(synchronise);
  if (draft && draft.text !== stored.text && !other) notify("Your unsaved typing was restored.");
  keepWatching();
}

export const saveNow = () => inTurn(synchronise);

async function keepWatching() {
  await inTurn(failure ? synchronise : compareWithFile);
  setTimeout(keepWatching, POLL_PAUSE);
}

function noteTyping() {
  clearTimeout(timer);
  timer = setTimeout(saveNow, SAVE_PAUSE);
  showState();
  if (isSaved() && sent === null) forgetDraft();
  else keepDraft();
}

function keepDraft() {
  try {
    localStorage.setItem(DRAFT_KEY, JSON.stringify({ text: editor.text(), version: base.version, sent }));
  } catch {
    // The browser's storage is full. The file is still saved, and leaving too early is warned of.
    localStorage.removeItem(DRAFT_KEY);
  }
}

const forgetDraft = () => localStorage.removeItem(DRAFT_KEY);

async function synchronise() {
  await compareWithFile();
  if (failure || other || isSaved()) return;
  const text = (sent = editor.text());
  keepDraft();
  const answer = await ask("save", { text, replaces: base.version });
  if (answer.version) adopt({ text, version: answer.version });
  else if (answer.conflict) await compareWithFile();
  else failure = answer;
}

async function compareWithFile() {
  const stored = await ask("read", { known: base.version });
  failure = stored.error ? stored : null;
  if (failure) return;
  other = null;
  if (stored.version === base.version) return;
  if (stored.version !== "missing" && [editor.text(), sent].includes(stored.text)) {
    adopt(stored);
  } else if (isSaved() && stored.version !== "missing") {
    takeText(stored);
    notify("The file was changed by another program. This is its new text.");
  } else {
    other = stored;
  }
}

function adopt(stored) {
  [base, sent, other] = [stored, null, null];
  if (isSaved()) forgetDraft();
  else keepDraft();
}

function takeText(stored) {
  editor.replaceText(stored.text);
  adopt(stored);
}

function showState() {
  let state = isSaved() ? "Saved" : "Saving…";
  if (isSaved() && base.version === "missing") state = "New file";
  if (other || (failure && !isSaved())) state = "Not saved";
  element("saved").textContent = state;
  element("saved").dataset.state = state;

  element("conflict").hidden = !other || Boolean(failure);
  element("conflict").classList.toggle("removed", other?.version === "missing");
  element("failure").hidden = !failure;
  if (failure && element("failure-text").innerHTML !== failure.error) element("failure-text").innerHTML = failure.error;
}

element("keep-mine").addEventListener("click", () => {
  const seen = other;
  inTurn(() => {
    adopt({ text: null, version: seen.version });
    return synchronise();
  });
  editor.view.focus();
});

element("take-theirs").addEventListener("click", () => {
  inTurn(() => other && takeText(other));
  notify("This is the file’s text. Undo brings yours back.");
  editor.view.focus();
});

element("download").addEventListener("click", (event) => {
  event.currentTarget.href = URL.createObjectURL(new Blob([editor.text()], { type: "application/octet-stream" }));
});

addEventListener("beforeunload", (event) => {
  if (base && !isSaved() && !localStorage.getItem(DRAFT_KEY)) event.preventDefault();
});

// A tab that is closed within the pause still gets its typing into the file.
addEventListener("pagehide", () => {
  if (base && !isSaved() && !other) ask("save", { text: editor.text(), replaces: base.version }, { keepalive: true });
});
