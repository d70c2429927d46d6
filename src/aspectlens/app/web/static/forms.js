"use strict";
// Sends forms as JSON, and shows what comes back: a message, a fault, or another page.
const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
const NOT_RUNNING = "The app does not answer, so nothing was changed. Start it again with: aspectlens app";

function say(message, isFault = false) {
  const toast = $("#toast");
  ($("dialog[open]") ?? document.body).append(toast); // or an open dialog would cover it
  Object.assign(toast, { textContent: message, className: isFault ? "fault" : "", role: isFault ? "alert" : "status" });
  clearTimeout(say.timer);
  if (!isFault) say.timer = setTimeout(() => { toast.textContent = ""; }, 6000);
}

/** The answer to a request. It names the last edit that this page knows, so that none is overwritten. */
async function ask(address, method = "GET", body = undefined) {
  const url = new URL(address, location.href);
  if (method !== "GET") url.searchParams.set("seen", document.body.dataset.seen ?? 0);
  const json = method === "POST" && { body: JSON.stringify(body ?? {}), headers: { "Content-Type": "application/json" } };
  const answer = await fetch(url, { method, body, ...json }).catch(() => { throw new Error(NOT_RUNNING); });
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}

const put = (address, file) => ask(`${address}?${new URLSearchParams({ name: file.name })}`, "PUT", file);

/** Sends the file that is chosen in a box, and hands on the answer. */
function onFileChosen(box, address, then) {
  box.addEventListener("change", () => working(null, async () => {
    const answer = await put(address, box.files[0]).finally(() => { box.value = ""; });
    then(await answer.json());
  }));
}

/** Does some work, while a button says so and takes no second press. */
async function working(button, work) {
  if (button?.ariaBusy) return;
  const label = button && [...button.childNodes];
  if (button) button.ariaBusy = "true";
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
  try {
    await work();
  } catch (fault) {
    say(fault.message, true);
  }
  if (button && !document.body.classList.contains("leaving")) {
    button.ariaBusy = null;
    if (button.dataset.busy) button.replaceChildren(...label);
  }
}

/** Goes to an address, or reloads. The message and the focus go along. */
function go({ message = "", go: address = null } = {}) {
  sessionStorage.carried = JSON.stringify({ message, focus: document.activeElement.id });
  document.body.classList.add("leaving");
  if (address) location.assign(address);
  else location.reload();
}

function valuesOf(form) {
  const values = {};
  for (const box of [...form.elements].filter((one) => one.name && !one.disabled)) {
    if (box.type === "checkbox" || "list" in box.dataset) {
      values[box.name] ??= [];
      if (box.value && (box.checked || box.type !== "checkbox")) values[box.name].push(box.value);
    } else {
      values[box.name] = box.type === "number" && !box.value ? null : box.value;
    }
  }
  return values;
}

function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.ariaBusy = "true";
  working(button, async () => go(await (await ask(address, "POST", valuesOf(form))).json()))
    .then(() => { if (!document.body.classList.contains("leaving")) form.ariaBusy = null; });
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.method === "post") return send(form, event.submitter);
  if (!form.hasAttribute("action")) return;
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  go({ go: `${form.getAttribute("action")}?${query}` });
});

document.addEventListener("change", ({ target }) => {
  if (target.name && target.form?.hasAttribute("data-on-change")) target.form.requestSubmit();
});

async function download(link) {
  const answer = await ask(link.href);
  const name = decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await answer.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Your browser is saving ${name}.`);
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[download], [data-opens], [data-closes], #toast");
  if (control?.matches("a")) {
    event.preventDefault();
    working(control, () => download(control));
  } else if (control?.dataset.opens) document.getElementById(control.dataset.opens).showModal();
  else if (control?.id === "toast") say("");
  else control?.closest("dialog").close();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, input:not([type=checkbox], [type=radio])");
  if (event.key === "Escape") say("");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping && !event.defaultPrevented) $("#undo-button")?.click();
});

addEventListener("beforeunload", (event) => { // a large study may take a moment to draw
  setTimeout(() => document.body.classList.toggle("leaving", !event.defaultPrevented));
});
addEventListener("pageshow", (event) => { if (event.persisted) location.reload(); });

{
  const { message, focus } = JSON.parse(sessionStorage.carried ?? "{}");
  sessionStorage.removeItem("carried");
  if (message) say(message);
  if (focus) document.getElementById(focus)?.focus({ preventScroll: true });
  const url = new URL(location.href);
  if (url.searchParams.has("key")) { // the cookie has it now
    url.searchParams.delete("key");
    history.replaceState(null, "", url);
  }
  $("nav [aria-current=page]")?.parentElement.scrollTo($("nav [aria-current=page]").offsetLeft - 100, 0);
}
