// The list of quotes. The address holds the view, and the boxes and the list are drawn from it.
const PAGE = 20;
const PREFIX = "#quotes?";
const data = JSON.parse(document.getElementById("quote-data").textContent);
const record = (fields, values) => Object.fromEntries(fields.map((field, n) => [field, values[n]]));
const reviews = data.reviews.map((values) => {
  const review = record(data.reviewFields, values);
  return { ...review, mentions: review.mentions.map((mention) => record(data.mentionFields, mention)) };
});
const [section, list, more] = ["quotes", "quote-list", "more-quotes"].map((id) => document.getElementById(id));
const form = section.querySelector("form");
const boxes = [...form.querySelectorAll("select")];
const names = Object.fromEntries(boxes.map((box) => [
  box.name, new Map([...box.options].slice(1).map((option) => [option.value, option.text])),
]));
const counts = new Map([...document.querySelectorAll("a[data-reviews]")].map((link) => (
  [addressOf(viewIn(link.getAttribute("href"))), Number(link.dataset.reviews)]
)));
let shown = { view: {}, patterns: [], found: [] };
let isTyping = false;

function viewIn(address) {
  const asked = new URLSearchParams(address.startsWith(PREFIX) ? address.slice(PREFIX.length) : "");
  const isKnown = (field, value) => field === "words" || valuesIn(field, value).length;
  const pairs = [...Object.keys(names), "words"].map((field) => [field, asked.get(field)]);
  return Object.fromEntries(pairs.filter(([field, value]) => value && isKnown(field, value)));
}

function addressOf(view) {
  return PREFIX + String(new URLSearchParams(view)).replaceAll("%2C", ",");
}

/** The options of a box that a value stands for. Months and groups may be several, as in 0-3,7. */
function valuesIn(field, value) {
  if (names[field].has(value)) return [value];
  if (!["month", "group"].includes(field) || !/^[\d,-]+$/.test(value)) return [];
  const spans = value.split(",").map((span) => span.split("-").map(Number));
  return [...names[field].keys()].filter((n) => spans.some(([first, last = first]) => first <= n && n <= last));
}

function nameOf(field, value) {
  const chosen = valuesIn(field, value);
  const all = [...names[field].keys()];
  const named = (values) => values.map((one) => names[field].get(one));
  if (chosen.length === 1) return named(chosen)[0];
  if (field === "group") return `All but ${named(all.filter((one) => !chosen.includes(one))).join(", ")}`;
  const runs = value.split(",").map((span) => named(valuesIn(field, span))).filter((run) => run.length);
  return runs.map((run) => (run.length > 1 ? `${run[0]} to ${run.at(-1)}` : run[0])).join(", ");
}

const pointOf = (mention) => String(data.outsidePoints[mention.point] ?? mention.point);
const sortsOf = (mention) => [data.kinds[mention.kind], data.polarities[mention.polarity]];

/** The reviews of a view, the best first, each with the mentions that the view asks for. */
function find(view, patterns) {
  const scopes = ["month", "group"].filter((field) => view[field]).map((field) => (
    [field, new Set(valuesIn(field, view[field]).map(Number))]
  ));
  const fits = (mention) => (!view.point || pointOf(mention) === view.point)
    && (!view.topic || String(mention.topic) === view.topic)
    && (!view.opinion || sortsOf(mention).includes(view.opinion));
  const merit = (mention) => (Number(view.point) >= 0 ? -mention.rank : mention.sureness);
  const inOrder = patterns.length > 1 && phrasePattern(view.words.trim());
  const says = (review, pattern) => (review.searchable ??= searchable(review.text)).search(pattern) >= 0;
  return reviews
    .filter((review) => scopes.every(([field, values]) => values.has(review[field])))
    .filter((review) => patterns.every((pattern) => says(review, pattern)))
    .map((review) => {
      const mentions = review.mentions.filter(fits).sort((a, b) => merit(b) - merit(a));
      const isPhrase = inOrder && says(review, inOrder);
      return { review, mentions, isPhrase, merit: mentions.length ? merit(mentions[0]) : -1 };
    })
    .filter(({ mentions }) => mentions.length || !(view.point || view.topic || view.opinion))
    .sort((a, b) => b.isPhrase - a.isPhrase || b.merit - a.merit);
}

