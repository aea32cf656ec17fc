// Dragging a card to a column asks for that column's action. The Hub decides, and says why if it refuses.

import { visit } from "./page.js";

/** @type {HTMLElement | null} */
let dragged = null;

export function isDragging() {
  return dragged !== null;
}

export function enableDragging() {
  document.addEventListener("dragstart", (event) => {
    dragged = closest(event, ".card");
    if (!dragged) return;
    event.dataTransfer?.setData("text/plain", dragged.id.replace("card-", ""));
    dragged.classList.add("dragged");
  });
  document.addEventListener("dragover", (event) => {
    const column = closest(event, ".column");
    const accepts = actionFor(column) !== "";
    highlight(accepts ? column : null);
    if (accepts) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const action = actionFor(closest(event, ".column"));
    const title = dragged?.querySelector(".card-title");
    if (!action || !(title instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    endDrag();
    void visit(`${title.pathname}/${action}${title.search}`, { body: new URLSearchParams({ dragged: "true" }) });
  });
  document.addEventListener("dragend", endDrag);
}

function endDrag() {
  dragged?.classList.remove("dragged");
  dragged = null;
  highlight(null);
}

/**
 * Returns the action for dropping the dragged card on a column, or "" if there is none.
 * @param {HTMLElement | null} column
 */
function actionFor(column) {
  if (!dragged || !column || column.contains(dragged)) return "";
  const action = column.dataset.action ?? "";
  if (action !== "reopen") return action;
  // Whether an open task is ready or blocked is derived, so there is no moving between the two.
  if (dragged.dataset.status === "open") return "";
  return dragged.dataset.status === "in_progress" ? "release" : action;
}

/** @param {HTMLElement | null} target */
function highlight(target) {
  for (const column of document.querySelectorAll(".column")) {
    column.classList.toggle("drop-target", column === target);
  }
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function closest(event, selector) {
  const found = event.target instanceof Element ? event.target.closest(selector) : null;
  return found instanceof HTMLElement ? found : null;
}
