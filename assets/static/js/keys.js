// Keyboard shortcuts. Each presses something that is on the page, so none is the only way to do a thing.

import { pressInInbox } from "./inbox.js";

/** @type {Record<string, string>} */
const CONTROLS = { "/": "search", c: "new-task", e: "edit-task", Escape: "close-panel" };

export function enableKeys() {
  document.addEventListener("keydown", (event) => {
    const field = event.target instanceof Element ? event.target.closest("input, textarea, select") : null;
    if (field instanceof HTMLElement) typeIn(field, event);
    else if (!event.ctrlKey && !event.metaKey && !event.altKey) press(event);
  });
}

/**
 * @param {HTMLElement} field
 * @param {KeyboardEvent} event
 */
function typeIn(field, event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.closest("form")?.requestSubmit();
  if (event.key !== "Escape") return;
  field.blur();
  const item = field.closest("[data-item]");
  if (item instanceof HTMLElement) item.focus();
}

/** @param {KeyboardEvent} event */
function press(event) {
  const control = document.getElementById(CONTROLS[event.key] ?? "");
  if (document.querySelector(":popover-open")) return;
  if (!control) return pressInInbox(event);
  event.preventDefault();
  if (control instanceof HTMLInputElement) control.select();
  else control.click();
}