function item({ review, mentions, isPhrase }) {
  const sought = isPhrase ? [phrasePattern(shown.view.words.trim())] : shown.patterns;
  const matches = matchMarks(review.text, sought);
  const marks = mentions.flatMap(({ start, end, target_start, target_end, polarity }) => [
    { start, end, style: `polarity-${polarity}` }, { start: target_start, end: target_end, style: "target" },
  ]);
  const { quote, button } = excerpt(review.text, [...matches, ...marks]);
  const holdsMatch = ({ start, end }) => matches.some((match) => start < match.end && match.start < end);
  const lead = matches.length ? mentions.find(holdsMatch) : mentions[0];
  const facts = [
    lead && !shown.view.point && lead.point >= 0 && names.point?.get(pointOf(lead)),
    lead && !shown.view.topic && names.topic.get(String(lead.topic)),
    ...["month", "group"].map((field) => names[field]?.get(String(review[field]))),
    review.rating !== null && `rating ${review.rating}`,
    `review ${review.id}`,
  ].filter(Boolean).map((fact) => element("bdi", "", fact));
  if (lead) facts.unshift(element("b", `polarity-${lead.polarity}`, sortsOf(lead).find(Boolean)));
  return element("li", "", quote, element("p", "note", ...facts.flatMap((fact, n) => [n ? " · " : "", fact]), " ", button));
}

function countInWords() {
  const number = (value) => value.toLocaleString("en");
  const { length } = shown.found;
  const behind = counts.get(addressOf(shown.view));
  const listed = `Showing ${number(list.children.length)} of ${number(length)} review${length === 1 ? "" : "s"}`;
  const said = length ? listed : "No reviews match";
  if (reviews.length === data.total || behind === length) return `${said}.`;
  if (behind) return `${said} in this page's sample, of the ${number(behind)} behind this number. The workbook has all.`;
  return `${said} in this page's sample, which holds ${number(reviews.length)} of ${number(data.total)}. The workbook has all.`;
}

function showMore() {
  list.append(...shown.found.slice(list.children.length, list.children.length + PAGE).map(item));
  more.hidden = list.children.length === shown.found.length;
  document.getElementById("quote-count").textContent = countInWords();
}

function setBoxes(view) {
  for (const box of boxes) {
    const value = view[box.name] ?? "";
    box.querySelector(".several")?.remove();
    if (value && !names[box.name].has(value)) {
      box.add(Object.assign(new Option(nameOf(box.name, value), value), { className: "several" }), 1);
    }
    box.value = value;
  }
  form.elements.words.value = view.words ?? "";
}

function draw() {
  const view = viewIn(location.hash);
  const patterns = searchPatterns(view.words ?? "");
  shown = { view, patterns, found: find(view, patterns) };
  setBoxes(view);
  const filters = Object.entries(view).map(([field, value]) => (
    `${form.elements[field].labels[0].firstChild.data.trim()}: ${field === "words" ? value : nameOf(field, value)}`
  ));
  document.getElementById("quote-view").textContent = filters.join(" · ") || "All reviews";
  list.replaceChildren();
  showMore();
}

/** Adds a step to the history. A run of keystrokes is one step. */
function go(view, byTyping = false) {
  const address = addressOf(view);
  if (address !== location.hash) history[byTyping && isTyping ? "replaceState" : "pushState"](null, "", address);
  isTyping = byTyping;
  draw();
}

function reveal() {
  section.scrollIntoView();
  section.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-reviews]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(viewIn(link.getAttribute("href")));
  reveal();
});
form.addEventListener("input", (event) => {
  go(Object.fromEntries([...new FormData(form)].filter(([, value]) => value)), event.target.name === "words");
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => { event.preventDefault(); go({}); });
more.addEventListener("click", showMore);
addEventListener("hashchange", () => {
  isTyping = false;
  draw();
  if (location.hash.startsWith(PREFIX)) reveal();
});
draw();
if (location.hash.startsWith(PREFIX)) reveal();
