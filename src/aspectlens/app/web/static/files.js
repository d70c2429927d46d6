"use strict";
// Takes files that are dropped anywhere on the page, or chosen. Outside a study, they start one.
const zone = $("#drop");

async function upload(file, study) {
  if (file.size > zone.dataset.mostBytes) throw new Error(`${file.name}: ${zone.dataset.tooLarge}`);
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it, or a ZIP of it.`);
  });
  await put(`${study}/uploads`, file);
}

function showFaults(faults) {
  const notes = faults.map((fault) => Object.assign(document.createElement("p"), { className: "fault", textContent: fault }));
  $("#upload-faults").replaceChildren(...notes);
}

async function newStudy({ name }) {
  const stem = name.replace(/(\.\w+)+$/, "").replace(/[_\s]+/g, " ").trim().slice(0, 100);
  const answer = await ask($("#create").getAttribute("action"), "POST", { name: stem || "Reviews" });
  return (await answer.json()).go.replace(/\/files$/, "");
}

async function take(files) {
  const study = document.body.dataset.study ?? await newStudy(files[0]);
  const faults = [];
  for (const file of files) {
    $("#uploading").textContent = `Reading ${file.name}…`;
    await upload(file, study).catch((fault) => faults.push(fault.message));
  }
  if (faults.length < files.length) {
    sessionStorage.uploadFaults = JSON.stringify(faults);
    return go({ go: `${study}/files` });
  }
  if (!document.body.dataset.study) await ask(`${study}/delete`, "POST");
  $("#uploading").textContent = $("#picker").value = "";
  showFaults(faults);
}

$("#picker").addEventListener("change", ({ target }) => working(null, () => take([...target.files])));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) working(null, () => take([...event.dataTransfer.files]));
  });
}
showFaults(JSON.parse(sessionStorage.uploadFaults ?? "[]"));
sessionStorage.removeItem("uploadFaults");
