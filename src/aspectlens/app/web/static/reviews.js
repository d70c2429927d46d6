"use strict";
// Marks each listed review's quotes and matches, with the report's own `excerpt`.
const patterns = searchPatterns($("#reviews").dataset.words);

for (const whole of $$("#quote-list blockquote")) {
  const marks = [...matchMarks(whole.textContent, patterns), ...JSON.parse(whole.dataset.marks)];
  const { quote, button } = excerpt(whole.textContent, marks);
  if (button) whole.parentElement.lastElementChild.append(element("span", "", button));
  whole.replaceWith(quote);
}

for (const button of $$("[data-quote]")) {
  button.addEventListener("click", () => {
    $("#moving [name=quote]").value = $("#moving blockquote").textContent = button.dataset.quote;
  });
}
