// Says, as an entry is typed, which sessions its mentions would wake.

const TYPING_PAUSE_MS = 250;

let typing = 0;

export function enableForecasts() {
  document.addEventListener("input", ({ target }) => {
    if (!(target instanceof HTMLTextAreaElement)) return;
    clearTimeout(typing);
    typing = setTimeout(() => void forecast(target), TYPING_PAUSE_MS);
  });
}

/** @param {HTMLTextAreaElement} field */
async function forecast(field) {
  const place = field.form?.querySelector("[data-forecast]");
  if (!(place instanceof HTMLElement) || !place.dataset.forecast) return;
  const body = field.value;
  // With no answer it shows nothing, and the page's own connection says why.
  const response = await fetch(place.dataset.forecast, { method: "POST", body: new URLSearchParams({ body }) }).catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (field.value === body) place.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.children);
}
