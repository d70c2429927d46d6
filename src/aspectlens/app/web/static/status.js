"use strict";
// Keeps the notices about background work up to date, and brings in the figures when they are ready.
const BUSY_PAUSE = 700; // milliseconds
const IDLE_PAUSE = 5000;

/** A notice's buttons stay in place while its numbers change, so that they can be pressed. */
function showStatus(html) {
  const [shown, fresh] = [$("#status"), document.createElement("div")];
  fresh.innerHTML = html; // drawn, and escaped, by the server
  const outline = (box) => $$(".notice, form, .note", box).map((part) => part.id || part.tagName).join();
  if (outline(shown) !== outline(fresh)) return shown.replaceChildren(...fresh.childNodes);
  const parts = $$(".notice > :not(.buttons)", fresh);
  $$(".notice > :not(.buttons)", shown).forEach((part, n) => part.replaceWith(parts[n]));
}

async function watch(wasTuning = Boolean($("#tuning"))) {
  const { study, state } = document.body.dataset;
  const status = await ask(`${study}/status${location.search}`).then((answer) => answer.json()).catch((fault) => fault);
  if (document.body.classList.contains("leaving")) return setTimeout(watch, IDLE_PAUSE, wasTuning);
  if (status instanceof Error) {
    const notice = Object.assign(document.createElement("p"), { className: "notice fault", textContent: status.message });
    $("#status").replaceChildren(notice);
    return setTimeout(watch, IDLE_PAUSE, wasTuning);
  }
  showStatus(status.html);
  const isNewer = status.state && status.state !== state;
  if (isNewer && $("#waiting")) return go({ message: $("#toast").textContent });
  if (wasTuning && !status.tuning && $("[data-reloads-after-tuning]")) return go();
  $("#newer").hidden = !(isNewer && $("#filters"));
  setTimeout(watch, status.busy ? BUSY_PAUSE : IDLE_PAUSE, status.tuning);
}

setTimeout(watch, BUSY_PAUSE);
