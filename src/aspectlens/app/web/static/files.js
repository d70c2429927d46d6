"use strict";
// Takes files that are dropped anywhere on the page, or chosen.
const zone = $("#drop");

async function upload(file) {
  if (file.size > zone.dataset.mostBytes) throw new Error(`${file.name}: ${zone.dataset.tooLarge}`);
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it, or a ZIP of it.`);
  });
  await ask(`${document.body.dataset.study}/uploads?${new URLSearchParams({ name: file.name })}`, "PUT", file);
}

function showFaults(faults) {
  const notes = faults.map((fault) => Object.assign(document.createElement("p"), { className: "fault", textContent: fault }));
  $("#upload-faults").replaceChildren(...notes);
}

async function take(files) {
  const faults = [];
  for (const file of files) {
    $("#uploading").textContent = `Reading ${file.name}…`;
    await upload(file).catch((fault) => faults.push(fault.message));
  }
  if (faults.length < files.length) {
    sessionStorage.uploadFaults = JSON.stringify(faults);
    return go();
  }
  $("#uploading").textContent = $("#picker").value = "";
  showFaults(faults);
}

$("#picker").addEventListener("change", ({ target }) => take([...target.files]));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
showFaults(JSON.parse(sessionStorage.uploadFaults ?? "[]"));
sessionStorage.removeItem("uploadFaults");
