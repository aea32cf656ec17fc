// Keyboard shortcuts. Each presses something that is on the page, so none is the only way to do a thing.

import { pressInInbox } from "./inbox.js";
import { move } from "./movement.js";

/** @type {Record<string, string>} */
const CONTROLS = {
  "/": "#search",
  "?": "#show-shortcuts",
  c: "#new-task",
  e: "#edit-task",
  x: ".card:focus-within .pick",
  Escape: "#close-panel, .stage:has(.pick:checked) #bulk-clear",
};

/** @type {Record<string, string>} The links of the sidebar, by the key that follows G. */
const PLACES = { i: "inbox", p: "plans", b: "board", a: "agent", c: "channels", e: "evaluator", r: "pipelines", m: "memory", f: "activity", s: "settings" };

let isGoing = false;

export function enableKeys() {
  document.addEventListener("keydown", (event) => {
    if (document.querySelector(":modal, :popover-open")) return;
    const field = event.target instanceof Element ? event.target.closest("input:not(.pick), textarea, select") : null;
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
  const wasGoing = isGoing;
  isGoing = event.key === "g" && !wasGoing;
  const selector = wasGoing ? `#nav-${PLACES[event.key]}` : CONTROLS[event.key];
  const control = selector ? document.querySelector(selector) : null;
  if (control instanceof HTMLElement) {
    event.preventDefault();
    if (control instanceof HTMLInputElement && control.type === "search") control.select();
    else control.click();
  } else if (!wasGoing) {
    if (document.querySelector("[data-item]")) pressInInbox(event);
    else move(event);
  }
}
