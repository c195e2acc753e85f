// The list follows the filters as they change, and the address follows too, so it can be shared.

import { addressOf, latestOnly, swap, whenTyped } from "./fetching.js";

const form = document.getElementById("filters");
const get = latestOnly();

function markNarrowed() {
  form.classList.toggle("narrowed", addressOf(form) !== location.pathname);
}

async function apply() {
  const { period, since, until } = form.elements;
  if (period.value !== "chosen") since.value = until.value = "";
  markNarrowed();
  const address = addressOf(form);
  document.getElementById("results").ariaBusy = "true";
  const answer = await get(address);
  if (!answer) return;
  history.replaceState(null, "", address + location.hash);
  swap(answer.getElementById("results"));
}

form.addEventListener("change", ({ target }) => target.type !== "search" && apply());
form.addEventListener("submit", (event) => event.preventDefault());
form.elements.q.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && apply());
whenTyped(form.elements.q, apply);
markNarrowed();

addEventListener("pagehide", () => sessionStorage.setItem("list", location.href));

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input:not([type=checkbox]), select")) return;
  event.preventDefault();
  form.elements.q.select();
});

for (const picker of form.querySelectorAll(".picker")) {
  const [summary, value, typed, choices] = ["summary", "[type=hidden]", "[type=search]", ".choices"].map((part) =>
    picker.querySelector(part),
  );
  const look = latestOnly();
  const offer = async () => {
    const answer = await look(`${picker.dataset.source}?${new URLSearchParams({ q: typed.value })}`);
    if (answer) choices.replaceChildren(answer);
  };
  whenTyped(typed, offer);
  picker.addEventListener("toggle", () => {
    if (!picker.open) return;
    typed.select();
    offer();
  });
  picker.addEventListener("click", ({ target }) => {
    const choice = target.closest("button");
    if (!choice) return;
    value.value = choice.value;
    summary.firstElementChild.textContent = choice.firstElementChild.textContent;
    summary.classList.toggle("set", choice.value !== "");
    picker.open = false;
    summary.focus();
    apply();
  });
  picker.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const stops = [typed, ...picker.querySelectorAll("button")];
      stops[stops.indexOf(event.target) + step]?.focus();
    } else if (event.key === "Enter" && event.target === typed) {
      event.preventDefault();
      await offer();
      choices.querySelector("button")?.click();
    }
  });
}
