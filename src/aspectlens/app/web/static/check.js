"use strict";
// The editor of one review's opinions. Every key has a button too.
const SORTS = {
  problem: { kind: "problem", polarity: "negative" },
  request: { kind: "request", polarity: "negative" },
  praise: { kind: "praise", polarity: "positive" },
  good: { kind: "verdict", polarity: "positive" },
  bad: { kind: "verdict", polarity: "negative" },
  neutral: { kind: null, polarity: "neutral" },
};
const editor = $("#editor");
const words = new Words($("#text"), drawWords);
const earlier = []; // the opinions before each change, for Ctrl+Z
let opinions = JSON.parse(editor.dataset.opinions);
let chosen = 0;

const edgesOf = (opinion) => opinion?.quote ?? opinion?.target ?? opinion?.evidence;
const holds = (outer, inner) => inner && outer[0] <= inner[0] && inner[1] <= outer[1];
const styleOf = ({ kind, polarity }) => `polarity-${{ positive: 0, negative: 2 }[polarity] ?? 1} kind-${kind}`;
const nameOf = ({ kind, polarity }) => (
  kind === "verdict" ? `${polarity === "positive" ? "good" : "bad"} overall` : kind ?? polarity ?? "unjudged"
);

function drawWords() {
  const current = opinions[chosen];
  words.paint([
    ...opinions.map((opinion) => [edgesOf(opinion), `quoted ${styleOf(opinion)}`]),
    [edgesOf(current), "current"], [current?.target, "target"], [current?.evidence, "evidence"],
  ]);
  $("#selected").textContent = words.selection
    ? `Selected: “${words.text(words.selection)}”. A number makes it a new opinion.`
    : current ? `Opinion ${chosen + 1} is ${nameOf(current)}: “${words.text(edgesOf(current))}”. A number changes its sort.`
      : "Select some words, then press a number.";
}

function item(opinion, number) {
  const made = $("#opinion").content.firstElementChild.cloneNode(true);
  const parts = [["about", opinion.target], ["judged by", opinion.evidence]].filter(([, edges]) => edges);
  const asked = opinion.question ? [`in answer to “${opinion.question}”`] : [];
  made.className = styleOf(opinion);
  $("b", made).textContent = nameOf(opinion);
  $("bdi", made).textContent = words.text(edgesOf(opinion)) || "The whole review";
  $(".note", made).textContent = [...parts.map(([role, edges]) => `${role} “${words.text(edges)}”`), ...asked].join(", ");
  $("input", made).checked = number === chosen;
  $("input", made).addEventListener("change", () => { chosen = number; drawWords(); });
  const topic = $("select", made);
  if (topic) topic.value = opinion.topic ?? "";
  topic?.addEventListener("change", () => {
    earlier.push(structuredClone(opinions));
    opinion.topic = topic.value || null;
  });
  return made;
}

function draw() {
  chosen = Math.min(Math.max(chosen, 0), Math.max(opinions.length - 1, 0));
  $("#opinions").replaceChildren(...opinions.map(item));
  $("#no-opinions").hidden = opinions.length > 0;
  $("#text").focus({ preventScroll: true });
  words.clear();
}

function change(how) {
  earlier.push(structuredClone(opinions));
  how(opinions[chosen], words.selection);
  draw();
}

function setSort(sort) {
  if (!words.selection && !opinions.length) return say("Select some words first.");
  change((current, quote) => {
    if (quote) chosen = opinions.push({ ...sort, quote }) - 1;
    else Object.assign(current, sort);
  });
}

/** A quote holds the target and the evidence, so it grows round them, and drops those it leaves. */
function setSpan(span) {
  if (!opinions.length) return say("There is no opinion yet. Select its words, and press a number.");
  if (!words.selection && span === "quote") return say("Select the words first.");
  change((current, edges) => {
    const old = current.quote ?? edges;
    current[span] = edges;
    if (span !== "quote" && edges) current.quote = [Math.min(old[0], edges[0]), Math.max(old[1], edges[1])];
    for (const part of span === "quote" ? ["target", "evidence"] : []) {
      if (!holds(edges, current[part])) current[part] = null;
    }
  });
}

function leave(answer, address) {
  earlier.length = 0;
  go({ ...answer, go: address });
}

const COMMANDS = {
  ...Object.fromEntries(Object.entries(SORTS).map(([name, sort]) => [name, () => setSort(sort)])),
  ...Object.fromEntries(["quote", "target", "evidence"].map((span) => [span, () => setSpan(span)])),
  delete: () => opinions.length && change(() => opinions.splice(chosen, 1)),
  skip: () => leave({}, editor.dataset.skip),
  save: () => working($("[data-command=save]"), async () => {
    const answer = await ask(editor.dataset.address, "POST", { opinions });
    leave(await answer.json(), editor.dataset.after);
  }),
};

function moveThroughWords(steps, { shiftKey }) {
  words.move(getComputedStyle($("#text")).direction === "rtl" ? -steps : steps, shiftKey, edgesOf(opinions[chosen])?.[0]);
}

const KEYS = {
  ...Object.fromEntries($$("[data-command]").map((button) => [
    button.getAttribute("aria-keyshortcuts").toLowerCase(), COMMANDS[button.dataset.command],
  ])),
  delete: COMMANDS.delete,
  arrowleft: (event) => moveThroughWords(-1, event),
  arrowright: (event) => moveThroughWords(1, event),
  arrowup: () => { chosen -= 1; draw(); },
  arrowdown: () => { chosen += 1; draw(); },
  escape: () => words.clear(),
  o: () => $$("#opinions select")[chosen]?.focus(),
};

editor.addEventListener("click", ({ target }) => COMMANDS[target.closest("[data-command]")?.dataset.command]?.());
editor.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  if (isModified && key === "z" && earlier.length) {
    opinions = earlier.pop();
    draw();
  } else if (event.target.matches("select") && ["enter", "escape"].includes(key)) $("#text").focus();
  else if (!isModified && event.target.id === "text" && Object.hasOwn(KEYS, key)) KEYS[key](event);
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => { if (earlier.length) event.preventDefault(); });
draw();
