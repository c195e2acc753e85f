// What every page does: menus close, unfinished parts refresh themselves, and a form is sent once.

import { addressOf, latestOnly, load, swap, whenTyped } from "./fetching.js";

const POLL_MS = 700;
const THUMBNAIL_RETRY_MS = 3000;
const THUMBNAIL_RETRIES = 20;

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", async ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target);
  const button = target.closest("[data-copied]");
  if (!button) return;
  const input = button.previousElementSibling;
  input.select();
  // The clipboard API exists only on HTTPS and localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = button.dataset.copied;
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
    event.preventDefault();
  }
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-once]")) return;
  if (event.target.ariaBusy) event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-once]")) form.ariaBusy = null;
});

function pictureFailed(image) {
  image.dataset.failed = Number(image.dataset.failed ?? 0) + 1;
  if ("expected" in image.dataset && image.dataset.failed <= THUMBNAIL_RETRIES) {
    image.onload = () => delete image.dataset.failed;
    setTimeout(() => image.isConnected && image.setAttribute("src", image.src), THUMBNAIL_RETRY_MS);
  }
}
document.addEventListener("error", ({ target }) => target.matches("img") && pictureFailed(target), true);
for (const image of document.querySelectorAll(".thumbnail img, .pages img")) {
  if (image.complete && image.currentSrc && !image.naturalWidth) pictureFailed(image);
}

async function poll() {
  const part = document.querySelector("[data-poll]");
  const answer = part && !document.hidden && (await load(part.dataset.poll));
  const fresh = answer && answer.getElementById(part.id);
  const words = (element) => element.textContent;
  if (fresh && part.isConnected && words(fresh) !== words(part)) swap(fresh);
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS);

for (const form of document.querySelectorAll("[data-live]")) {
  const get = latestOnly();
  whenTyped(form.elements.q, async () => {
    const answer = await get(addressOf(form));
    if (answer) swap(answer.getElementById(form.dataset.live));
  });
}

// Sending or erasing leads away from the list. The way back keeps its filters and its open file.
for (const link of document.querySelectorAll("[data-to-list]")) {
  link.href = sessionStorage.getItem("list") ?? link.href;
}

// The filters change the address after the page was drawn.
document.querySelector("#language form")?.addEventListener("submit", ({ target }) => {
  target.elements.next.value = location.pathname + location.search + location.hash;
});
