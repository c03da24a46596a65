// The choices for a file that is new or empty. Nothing is written until one is taken.

import { ask } from "./api.js";
import * as editor from "./editor.js";
import { follow } from "./jobs.js";
import { element, on } from "./page.js";

const dialog = element("start");
const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

function nameOf(code) {
  return /^[a-z]{2,3}$/i.test(code) ? names.of(code) : undefined;
}

export function offerStart() {
  const code = element("start").dataset.stem.toLowerCase().split(/[^a-z]/)[0];
  element("language").value = nameOf(code) ? code : "";
  for (const option of element("bundled").options) {
    option.textContent = nameOf(option.value) ?? option.value;
    if (option.value === code) option.selected = true;
  }
  showLanguageName();
  dialog.showModal();
}

function showLanguageName() {
  element("language-name").textContent = nameOf(element("language").value.trim()) ?? "such as sv for Swedish";
}

async function firstText(choice) {
  if (choice === "bundled") return ask("begin", { language: element("bundled").value, bundled: true });
  if (!element("language").reportValidity()) return {};
  const language = element("language").value.trim();
  if (choice === "starter") return ask("begin", { language, bundled: false });
  const job = await follow(await ask("draft", { language }), "draft-progress");
  return job.state === "done" ? { text: job.outcome } : job;
}

on("click", "[data-start]", async (target) => {
  element("start-error").textContent = "";
  const answer = await firstText(target.dataset.start);
  element("start-error").innerHTML = answer.error ?? "";
  // A draft takes time, and must not replace what the user has gone on to type.
  if (!answer.text || editor.text().trim()) return;
  editor.replaceText(answer.text);
  dialog.close();
  editor.showLine(1);
});

element("language").addEventListener("input", showLanguageName);
element("start-close").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", () => editor.view.focus());
