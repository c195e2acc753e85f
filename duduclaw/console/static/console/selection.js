// Ticking files for a zip. Older files join the same list, so a selection can span them.

import { load, swap } from "./fetching.js";

const boxes = () => [...document.querySelectorAll("#rows [name=file]")];
let lastTicked;

function count() {
  const all = document.getElementById("pick-all");
  if (!all) return;
  const ticked = boxes().filter((box) => box.checked).length;
  document.getElementById("picked").textContent = ticked;
  all.checked = ticked === boxes().length;
  all.indeterminate = ticked > 0 && !all.checked;
}

async function showOlder(link) {
  if (link.ariaBusy) return;
  link.ariaBusy = "true";
  const answer = await load(link.href);
  link.ariaBusy = null;
  if (!answer || !link.isConnected) return;
  document.getElementById("rows").append(...answer.querySelectorAll("#rows > tr"));
  const more = answer.getElementById("more");
  if (more) swap(more);
  else link.remove();
  count();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("#more a")) {
    event.preventDefault();
    showOlder(target);
  } else if (target.id === "pick-all") {
    for (const box of boxes()) box.checked = target.checked;
    count();
  } else if (target.matches("#rows [name=file]")) {
    const all = boxes();
    const [from, to] = [all.indexOf(lastTicked), all.indexOf(target)].sort((a, b) => a - b);
    if (event.shiftKey && from >= 0) for (const box of all.slice(from, to + 1)) box.checked = target.checked;
    lastTicked = target;
    count();
  }
});
document.addEventListener("reset", () => setTimeout(count));
addEventListener("pageshow", count);
