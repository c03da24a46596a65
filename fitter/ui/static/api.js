// Requests to the server. Addresses are relative, so each one carries the page's token.

/** The answer has `error` if the server refused, as a piece of HTML that it has escaped. */
export async function ask(action, values = {}, options = {}) {
  try {
    const response = await fetch(action, { method: "POST", body: JSON.stringify(values), ...options });
    if (response.ok) return await response.json();
  } catch (error) {
    if (error.name === "AbortError") return { cancelled: true };
  }
  return { error: "morphdsl is not running. Start <code>fitter ui</code> again.", unreachable: true };
}

/** Like `ask`, but each request gives up the one before, which then counts as cancelled. */
export function askLatest(action) {
  let controller;
  return (values) => {
    controller?.abort();
    controller = new AbortController();
    return ask(action, values, { signal: controller.signal });
  };
}
