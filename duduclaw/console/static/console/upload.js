// Files are chosen in a dialog or dropped anywhere on the page. One that is too large is named before it is sent.

const dialog = document.getElementById("upload-dialog");
const form = document.getElementById("upload-form");

function list(input) {
  const tooLarge = (file) => file.size > input.dataset.maxMib * 2 ** 20;
  const items = [...input.files].map((file) => {
    const item = document.createElement("li");
    item.textContent = tooLarge(file) ? `${file.name}: ${input.dataset.tooLarge}` : file.name;
    item.classList.toggle("bad", tooLarge(file));
    return item;
  });
  document.getElementById("chosen-files").replaceChildren(...items);
  const rest = new DataTransfer();
  for (const file of input.files) if (!tooLarge(file)) rest.items.add(file);
  input.files = rest.files;
}

function open() {
  if (!dialog || dialog.open) return;
  const filtered = document.querySelector("#filters [name=agent]").value;
  if (filtered) form.elements.agent.value = filtered;
  dialog.showModal();
}

if (form) {
  const input = form.elements.files;
  input.addEventListener("change", () => list(input));
  const carriesFiles = (event) => event.dataTransfer.types.includes("Files");
  // A page image that is dragged within the page counts as a file too.
  document.addEventListener("dragstart", (event) => event.target.matches?.("img") && event.preventDefault());
  document.addEventListener("dragover", (event) => carriesFiles(event) && event.preventDefault());
  document.addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    input.files = event.dataTransfer.files;
    list(input);
    open();
  });
}

if (dialog) {
  document.getElementById("upload").addEventListener("click", (event) => {
    event.preventDefault();
    open();
  });
  form.querySelector("[data-dismiss]").addEventListener("click", (event) => {
    event.preventDefault();
    dialog.close();
  });
}
