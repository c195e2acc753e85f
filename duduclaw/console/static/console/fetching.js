// Parts of a page are drawn by the server and swapped in, so no text of a user's is ever made into markup here.

/** The page or fragment at `url`, or null if the request was cancelled or failed. */
export async function load(url, signal) {
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(url, { signal });
    // The session has ended, or the thing is gone: the whole page says so best.
    if (response.redirected || response.status === 404) {
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
      return null;
    }
    if (!response.ok) throw new Error(response.statusText);
    const parsed = document.createElement("template");
    parsed.innerHTML = await response.text();
    offline.hidden = true;
    return parsed.content;
  } catch {
    if (!signal?.aborted) offline.hidden = false;
    return null;
  }
}

/** A `load` that cancels its own previous call, so that a slow answer never overwrites a newer one. */
export function latestOnly() {
  let controller;
  return (url) => {
    controller?.abort();
    controller = new AbortController();
    return load(url, controller.signal);
  };
}

/** Puts `fresh` in the place of the element that has its id. */
export function swap(fresh) {
  document.getElementById(fresh.id).replaceWith(fresh);
  fresh.dispatchEvent(new Event("swapped", { bubbles: true }));
}

/** Calls `action` once typing pauses. Half-composed Chinese or Japanese is not a query. */
export function whenTyped(input, action) {
  let timer;
  const wait = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(action, 250);
  };
  input.addEventListener("input", wait);
  input.addEventListener("compositionend", wait);
  input.form.addEventListener("submit", () => clearTimeout(timer));
}

/** The address that submitting `form` would open, without its empty fields. */
export function addressOf(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  return location.pathname + (query && `?${query}`);
}
