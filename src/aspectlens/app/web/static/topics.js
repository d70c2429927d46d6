"use strict";
// The draft of the topics. It lives in this page until it is applied.
const list = $("#topic-list");
const study = document.body.dataset.study;
let isChanged = false;

function row({ name = "", parent = "", description = "", examples = [] }) {
  const item = $("#topic").content.firstElementChild.cloneNode(true);
  const boxes = $("form", item).elements;
  [boxes.name.value, boxes.description.value, boxes.examples.value] = [name, description, examples.join("\n")];
  item.dataset.parent = parent;
  $("form", item).addEventListener("submit", () => working($("button", item), () => tryTopic(item)));
  $(".remove", item).addEventListener("click", () => {
    $("input", item.nextElementSibling ?? item.previousElementSibling ?? item).focus();
    item.remove();
    changed();
  });
  return item;
}

function topicIn(item) {
  const { name, description, examples } = valuesOf($("form", item));
  return { name: name.trim(), parent: item.dataset.parent, description, examples: examples.split("\n") };
}

const draft = () => [...list.children].map(topicIn).filter(({ name, description }) => name || description);

async function tryTopic(item) {
  const result = $(".trial", item);
  result.textContent = "Reading a sample of the reviews…";
  try {
    const answer = await ask(`${study}/try-topic`, "POST", { topics: draft(), name: topicIn(item).name });
    result.innerHTML = await answer.text(); // drawn, and escaped, by the server
  } catch (fault) {
    result.textContent = fault.message;
  }
}

function changed() {
  isChanged = true;
  $("#draft-note").textContent = "Your changes are not applied yet. Corrections and key points will stay.";
}

function startFrom(topics) {
  if (isChanged && list.children.length && !confirm("Replace the topics on this page?")) return;
  list.replaceChildren(...topics.map(row));
  changed();
}

list.append(...JSON.parse(list.dataset.topics).map(row));
list.addEventListener("input", changed);
$("#add-topic").addEventListener("click", () => {
  list.prepend(row({}));
  $("input", list).focus();
});
$("#no-topics").addEventListener("click", () => startFrom([]));
$("#preset").addEventListener("change", ({ target }) => {
  if (target.value) startFrom(JSON.parse(list.dataset.presets)[target.value]);
});
onFileChosen($("#topic-file"), `${study}/topic-file`, startFrom);
$("#apply").addEventListener("click", ({ target }) => working(target, async () => {
  const answer = await ask(`${study}/edit-topics${location.search}`, "POST", { topics: draft() });
  isChanged = false;
  go(await answer.json());
}));
addEventListener("beforeunload", (event) => { if (isChanged) event.preventDefault(); });
