// Every page works without this. It adds the side pane, forms that keep their input after an
// error, dropped files, live progress and the keyboard.
"use strict";

const SCRIPT = { "X-Console": "1" };
const POLL_MS = 700;
const pane = document.getElementById("pane");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
let opener = null; // the link whose target the pane shows

// The side pane

function showCited(root) {
  const show = () => root.querySelector("[data-cited]")?.scrollIntoView({ block: "center" });
  const picture = root.querySelector("img");
  if (!picture) return show();
  // A picture's box is brought into view only if it is out of it: the words above it matter too.
  const reveal = () => all("[data-cited]", root).at(-1)?.scrollIntoView({ block: "nearest" });
  picture.decode().then(reveal, async () => {
    const why = await (await fetch(picture.src, { headers: SCRIPT })).text();
    Object.assign(picture.closest("figure"), { textContent: why, className: "notice warn" });
  });
}

async function openPane(link) {
  const inside = pane.contains(link);
  const asked = (openPane.latest = link);
  pane.ariaBusy = "true";
  const answer = await fetch(link.dataset.pane || link.href, { headers: SCRIPT }).catch(() => null);
  const text = answer ? await answer.text() : document.body.dataset.offline;
  if (asked !== openPane.latest) return;
  // Only the server's own pages are markup. An error may quote anything.
  pane.lastElementChild[answer?.ok ? "innerHTML" : "textContent"] = text;
  pane.ariaBusy = null;
  pane.hidden = false;
  pane.scrollTop = 0;
  showCited(pane);
  if (!inside) {
    all("a[data-pane][aria-current]").forEach((other) => (other.ariaCurrent = null));
    (opener = link).ariaCurrent = "true";
    link.scrollIntoView({ block: "nearest" });
  }
  // In a heading tree the keys go on moving through the tree.
  if (link.dataset.pane) history.replaceState(null, "", link.href);
  else pane.focus({ preventScroll: true });
}

function closePane() {
  pane.hidden = true;
  if (opener) opener.ariaCurrent = null;
  opener?.focus();
}

document.addEventListener("click", (event) => {
  if (event.target.closest("#pane > .close")) return closePane();
  const link = event.target.closest("a[data-pane]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openPane(link);
});

// Forms

function send(form, submitter) {
  const [alert, progress] = [form.querySelector("[role=alert]"), form.querySelector("progress")];
  const fail = (message) => {
    form.ariaBusy = null;
    Object.assign(alert, { textContent: message, hidden: false });
    if (progress) progress.hidden = true;
  };
  const request = new XMLHttpRequest(); // fetch does not tell how far an upload is
  request.open("POST", form.getAttribute("action"));
  request.setRequestHeader("X-Console", "1");
  request.upload.onprogress = ({ loaded, total }) => {
    if (progress) Object.assign(progress, { hidden: false, max: total, value: loaded });
  };
  request.onerror = () => fail(document.body.dataset.offline);
  request.onload = () => {
    if (request.status === 204) location.assign(request.getResponseHeader("Location"));
    else fail(request.responseText);
  };
  alert.hidden = true;
  request.send(new FormData(form, submitter));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    return event.preventDefault();
  }
  form.ariaBusy = "true";
  if ("stay" in form.dataset) {
    event.preventDefault();
    send(form, event.submitter);
  }
});

addEventListener("pageshow", () => all("form").forEach((form) => (form.ariaBusy = null)));

// Dropped files

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((done, fail) => entry.file(done, fail))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const batch = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!batch.length) return files;
    for (const child of batch) files.push(...(await filesIn(child)));
  }
}

for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, async (event) => {
    const input = document.querySelector(".drop input");
    if (!input || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    input.parentElement.classList.toggle("over", name === "dragover");
    if (name !== "drop") return;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    const chosen = new DataTransfer();
    for (const [entry, file] of dropped) {
      for (const each of entry?.isDirectory ? await filesIn(entry) : [file]) chosen.items.add(each);
    }
    input.files = chosen.files;
    (input.form.querySelector(":invalid") ?? input.form.querySelector("button")).focus();
  });
}

// Work in progress

async function follow() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  await new Promise((done) => setTimeout(done, POLL_MS));
  const answer = await fetch(location.href, { headers: SCRIPT }).catch(() => null);
  if (answer && answer.status < 500 && answer.status !== 429) {
    const page = new DOMParser().parseFromString(answer.ok ? await answer.text() : "", "text/html");
    const latest = page.querySelector("[data-live]");
    if (!latest) return location.reload();
    if (latest.innerHTML !== live.innerHTML) live.replaceChildren(...latest.childNodes);
  }
  follow();
}

// The keyboard

function move(step) {
  const items = all("main [data-item]");
  const from = [document.activeElement, opener, ...all("main [data-item][aria-current]")];
  const at = from.map((each) => items.indexOf(each)).find((index) => index >= 0) ?? -1;
  const next = items[Math.max(0, Math.min(items.length - 1, at + step))];
  next?.focus();
  if (next?.matches("[data-pane]") && !pane.hidden) next.click();
}

let previous = "";
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.keyCode === 229) return; // Enter and Esc belong to the IME
  const command = event.ctrlKey || event.metaKey;
  if (target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=file])")) {
    const sends = target.dataset.send === "enter" ? !event.shiftKey : target.dataset.send && command;
    if (key === "Escape") target.blur();
    else if (key === "Enter" && sends) target.form.requestSubmit();
    else return;
    return event.preventDefault();
  }
  if (command || event.altKey) return;
  const going = previous === "g" && all("[data-go]").find((link) => link.dataset.go === key);
  previous = key;
  if (going) going.click();
  else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "?") document.getElementById("shortcuts").togglePopover();
  else if (key === "Escape" && !pane.hidden) closePane();
  else if (key === "/") {
    const input = document.querySelector("[data-input]");
    input?.closest("details")?.setAttribute("open", "");
    input?.focus();
    event.preventDefault();
  }
});

document.querySelector(".tree [aria-current]")?.scrollIntoView({ block: "nearest" });
// The window itself never scrolls, so the arrow keys need the focus to be in the content.
if (!document.querySelector("[autofocus]")) document.querySelector("main").focus({ preventScroll: true });
showCited(document);
follow();
