// Fetches a version of the page and puts it on the screen.

import { restoreDrafts } from "./drafts.js";
import { morph } from "./morph.js";

const PATIENCE_MS = 30000;

/** Fires "shown" after each version, "accepted" when a form has gone through, and "unreachable" when a fetch fails. */
export const page = new EventTarget();

/** Counts the person's own requests, so that an answer which one of them has overtaken is dropped. */
let latest = 0;
let pending = 0;

/**
 * Shows the page that the person asked for.
 * @param {string} url
 * @param {{body?: URLSearchParams, submitted?: Element, replace?: boolean}} [options] A body makes it a POST.
 */
export async function visit(url, { body, submitted, replace = false } = {}) {
  const turn = ++latest;
  pending++;
  const next = await load(url, body ? { method: "POST", body } : {});
  pending--;
  if (turn !== latest) return;
  if (!next) {
    tell("The Hub did not answer. What you typed is still here; try again.");
    return;
  }
  if (!next.body.dataset.url && body) {
    tell(refusalIn(next));
    return;
  }

  const address = next.body.dataset.url ?? url;
  const isSame = new URL(address, location.href).href === location.href;
  if (replace || isSame) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  const isAccepted = body && !next.querySelector(".problem");
  show(next, { live: false, submitted });
  if (isAccepted) page.dispatchEvent(new Event("accepted"));
}

/**
 * Brings the page up to date, unless the person is waiting for another.
 * @param {() => boolean} isBusy Says that the page must hold still.
 */
export async function refresh(isBusy) {
  if (pending > 0 || isBusy()) return;
  const turn = latest;
  const next = await load(location.href, {});
  if (!next || turn !== latest || isBusy()) return;
  // An error page must not take the place of a draft.
  if (next.body.dataset.url) show(next, { live: true });
  else {
    tell(refusalIn(next));
    page.dispatchEvent(new Event("unreachable"));
  }
}

/** @param {Document} errorPage */
function refusalIn(errorPage) {
  return [...errorPage.querySelectorAll("p")].map((line) => line.textContent).join(" ");
}

/**
 * Returns a page of the Hub, or null if none came.
 * @param {string} url
 * @param {RequestInit} request
 */
export async function load(url, request) {
  try {
    const response = await fetch(url, { ...request, signal: AbortSignal.timeout(PATIENCE_MS) });
    if (response.headers.get("Content-Type")?.startsWith("text/html")) {
      return new DOMParser().parseFromString(await response.text(), "text/html");
    }
  } catch {
    // Reported below, like an answer that is no page.
  }
  page.dispatchEvent(new Event("unreachable"));
  return null;
}

/**
 * @param {Document} next
 * @param {import("./morph.js").Cause} cause
 */
function show(next, cause) {
  const focused = document.activeElement;
  const hadAutofocus = document.querySelector("[autofocus]");
  document.title = next.title;
  document.getElementById("told")?.remove();
  morph(document.body, next.body, cause);
  restoreDrafts(cause.submitted);

  const autofocus = document.querySelector("[autofocus]");
  if (autofocus instanceof HTMLElement && autofocus !== hadAutofocus) {
    focusAtEndOfFirstLine(autofocus);
  } else if (focused instanceof HTMLElement && document.activeElement === document.body) {
    (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
  }
  markOpenCard();
  page.dispatchEvent(new Event("shown"));
}

/** @param {HTMLElement} field */
function focusAtEndOfFirstLine(field) {
  field.focus();
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || field.selectionStart === null) return;
  const end = `${field.value}\n`.indexOf("\n");
  field.setSelectionRange(end, end);
}

/** The columns are rendered once for everyone, so they cannot say whose panel is open. */
export function markOpenCard() {
  const task = document.querySelector("[data-task]")?.getAttribute("data-task");
  if (task) document.getElementById(`open-${task}`)?.setAttribute("aria-current", "true");
}

/**
 * Shows a message until the Hub next answers with a page.
 * @param {string} message
 */
function tell(message) {
  const problem = Object.assign(document.createElement("div"), { id: "told", className: "problem", textContent: message });
  document.getElementById("notice")?.replaceChildren(problem);
}
