// The buttons that call a pair right or wrong. The server says how the text must change.

import { undo } from "../codemirror/index.js";
import { ask } from "./api.js";
import { checked } from "./checking.js";
import * as editor from "./editor.js";
import { button, dismissNotice, notify, on } from "./page.js";

let turn = Promise.resolve();
let isUndoOffered = false;

/** Quick judgements wait for each other, since each builds on the text that the last one made. */
function judgeInTurn(...judgement) {
  turn = turn.then(() => judge(...judgement)).catch(reportError);
  return turn;
}

async function judge({ left, right, relation }, isRight, excepted = null) {
  await checked();
  const text = editor.text();
  const answer = await ask("judge", { text, left, right, relation, is_right: isRight, excepted });
  if (answer.error) return notify(answer.error);
  if (answer.cancelled || editor.text() !== text) return notify("The rules changed meanwhile. Judge the pair again.");
  if (answer.text === text) return notify(answer.html);

  editor.showLine(editor.replaceText(answer.text), { focus: false });
  const takeBack = () => {
    dismissNotice();
    undo(editor.view);
  };
  const actions = [button("Undo", takeBack)];
  for (const word of answer.exceptable) {
    const exceptInstead = () => {
      takeBack();
      judgeInTurn({ left, right, relation }, false, word);
    };
    actions.push(button(`Instead, leave out “\u2068${word}\u2069”`, exceptInstead));
  }
  notify(answer.html, actions);
  isUndoOffered = true;
}

// The offer to undo holds only until the next change.
editor.onUpdate((update) => {
  if (update.docChanged && isUndoOffered) {
    isUndoOffered = false;
    dismissNotice();
  }
});

on("click", "[data-judge]", async (target) => {
  const row = target.closest(".pair");
  row.classList.add("judging");
  await judgeInTurn(row.dataset, target.dataset.judge === "right");
  row.classList.remove("judging");
});

on("keydown", ".pair", (row, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const rows = [...row.closest("[role=tabpanel]").querySelectorAll(".pair")];
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  // The keys are known by their place, since the keyboard may be set to another script.
  const verdict = { y: "right", n: "wrong" }[event.key] ?? { KeyY: "right", KeyN: "wrong" }[event.code];
  if (step) {
    const selector = `[data-judge="${event.target.dataset.judge ?? "right"}"]`;
    rows[rows.indexOf(row) + step]?.querySelector(selector).focus();
  } else if (verdict) {
    row.querySelector(`[data-judge="${verdict}"]`).click();
  } else {
    return;
  }
  event.preventDefault();
});
