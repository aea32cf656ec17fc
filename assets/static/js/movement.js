// Moves the focus among a page's rows, or the Board's cards, with J, K, H and L or the arrows.

const STOPS = "a.card-title, a.row, a.task-row, .row > a.grow, .line > a.grow, .channel-list > a, .memory[tabindex]";

/** @type {Record<string, {down: number, right: number}>} */
const STEPS = { j: { down: 1, right: 0 }, k: { down: -1, right: 0 }, h: { down: 0, right: -1 }, l: { down: 0, right: 1 } };

/** @type {Record<string, string>} */
const ARROWS = { ArrowDown: "j", ArrowUp: "k", ArrowLeft: "h", ArrowRight: "l" };

/** @param {KeyboardEvent} event */
export function move(event) {
  const focused = document.activeElement?.closest(".card")?.querySelector(".card-title") ?? document.activeElement;
  const lists = listsOnPage();
  const across = lists.findIndex((list) => list.some((stop) => stop === focused));
  // Until something has the focus, the arrows scroll.
  const step = STEPS[across < 0 ? event.key : (ARROWS[event.key] ?? event.key)];
  if (!step) return;
  event.preventDefault();
  if (across < 0) return lists[0]?.[0]?.focus();

  const down = lists[across]?.findIndex((stop) => stop === focused) ?? 0;
  const list = lists[across + step.right] ?? [];
  list[Math.min(down + step.down, list.length - 1)]?.focus();
}

/** Returns the stops of each column that has any. A page with no columns is one. */
function listsOnPage() {
  const containers = document.querySelectorAll(document.getElementById("board") ? "#board .column" : "main");
  const lists = [...containers].map((container) => [...container.querySelectorAll(STOPS)].filter((stop) => stop instanceof HTMLElement));
  return lists.filter((list) => list.length > 0);
}
