"use strict";
// Users' text reaches the page through textContent only.
const PAGE = 20;
const LINKED = "linked"; // the option that stands for a link's months or groups
const data = JSON.parse(document.getElementById("quote-data").textContent);
const quotes = data.quotes.map(([topic, polarity, month, group, rating, id, pieces]) => (
  { topic, polarity, month, group, rating, id, pieces }
));
const form = document.querySelector("#quotes form");
const selects = [...form.querySelectorAll("select")];
const list = document.getElementById("quote-list");
const more = document.getElementById("more-quotes");
const names = Object.fromEntries(selects.map((select) => [
  select.name, new Map([...select.options].map((option) => [option.value, option.text])),
]));
let inLinkedScope = () => true;
let found = [];
let reviewsBehind = null;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className, dir: "auto" });
  made.append(...children);
  return made;
}

function item(quote) {
  const tone = `polarity-${quote.polarity}`;
  const pieces = quote.pieces.map(([text, mark]) => (
    mark ? element("mark", `${tone} mark-${mark}`, text) : text
  ));
  const facts = ["topic", "month", "group"].map((field) => names[field]?.get(String(quote[field])));
  facts.push(quote.rating === null ? null : `rating ${quote.rating}`, `review ${quote.id}`);
  const label = element("b", tone, names.polarity.get(String(quote.polarity)));
  const about = facts.filter(Boolean).flatMap((fact) => [" · ", element("bdi", "", fact)]);
  return element("li", "", element("blockquote", "", ...pieces), element("p", "note", label, ...about));
}

function count() {
  const number = (value) => value.toLocaleString("en");
  const shown = `Showing ${number(list.children.length)} of ${number(found.length)}`;
  if (reviewsBehind > found.length) {
    return `${shown} quotes: a sample of the ${number(reviewsBehind)} reviews behind this number.`;
  }
  const sampled = reviewsBehind === null && quotes.length < data.total ? " in the sample" : "";
  return found.length ? `${shown} quotes${sampled}.` : `No quotes${sampled} match.`;
}

function showMore() {
  list.append(...found.slice(list.children.length, list.children.length + PAGE).map(item));
  more.hidden = list.children.length === found.length;
  document.getElementById("quote-count").textContent = count();
}

function filter(reviews = null) {
  const words = form.elements.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  const chosen = selects.filter((select) => select.value).map(({ name, value }) => [name, value]);
  const fits = (quote) => chosen.every(([field, value]) => (
    value === LINKED ? inLinkedScope(quote[field]) : quote[field] === Number(value)
  ));
  const says = (quote) => {
    quote.plain ??= quote.pieces.map(([text]) => text).join("").toLowerCase();
    return words.every((word) => quote.plain.includes(word));
  };
  found = quotes.filter((quote) => fits(quote) && says(quote));
  reviewsBehind = reviews;
  list.replaceChildren();
  showMore();
}

function clear() {
  form.querySelector(`option[value="${LINKED}"]`)?.remove();
  for (const field of [...selects, form.elements.words]) field.value = "";
}

function follow({ topic, polarity, reviews, field, name, within, without }) {
  clear();
  form.elements.topic.value = topic;
  form.elements.polarity.value = polarity;
  if (field) {
    const spans = (within ?? without).trim().split(" ").map((span) => span.split("-").map(Number));
    const isInside = (part) => spans.some(([start, stop]) => start <= part && part < stop);
    inLinkedScope = (part) => part >= 0 && isInside(part) === Boolean(within);
    form.elements[field].add(new Option(name, LINKED, false, true), 1);
  }
  filter(Number(reviews));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-topic]");
  if (link) follow(link.dataset);
});
form.addEventListener("input", () => filter());
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => { clear(); filter(); });
more.addEventListener("click", showMore);
filter();
