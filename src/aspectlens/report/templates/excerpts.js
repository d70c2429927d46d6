"use strict";
// A review's text with some stretches marked. It reaches the page as text nodes only.
const SHORT_REVIEW = 300; // characters; no more is shown whole at once
const CONTEXT = 150; // how far an excerpt reaches for the ends of its sentences
const SENTENCE_END = /[.!?]+(?=\s|\p{Lu})|[。！？؟।\n]/gu;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** A pattern for each word or "quoted phrase", whatever its case, spacing, accents and apostrophes. */
function searchPatterns(search) {
  const terms = [...search.matchAll(/["“”„]([^"“”„]*)["“”]?|[^\s"“”„]+/g)];
  return terms.map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean).map(phrasePattern);
}

/** The text that patterns are matched against. Every character keeps its place. */
function searchable(text) {
  return text.replace(/[’‘ʼ´`]/g, "'").replace(/[À-ɏḀ-ỿё]/gi, (letter) => letter.normalize("NFD")[0]);
}

function phrasePattern(phrase) {
  const literal = searchable(phrase.normalize()).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  // Some systems save an accent as a character of its own.
  return new RegExp(literal.replace(/\p{L}/gu, "$&[\\u0300-\\u036f]*").replace(/\s+/g, "\\s+"), "giu");
}

function matchMarks(text, patterns) {
  return patterns.flatMap((pattern) => [...searchable(text).matchAll(pattern)].map((match) => (
    { start: match.index, end: match.index + match[0].length, style: "match" }
  )));
}

/** The whole sentences around a stretch or, where they are long, its nearest words. */
function sentencesAround(text, { start, end }) {
  if (text.length <= SHORT_REVIEW) return [0, text.length];
  const [earliest, latest] = [Math.max(start - CONTEXT, 0), Math.min(end + CONTEXT, text.length)];
  const ends = [0, ...[...text.matchAll(SENTENCE_END)].map((m) => m.index + m[0].length), text.length];
  const spaces = [text.indexOf(" ", earliest), text.lastIndexOf(" ", latest)];
  return [
    ends.findLast((at) => earliest <= at && at <= start) ?? (spaces[0] >= 0 ? Math.min(spaces[0], start) : start),
    ends.find((at) => Math.max(end, 1) <= at && at <= latest) ?? Math.max(spaces[1], end || latest),
  ];
}

function markedText(text, marks, from, to) {
  const inside = marks.flatMap(({ start, end }) => [start, end]).filter((at) => from < at && at < to);
  const edges = [...new Set([from, ...inside, to])].sort((a, b) => a - b);
  return edges.slice(1).map((end, n) => {
    const styles = marks.filter((mark) => mark.start < end && end <= mark.end).map((mark) => mark.style);
    const piece = text.slice(edges[n], end);
    const words = n ? piece : piece.trimStart();
    return styles.length ? element("mark", styles.join(" "), words) : words;
  });
}

/** The part of a text around its first mark, and the button that opens the whole, if there is more. */
function excerpt(text, marks) {
  const [from, to] = sentencesAround(text, marks[0] ?? { start: 0, end: 0 });
  const [before, after] = [text.slice(0, from), text.slice(to)].map((rest) => rest.trim() !== "");
  const quote = Object.assign(element("blockquote", ""), { dir: "auto" });
  const button = Object.assign(element("button", "link screen"), { type: "button" });
  const draw = (isWhole) => {
    const part = [before ? "… " : "", ...markedText(text, marks, from, to), after ? " …" : ""];
    quote.replaceChildren(...(isWhole ? markedText(text, marks, 0, text.length) : part));
    button.textContent = isWhole ? "Less" : "Whole review";
    button.setAttribute("aria-expanded", isWhole);
    button.onclick = () => draw(!isWhole);
  };
  draw(false);
  return { quote, button: before || after ? button : "" };
}
