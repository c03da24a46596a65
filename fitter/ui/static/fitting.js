// The Fit tab's buttons.

import { ask } from "./api.js";
import { checked } from "./checking.js";
import * as editor from "./editor.js";
import { follow } from "./jobs.js";
import { button, dismissNotice, element, notify, on } from "./page.js";
import { refresh } from "./panels.js";

async function watch(started) {
  element("fit-panel").classList.add("working");
  const job = await follow(started, "fit-progress");
  element("fit-panel").classList.remove("working");
  if (job.error) notify(job.error);
  else if (job.state === "stopped") notify(job.kind === "fit" ? "The fit was stopped." : "Nothing was saved.");
  else if (job.kind === "save") notify(job.outcome);
  refresh();
}

async function save(name, replace) {
  const answer = await ask("save_vectors", { name, replace });
  if (!answer.exists) return watch(answer);
  const confirmation = button("Replace it", () => {
    dismissNotice();
    save(name, true);
  });
  notify("A file of that name holds vectors already.", [confirmation]);
  confirmation.focus();
}

/** A fit goes on through a reload. */
export async function resumeFit() {
  const job = await ask("job");
  if (job.state === "running" && job.kind !== "draft") watch(job);
}

on("click", "#fit-button", async () => {
  await checked();
  watch(await ask("fit", { text: editor.text() }));
});

on("submit", "#save-form", (form, event) => {
  event.preventDefault();
  save(form.elements.output.value.trim(), false);
});
