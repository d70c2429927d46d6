"use strict";
// The list of key points to edit: finding some, and saying what the ticked ones will become.
const titleOf = (item) => $("[name=title]", item)?.value ?? "";

function showTicked() {
  const ticked = $$("#point-list :checked").map((box) => titleOf(box.parentElement));
  $("#merge").disabled = ticked.length < 2;
  $("#hide").disabled = !ticked.length;
  const merged = ticked.length > 1 ? ` Merged, they are called “${ticked[0]}”.` : "";
  $("#ticked-note").textContent = ticked.length ? `${ticked.length} ticked.${merged}` : "Tick some key points first.";
}

$("#point-list").addEventListener("change", showTicked);
$("#find").addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(" ");
  for (const item of $$("#point-list > li")) {
    const text = `${titleOf(item)} ${item.textContent}`.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word)) && !$(":checked", item);
  }
});
onFileChosen($("#points-file"), `${document.body.dataset.study}/points/file`, go);
showTicked();
