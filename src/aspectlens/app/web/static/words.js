"use strict";
// A review's words, of which a run can be selected by keyboard, mouse or touch.
// Edges are pairs of code points in the stored text, and come from the server with each word.
class Words {
  #anchor = null;
  #head = null;

  constructor(box, onSelect) {
    this.pieces = [...box.children];
    this.words = $$("[data-start]", box);
    this.onSelect = onSelect;
    const wordAt = (event) => this.words.indexOf(event.target);
    box.addEventListener("click", (event) => { // a finger cannot drag, so its second tap extends
      if (event.pointerType === "touch" && wordAt(event) >= 0) this.#select(wordAt(event), this.#anchor === this.#head);
    });
    box.addEventListener("pointerdown", (event) => {
      if (event.pointerType !== "touch") this.#select(wordAt(event) < 0 ? null : wordAt(event), event.shiftKey);
    });
    box.addEventListener("pointerover", (event) => {
      if (event.pointerType !== "touch" && event.buttons === 1 && wordAt(event) >= 0) this.#select(wordAt(event), true);
    });
  }

  /** The edges of the selected words, or null. */
  get selection() {
    if (this.#head === null) return null;
    const [first, last] = [Math.min(this.#anchor, this.#head), Math.max(this.#anchor, this.#head)];
    return [Number(this.words[first].dataset.start), Number(this.words[last].dataset.end)];
  }

  clear() { this.#select(null); }

  /** With nothing selected, it starts at the first word from the place `near`. */
  move(steps, extend, near = 0) {
    const first = Math.max(this.words.findIndex((word) => word.dataset.end > near), 0);
    const next = this.#head === null ? first : Math.min(Math.max(this.#head + steps, 0), this.words.length - 1);
    this.#select(next, extend);
    this.words[next].scrollIntoView({ block: "nearest" });
  }

  /** The words inside some edges, with the spaces between them. */
  within(edges) {
    const [start, end] = edges ?? [0, 0];
    return this.pieces.filter(({ dataset }) => (
      dataset.gap ? start < dataset.gap && dataset.gap < end : start < dataset.end && dataset.start < end
    ));
  }

  text(edges) { return this.within(edges).map((piece) => piece.textContent).join(""); }

  /** `marks` are pairs of edges and class names. */
  paint(marks) {
    this.pieces.forEach((piece) => { piece.className = ""; });
    for (const [edges, names] of [...marks, [this.selection, "selected"]]) {
      this.within(edges).forEach((piece) => piece.classList.add(...names.split(" ")));
    }
  }

  #select(position, extend = false) {
    this.#anchor = extend && position !== null ? this.#anchor ?? position : position;
    this.#head = position;
    this.onSelect();
  }
}
