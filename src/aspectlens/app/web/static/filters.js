"use strict";
// The bar of filters. A change goes to a new address, which is all the state that there is.
const languages = new Intl.DisplayNames("en", { type: "language" });

function nameLanguages() {
  for (const option of $$("select[name='is.detected_language'] option").filter(({ value }) => /^[a-z]{2}$/.test(value))) {
    option.text = option.text.replace(option.value, languages.of(option.value));
  }
}

function offerValues(column) {
  const box = $("#value");
  box.textContent = column && "Reading the column…";
  if (!column) return;
  working(null, async () => {
    const answer = await ask(`${document.body.dataset.study}/values?${new URLSearchParams({ column })}`);
    const html = await answer.text(); // drawn, and escaped, by the server
    if ($("#column").value === column) box.innerHTML = html;
    nameLanguages();
  });
}

$("#filters").addEventListener("change", ({ target }) => {
  if (target.id === "column") offerValues(target.value);
  else if (target.matches("select")) target.form.requestSubmit();
});
$("#words").addEventListener("search", ({ target }) => { // its own button for clearing
  if (!target.value && target.defaultValue) target.form.requestSubmit();
});
nameLanguages();
