// Keeps the page current: events say when to fetch it again, and a timer covers what changes with no event.

import { isDragging } from "./drag.js";
import { page, refresh } from "./page.js";

/** The least time between two refreshes, however fast events come. */
const REFRESH_GAP_MS = 200;
/** The same for a tab that is out of sight, which keeps up only for the count in its title. */
const HIDDEN_GAP_MS = 5000;
const HIDDEN_STALE_MS = 120000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 5000;

/** @type {WebSocket | undefined} */
let socket;
let retryIn = FIRST_RETRY_MS;
/** The newest event heard of. */
let heard = 0;
/** When the page goes stale with no event. */
let staleAt = Infinity;
let refreshedAt = Date.now();
let refreshing = false;
let timer = 0;

export function keepLive() {
  page.addEventListener("shown", followPage);
  page.addEventListener("unreachable", () => showConnection(false));
  document.addEventListener("visibilitychange", schedule);
  followPage();
}

function followPage() {
  const { socket: path, refreshIn } = document.body.dataset;
  staleAt = refreshIn ? Date.now() + Number(refreshIn) : Infinity;
  if (path !== (socket && new URL(socket.url).pathname)) connect();
  else if (socket?.readyState === WebSocket.OPEN) showConnection(true);
  if (!path) showConnection(true);
  schedule();
}

/** Opens the page's feed from the page's own cursor, so that whatever was missed arrives first. */
function connect() {
  const { socket: path, seq } = document.body.dataset;
  socket?.close();
  socket = undefined;
  heard = 0;
  if (!path) return;

  const opened = new WebSocket(`${location.origin.replace(/^http/, "ws")}${path}?after=${seq}`);
  socket = opened;
  opened.addEventListener("open", () => {
    retryIn = FIRST_RETRY_MS;
    showConnection(true);
  });
  opened.addEventListener("message", ({ data }) => {
    if (socket !== opened) return;
    heard = JSON.parse(data).seq;
    schedule();
  });
  opened.addEventListener("close", () => {
    if (socket !== opened) return;
    showConnection(false);
    setTimeout(() => socket === opened && connect(), retryIn);
    retryIn = Math.min(2 * retryIn, LAST_RETRY_MS);
  });
}

function schedule() {
  if (refreshing) return;
  clearTimeout(timer);
  const isBehind = heard > Number(document.body.dataset.seq);
  const eventsDueAt = document.hidden ? refreshedAt + HIDDEN_GAP_MS : 0;
  const timeDueAt = document.hidden ? Math.max(staleAt, refreshedAt + HIDDEN_STALE_MS) : staleAt;
  const wait = (isBehind ? eventsDueAt : timeDueAt) - Date.now();
  if (wait === Infinity) return;
  if (wait > 0) timer = setTimeout(schedule, wait);
  else void catchUp();
}

async function catchUp() {
  refreshing = true;
  await refresh(isDragging);
  refreshedAt = Date.now();
  const isLost = document.getElementById("connection")?.dataset.state === "lost";
  setTimeout(() => {
    refreshing = false;
    schedule();
  }, isLost ? retryIn + FIRST_RETRY_MS : REFRESH_GAP_MS);
}

/** @param {boolean} isLive */
function showConnection(isLive) {
  const status = document.getElementById("connection");
  const state = isLive ? "live" : "lost";
  if (!status || status.dataset.state === state) return;
  status.dataset.state = state;
  status.textContent = isLive ? "Live" : "Reconnecting…";
}
