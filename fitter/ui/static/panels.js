// The tabs beside the editor. The server fills in the one that is open.

import { ask } from "./api.js";
import { onResults, ruleAtCursor } from "./checking.js";
import * as editor from "./editor.js";
import { element, on, settings } from "./page.js";

const FIRST_COUNT = 40;
const TYPING_PAUSE = 150;
// These are asked for once the first part of their tab is shown, so that they cannot hold it up.
const SECOND_PARTS = { word: "misses", score: "causes", fit: "neighbours" };
const KEPT_KEY = `tabs for ${settings.path}`;

const tabs = [...document.querySelectorAll("[role=tab]")];
const asking = new Set();
const outOfDate = new Set();
const shown = new WeakMap();
const chosen = { tab: "pairs", rule: "", word: "", isFinished: false, ...JSON.parse(sessionStorage.getItem(KEPT_KEY)) };
let count = FIRST_COUNT;
let cursorRule;

export function startPanels() {
  element("word-input").value = chosen.word;
  onResults(() => {
    followCursor();
    refresh();
  });
  editor.onUpdate((update) => {
    if (update.selectionSet && !update.docChanged && followCursor() && chosen.tab === "pairs") refresh();
  });
  showTab(chosen.tab);
}

export function showTab(name) {
  chosen.tab = name;
  count = FIRST_COUNT;
  for (const tab of tabs) {
    const isChosen = tab.dataset.tab === name;
    tab.setAttribute("aria-selected", isChosen);
    tab.tabIndex = isChosen ? 0 : -1;
    element(tab.getAttribute("aria-controls")).hidden = !isChosen;
  }
  refresh();
}

export function lookUp(words) {
  element("word-input").value = chosen.word = words;
  chosen.isFinished = true;
  showTab("word");
}

export function focusWordInput() {
  showTab("word");
  element("word-input").select();
}

/** The list of pairs is for the rule that is being edited. Returns whether that is a new one. */
function followCursor() {
  const rule = ruleAtCursor();
  if (!editor.view.hasFocus || !rule || rule === cursorRule) return false;
  chosen.rule = cursorRule = rule;
  count = FIRST_COUNT;
  return true;
}

export async function refresh() {
  sessionStorage.setItem(KEPT_KEY, JSON.stringify(chosen));
  const { tab } = chosen;
  if (tab === "help") return;
  const second = SECOND_PARTS[tab];
  if (second) element(`${second}-content`).setAttribute("aria-busy", true);
  const answer = await fill(tab);
  if (!answer || !second) return;
  if (answer.is_ready) fill(second);
  else replaceContent(element(`${second}-content`), "");
}

/** A panel has one question out at a time. If it is busy, this returns nothing, and it asks again later. */
async function fill(name) {
  const place = element(`${name}-content`);
  place.setAttribute("aria-busy", true);
  outOfDate.add(name);
  if (asking.has(name)) return null;
  asking.add(name);
  let answer;
  while (outOfDate.delete(name)) {
    const typed = name === "neighbours" ? element("neighbour-input").value : chosen.word;
    const words = typed.split(/[\s,]+/).filter(Boolean);
    answer = await ask("panel", { name, question: { words, is_finished: chosen.isFinished, rule: chosen.rule, count } });
  }
  asking.delete(name);
  if (answer.unreachable) place.removeAttribute("aria-busy");
  else replaceContent(place, answer.html ?? `<p class="empty">${answer.error}</p>`);
  return answer;
}

/** The lists keep their scrolling, and the keyboard its place. */
function replaceContent(place, html) {
  place.removeAttribute("aria-busy");
  if (shown.get(place) === html) return;
  shown.set(place, html);
  const controls = () => [...place.querySelectorAll("button, input")];
  const focused = document.activeElement;
  const row = [...place.querySelectorAll(".pair")].indexOf(focused.closest(".pair"));
  const position = controls().indexOf(focused);
  const scrolled = [...place.querySelectorAll("[data-scrolls]")].map((list) => [list.dataset.scrolls, list.scrollTop]);

  place.innerHTML = html;
  const tops = new Map(scrolled);
  for (const list of place.querySelectorAll("[data-scrolls]")) list.scrollTop = tops.get(list.dataset.scrolls) ?? 0;
  place.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (position < 0) return;
  const rows = [...place.querySelectorAll(".pair")];
  const sameRow = row < 0 ? null : (rows[row] ?? rows.at(-1));
  const control = sameRow?.querySelector(`[data-judge="${focused.dataset.judge}"]`) ?? sameRow?.querySelector("button");
  (control ?? controls()[position])?.focus({ preventScroll: true });
}

function refreshAfterTyping(input, note) {
  let timer;
  input.addEventListener("input", () => {
    note?.();
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_PAUSE);
  });
}

refreshAfterTyping(element("word-input"), () => {
  chosen.word = element("word-input").value;
  chosen.isFinished = false;
});
on("keydown", "#word-input", (input, event) => event.key === "Enter" && lookUp(input.value));
refreshAfterTyping(element("neighbour-input"));

on("click", "[data-tab]", (target) => showTab(target.dataset.tab));
on("click", "[data-line]", (target) => editor.showLine(Number(target.dataset.line)));
on("click", "[data-words]", (target) => {
  lookUp(target.dataset.words);
  element("word-input").focus();
});
on("click", "[data-neighbours]", (target) => {
  element("neighbour-input").value = target.dataset.neighbours;
  refresh();
});
on("click", "[data-rule]", (target) => {
  chosen.rule = target.dataset.rule;
  cursorRule = undefined;
  if (target.dataset.ruleLine) editor.showLine(Number(target.dataset.ruleLine), { focus: false });
  showTab("pairs");
});
on("click", "[data-more]", () => {
  count *= 3;
  refresh();
});

on("keydown", "[role=tab]", (tab, event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  const next = tabs.at((tabs.indexOf(tab) + step) % tabs.length);
  next.focus();
  next.click();
});

on("keydown", ".rules button", (rule, event) => {
  const next = { ArrowUp: rule.previousElementSibling, ArrowDown: rule.nextElementSibling }[event.key];
  if (next) {
    next.focus();
    next.click();
  } else if (event.key === "ArrowRight") {
    element("pairs-content").querySelector("[data-judge]")?.focus();
  } else {
    return;
  }
  event.preventDefault();
});
