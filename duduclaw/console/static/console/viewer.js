// Opens a row's file beside its list. Up and down move between files, left and right between pages.

import { latestOnly } from "./fetching.js";

// Holding an arrow key passes over files without having each one converted.
const SETTLE_MS = 120;

const viewer = document.getElementById("viewer");
const get = latestOnly();
const rows = () => [...document.querySelectorAll("tr[data-pane]")];
const current = () => document.querySelector("tr[aria-current]");
// Not the row's own id, to which the browser would scroll.
const hashOf = (row) => `#open-${row.id}`;
let settling;

function mark(row) {
  clearTimeout(settling);
  current()?.removeAttribute("aria-current");
  row?.setAttribute("aria-current", "true");
  history.replaceState(null, "", location.pathname + location.search + (row ? hashOf(row) : ""));
  viewer.hidden = !row;
}

function open(row, delay = 0) {
  mark(row);
  viewer.ariaBusy = "true";
  row.querySelector("a.file").focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  settling = setTimeout(async () => {
    const pane = await get(row.dataset.pane);
    if (!pane || row.id !== current()?.id) return;
    viewer.replaceChildren(pane);
    viewer.ariaBusy = null;
    refresh();
  }, delay);
}

function close() {
  const row = current();
  mark(null);
  viewer.replaceChildren();
  row?.querySelector("a.file").focus();
}

const neighbour = (step) => rows()[rows().indexOf(current()) + step];

function move(step) {
  const row = neighbour(step);
  if (row) open(row, SETTLE_MS);
}

/** Once a file has been converted for the viewer, its row can have a thumbnail too. */
function refresh() {
  for (const button of viewer.querySelectorAll("[data-step]")) button.disabled = !neighbour(+button.dataset.step);
  if (!neighbour(1)) document.querySelector("#more a")?.click();
  const drawn = document.getElementById("drawn");
  const frame = current()?.querySelector(".thumbnail");
  if (drawn && frame && !frame.querySelector("img:not([data-failed])")) {
    frame.replaceChildren(drawn.content.cloneNode(true));
  }
}

function turn(step) {
  const pages = document.getElementById("pages");
  const tops = [...(pages?.querySelectorAll("figure") ?? [])].map((figure) => figure.offsetTop - 8);
  const top = step > 0 ? tops.find((y) => y > pages.scrollTop + 10) : tops.findLast((y) => y < pages.scrollTop - 10);
  if (top !== undefined) pages.scrollTo({ top });
}

const KEYS = {
  ArrowLeft: () => turn(-1),
  ArrowRight: () => turn(1),
  ...(viewer && { ArrowUp: () => move(-1), ArrowDown: () => move(1), Escape: close }),
};

document.addEventListener("keydown", (event) => {
  const busy = event.target.closest("input:not([type=checkbox]), select, dialog, .menu[open]");
  const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (busy || modified || event.defaultPrevented || viewer?.hidden || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

if (viewer) {
  document.addEventListener("click", (event) => {
    const { target } = event;
    const row = target.closest("tr[data-pane]");
    const step = target.closest("[data-step]");
    if (step) move(+step.dataset.step);
    else if (target.closest("[data-close]")) close();
    else if (row && !target.closest(".pick, a:not(.file)") && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      open(row);
    }
  });

  const named = () => rows().find((row) => hashOf(row) === location.hash);
  document.addEventListener("swapped", () => {
    mark(named());
    if (current()) refresh();
    else viewer.replaceChildren();
  });
  if (named()) open(named());
}
