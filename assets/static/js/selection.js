// Keeps the Board's ticks on their cards as those move, and clears them once a change has gone through.

import { page } from "./page.js";

/** @type {Set<string>} The ids of the boxes that are ticked. */
const picked = new Set();

export function enableSelection() {
  document.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !target.matches(".pick")) return;
    if (target.checked) picked.add(target.id);
    else picked.delete(target.id);
    // What was chosen for one selection must not wait, unseen, for the next.
    if (picked.size === 0) target.form?.reset();
  });
  document.addEventListener("reset", () => picked.clear());
  page.addEventListener("accepted", () => document.querySelector("#bulk-clear")?.closest("form")?.reset());
  page.addEventListener("shown", restoreTicks);
}

function restoreTicks() {
  for (const id of picked) {
    const box = document.getElementById(id);
    if (box instanceof HTMLInputElement) box.checked = true;
    else picked.delete(id);
  }
}
