// The inbox by keyboard, and a notification when more waits while the Hub is out of sight.

import { page } from "./page.js";

const WANTS_NOTIFYING = "sinaris-notify";

/** Where in the list the focus last was, so that it can go on to the next item when that one is settled. */
let position = -1;
let needs = 0;

export function enableInbox() {
  needs = countOnPage();
  document.addEventListener("focusin", ({ target }) => {
    position = items().findIndex((item) => target instanceof Node && item.contains(target));
  });
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.id === "notify") void toggleNotifying();
  });
  document.addEventListener("submit", () => page.addEventListener("shown", moveOn, { once: true }));
  page.addEventListener("shown", notifyOfMore);
  page.addEventListener("shown", showSwitch);
  showSwitch();
}

/**
 * Acts on a key, if it is one of the inbox's.
 * @param {KeyboardEvent} event
 */
export function pressInInbox(event) {
  const all = items();
  const at = all.findIndex((item) => item.contains(document.activeElement));
  const step = { j: 1, k: -1 }[event.key];
  const control = step ? all[Math.max(at + step, 0)] : all[at] && controlFor(event.key, all[at]);
  // A key that is held down must not settle one item after another.
  if (!(control instanceof HTMLElement) || (event.repeat && !step)) return;
  event.preventDefault();
  if (step || control instanceof HTMLTextAreaElement) control.focus();
  else control.click();
}

/**
 * @param {string} key
 * @param {HTMLElement} item
 */
function controlFor(key, item) {
  if (/^[1-9]$/.test(key)) return item.querySelectorAll(".options button")[Number(key) - 1];
  const selector = { a: "button.primary", r: "textarea", o: "[data-key=o]" }[key];
  return selector ? item.querySelector(selector) : null;
}

function items() {
  return [...document.querySelectorAll("[data-item]:not([data-settled])")].filter((item) => item instanceof HTMLElement);
}

function moveOn() {
  const all = items();
  if (position >= 0 && document.activeElement === document.body) all[Math.min(position, all.length - 1)]?.focus();
}

function countOnPage() {
  return Number(document.body.dataset.needs ?? 0);
}

function isNotifying() {
  return "Notification" in window && Notification.permission === "granted" && localStorage.getItem(WANTS_NOTIFYING) === "true";
}

async function toggleNotifying() {
  const wants = !isNotifying();
  if (wants) await Notification.requestPermission();
  localStorage.setItem(WANTS_NOTIFYING, String(wants));
  showSwitch();
}

function showSwitch() {
  const button = document.getElementById("notify");
  if (!button || !("Notification" in window)) return;
  button.hidden = Notification.permission === "denied";
  button.textContent = isNotifying() ? "Stop notifying" : "Notify me";
}

function notifyOfMore() {
  const before = needs;
  needs = countOnPage();
  if (needs <= before || document.hasFocus() || !isNotifying()) return;
  const notification = new Notification("Sinaris needs you", { body: `${needs} waiting`, tag: WANTS_NOTIFYING });
  notification.addEventListener("click", () => {
    window.focus();
    document.getElementById("nav-inbox")?.click();
  });
}
