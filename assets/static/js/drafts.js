// Keeps a form that was typed in while the person looks at something else, and puts it back when they return.

/** @type {Map<string, HTMLFormElement>} By the path that each is sent to. */
const drafts = new Map();

export function keepDrafts() {
  document.addEventListener("input", (event) => {
    const form = event.target instanceof Element ? event.target.closest("form[data-keep]") : null;
    if (form instanceof HTMLFormElement) drafts.set(pathOf(form), form);
  });
}

/** @param {Element} [submitted] A form that the Hub has answered. If it was refused, the answer holds its text. */
export function restoreDrafts(submitted) {
  if (submitted instanceof HTMLFormElement) drafts.delete(pathOf(submitted));
  for (const form of [...document.forms]) {
    const draft = drafts.get(pathOf(form));
    if (!draft || draft === form) continue;
    draft.action = form.action;
    form.replaceWith(draft);
  }
}

/** @param {HTMLFormElement} form */
function pathOf(form) {
  return new URL(form.action, location.href).pathname;
}
