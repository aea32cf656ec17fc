// Patches the page into another version of itself, touching only what differs,
// so that focus, scroll positions and drafts stay where they are.

/**
 * @typedef {object} Cause
 * @property {boolean} live An event caused the change, and not the person.
 * @property {Element} [submitted] The form that was sent, whose draft is spent.
 */

/**
 * @param {Element} current
 * @param {Element} next
 * @param {Cause} cause
 */
export function morph(current, next, cause) {
  if (current.hasAttribute("data-keep") || (cause.live && current.hasAttribute("data-hold"))) {
    if (current === cause.submitted) current.replaceWith(next);
    return;
  }
  syncAttributes(current, next);
  const value = isField(next) ? next.value : "";
  syncChildren(current, next, cause);
  // A form that the Hub renders alike for everyone cannot bring back what was typed in it.
  if (isField(current) && current !== document.activeElement && !cause.live && !current.closest("#bulk")) current.value = value;
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLSelectElement}
 */
function isField(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLSelectElement;
}

/**
 * @param {Element} current
 * @param {Element} next
 */
function syncAttributes(current, next) {
  for (const name of current.getAttributeNames()) {
    if (!next.hasAttribute(name)) current.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (current.getAttribute(name) !== value) current.setAttribute(name, value);
  }
}

/**
 * @param {Element} current
 * @param {Element} next
 * @param {Cause} cause
 */
function syncChildren(current, next, cause) {
  const pairs = pair([...current.childNodes], [...next.childNodes]);

  // Removing first means that the nodes which stay need not move, and moving a node loses its focus.
  const staying = new Set(pairs.map(({ old }) => old));
  for (const [index, child] of [...current.childNodes].entries()) {
    if (staying.has(child)) continue;
    if (cause.live && isItemBeingTypedIn(child)) {
      child.toggleAttribute("data-settled", true);
      pairs.splice(index, 0, { old: child, wanted: child });
    } else child.remove();
  }

  for (const [index, { old, wanted }] of pairs.entries()) {
    const node = old ?? wanted;
    const occupant = current.childNodes[index] ?? null;
    if (occupant !== node) current.insertBefore(node, occupant);

    if (old instanceof Element && wanted instanceof Element) morph(old, wanted, cause);
    else if (old && old.nodeValue !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    else if (!old && cause.live) greet(wanted);
  }
}

/**
 * Taking such an item of the inbox away would lose its text, and turn the next letters into shortcuts.
 * @param {ChildNode} node
 * @returns {node is Element}
 */
function isItemBeingTypedIn(node) {
  const field = node instanceof Element && node.hasAttribute("data-item") ? node.querySelector("textarea") : null;
  return field !== null && (field.value !== "" || field === document.activeElement);
}

/**
 * Matches each wanted node with the old one of the same name and id, in order.
 * @param {ChildNode[]} olds
 * @param {ChildNode[]} wanteds
 */
function pair(olds, wanteds) {
  /** @param {ChildNode} node */
  const keyOf = (node) => `${node.nodeName}#${node instanceof Element ? (node.getAttribute("id") ?? "") : ""}`;
  const available = Map.groupBy(olds, keyOf);
  return wanteds.map((wanted) => ({ old: available.get(keyOf(wanted))?.shift(), wanted }));
}

/**
 * Fades in a card or row that an event brought, so that the eye can follow.
 * @param {ChildNode} node
 */
function greet(node) {
  if (node instanceof HTMLLIElement && !matchMedia("(prefers-reduced-motion)").matches) {
    node.animate({ opacity: [0.35, 1] }, 250);
  }
}
