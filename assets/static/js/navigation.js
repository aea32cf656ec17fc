// Follows the Hub's own links and forms without loading a new document.

import { markOpenCard, visit } from "./page.js";

const TYPING_PAUSE_MS = 200;

export function enableNavigation() {
  markOpenCard();
  document.addEventListener("click", followLink);
  document.addEventListener("submit", sendForm);
  document.addEventListener("input", filterAsTyped);
  addEventListener("popstate", goBack);
}

function goBack() {
  // A field with the focus would keep its text, which belongs to the page that is being left.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  void visit(location.href, { replace: true });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const wantsNewTab = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || wantsNewTab || link.origin !== location.origin || link.closest(".prose, [target], [download]")) return;

  event.preventDefault();
  const menu = link.closest("[popover]");
  if (menu instanceof HTMLElement) menu.hidePopover();
  void visit(link.href);
}

/** @type {WeakSet<HTMLFormElement>} Forms that are on their way, which a second click must not send again. */
const sending = new WeakSet();

/** @param {SubmitEvent} event */
async function sendForm(event) {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.hasAttribute("data-native")) return;
  event.preventDefault();

  const fields = new URLSearchParams();
  for (const [name, value] of new FormData(form, event.submitter)) {
    if (typeof value === "string" && (value !== "" || form.method === "post")) fields.append(name, value);
  }
  if (form.method === "get") {
    await visit(`${form.action}?${fields}`, { replace: location.search !== "" });
  } else if (!sending.has(form)) {
    sending.add(form);
    await visit(form.action, { body: fields, submitted: form });
    sending.delete(form);
  }
}

let typing = 0;

/** @param {Event} event */
function filterAsTyped(event) {
  const form = event.target instanceof Element ? event.target.closest("form[data-autosubmit]") : null;
  if (!(form instanceof HTMLFormElement)) return;
  clearTimeout(typing);
  typing = setTimeout(() => form.requestSubmit(), TYPING_PAUSE_MS);
}
