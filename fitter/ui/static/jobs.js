// Following long work on the server: a fit, a draft, or saving vectors.

import { ask } from "./api.js";
import { element, on } from "./page.js";

const POLL_PAUSE = 200;

/** Show a job's progress in the box with this id until it ends, and return its last state. */
export async function follow(job, boxId) {
  const box = element(boxId);
  const bar = box.querySelector("progress");
  while (job.state === "running") {
    box.hidden = false;
    box.querySelector(".stage").textContent = `${job.stage}…`;
    if (job.share === null) bar.removeAttribute("value");
    else bar.value = job.share;
    await new Promise((resolve) => setTimeout(resolve, POLL_PAUSE));
    job = await ask("job");
  }
  box.hidden = true;
  return job.state === "failed" ? { error: job.outcome } : job;
}

on("click", "[data-stop]", () => ask("job", { stop: true }));
