// Small helpers for the page's elements.

export const element = (id) => document.getElementById(id);
export const settings = JSON.parse(element("settings").textContent);

/** Handle an event on any element that fits the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) handle(target, event);
  });
}

export function button(label, act) {
  const made = Object.assign(document.createElement("button"), { type: "button", textContent: label });
  made.addEventListener("click", act);
  return made;
}

let noticeTimer;

/** Show the server's HTML, or our own, at the foot of the page. Each action is a button. */
export function notify(html, actions = []) {
  element("notice-text").innerHTML = html;
  element("notice-actions").replaceChildren(...actions);
  element("notice").classList.add("shown");
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(dismissUnlessInUse, 12000);
}

export function dismissNotice() {
  element("notice").classList.remove("shown");
}

function dismissUnlessInUse() {
  if (element("notice").matches(":hover, :focus-within")) noticeTimer = setTimeout(dismissUnlessInUse, 2000);
  else dismissNotice();
}

element("notice-close").addEventListener("click", dismissNotice);
