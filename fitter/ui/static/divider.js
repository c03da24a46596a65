// The line between the rules and the results, which the mouse or the arrow keys can move.

import { element } from "./page.js";

const divider = element("divider");
let percent;

function moveTo(wanted) {
  percent = Math.round(Math.min(70, Math.max(25, wanted)) * 10) / 10;
  divider.parentElement.style.setProperty("--split", `${percent}%`);
  divider.setAttribute("aria-valuenow", percent);
  sessionStorage.setItem("split", percent);
}

moveTo(Number(sessionStorage.getItem("split") ?? 54));
divider.addEventListener("pointerdown", (event) => {
  event.preventDefault();
  divider.setPointerCapture(event.pointerId);
});
divider.addEventListener("pointermove", (event) => {
  if (divider.hasPointerCapture(event.pointerId)) moveTo((100 * event.clientX) / innerWidth);
});
divider.addEventListener("keydown", (event) => moveTo(percent + ({ ArrowLeft: -3, ArrowRight: 3 }[event.key] ?? 0)));
