// What is folded opens for the printer, and when a link leads to it.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details[data-prints]:not([open])");
  const setOpen = (isOpen) => closed.forEach((fold) => { fold.open = isOpen; });
  setOpen(true);
  addEventListener("afterprint", () => setOpen(false), { once: true });
});

function openLeftOut() {
  if (location.hash !== "#left-out") return;
  document.querySelectorAll("#left-out details").forEach((fold) => { fold.open = true; });
}
addEventListener("hashchange", openLeftOut);
openLeftOut();
