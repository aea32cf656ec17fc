// The command palette: the Find page's results, in a dialog that follows what is typed.

import { load } from "./page.js";

const TYPING_PAUSE_MS = 80;

let typing = 0;

export function enablePalette() {
  document.addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() === "k" && (event.ctrlKey || event.metaKey)) open(event);
    else if (parts()?.dialog.open) void press(event);
  });
  // This comes before the page follows a link.
  document.addEventListener("click", click, { capture: true });
  document.addEventListener("input", ({ target }) => {
    if (target !== parts()?.field) return;
    clearTimeout(typing);
    typing = setTimeout(() => void find(), TYPING_PAUSE_MS);
  });
}

function parts() {
  const dialog = document.getElementById("palette");
  const field = dialog?.querySelector("input");
  const results = document.getElementById("palette-results");
  const findPage = document.getElementById("nav-search")?.getAttribute("href");
  return dialog instanceof HTMLDialogElement && field && results && findPage ? { dialog, field, results, findPage } : null;
}

/** @param {Event} event */
function open(event) {
  const palette = parts();
  if (!palette) return;
  event.preventDefault();
  event.stopPropagation();
  if (palette.dialog.open) return palette.dialog.close();
  palette.field.value = "";
  palette.results.replaceChildren();
  delete palette.results.dataset.of;
  palette.dialog.showModal();
  void find();
}

/** @param {MouseEvent} event */
function click(event) {
  if (!(event.target instanceof Element) || event.ctrlKey || event.metaKey) return;
  if (event.target.closest("#nav-search")) open(event);
  else if (event.target.id === "palette" || event.target.closest("#palette a")) parts()?.dialog.close();
}

/** Resolves to whether the results are those of the field's text. */
async function find() {
  const palette = parts();
  if (!palette) return false;
  const { field, results, findPage } = palette;
  const text = field.value;
  if (results.dataset.of === text) return true;
  const found = (await load(`${findPage}?${new URLSearchParams({ q: text })}`, {}))?.getElementById("found");
  if (field.value !== text) return false;
  results.replaceChildren(...(found?.children ?? ["The Hub did not answer. Try again."]));
  if (found) results.dataset.of = text;
  return Boolean(found);
}

/** @param {KeyboardEvent} event */
async function press(event) {
  const palette = parts();
  if (!palette) return;
  const links = [...palette.results.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    // From the field, the first result is the one that Enter would open.
    const at = Math.max(links.findIndex((link) => link === event.target), 0);
    (links[Math.min(at + step, links.length - 1)] ?? palette.field).focus();
  } else if (event.key === "Enter" && event.target === palette.field && !event.isComposing) {
    if (await find()) palette.results.querySelector("a")?.click();
  } else if (event.key.length === 1 || event.key === "Backspace") {
    palette.field.focus();
  }
}
