// Talking to the server, and showing what came of it.

import { byId } from "./text.js";

const TIMEOUT_MS = 10_000;

/** A quicker exchange shows no sign of waiting. */
const QUICK_MS = 300;

/** The pause after a failed request, before the page tries to catch up. */
const RETRY_MS = 2_000;

/** The server has failed, or has not answered. */
class Outage extends Error {}

let retry = () => {};
let retryTimer = 0;

/**
 * `catchUp` runs a moment after each outage.
 * @type {(catchUp: () => void) => void}
 */
export function onOutage(catchUp) {
  retry = catchUp;
}

/** The server has answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} reason
   */
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

/** @type {(route: string, form: Record<string, string> | undefined, signal: AbortSignal) => Promise<any>} */
async function request(route, form, signal) {
  // With `keepalive`, the last entry arrives even if the tab is closed at once.
  const post = form && { method: "POST", body: new URLSearchParams(form), keepalive: true };
  const response = await fetch(`api/v1/${route}`, { signal, ...post });
  if (response.ok) return response.status === 204 ? null : response.json();
  const reason = (await response.json().catch(() => null))?.reason ?? `The server answered ${response.status}.`;
  throw response.status >= 500 ? new Outage(reason) : new Refusal(response.status, reason);
}

/**
 * A reply ends what was said about an outage, and an outage makes the page try again.
 * @type {(route: string, form?: Record<string, string>) => Promise<any>}
 */
export async function call(route, form) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  try {
    const reply = await request(route, form, abort.signal);
    for (const place of document.querySelectorAll(".outage")) say(place.id, "");
    return reply;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    retryTimer ||= setTimeout(() => {
      retryTimer = 0;
      retry();
    }, RETRY_MS);
    const what = abort.signal.aborted ? "did not answer in time" : "cannot be reached";
    throw error instanceof Outage ? error : new Outage(`The server ${what}. Your entries are kept, and are sent when it is back.`);
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(place: string, text: string, isRefusal?: boolean) => void} */
export function say(place, text, isRefusal = false) {
  byId(place).className = isRefusal ? "refused" : "";
  if (byId(place).textContent === text) return;
  byId(place).textContent = text;
  if (text) byId(place).scrollIntoView({ block: "nearest" });
}

/** @type {(place: string, error: unknown) => void} */
export function showFailure(place, error) {
  say(place, /** @type {Error} */ (error).message, true);
  byId(place).classList.toggle("outage", error instanceof Outage);
}

/**
 * Makes an action that shows its result or its refusal at `place`. While it waits for the server, it ignores
 * further calls, but it holds up no other action.
 * @type {<T extends unknown[]>(place: string, action: (...args: T) => Promise<string | void>) => (...args: T) => Promise<void>}
 */
export function exchange(place, action) {
  let isWaiting = false;
  /** @type {() => void} */
  const showWaiting = () => say(place, "Waiting for the server…");
  return async (...args) => {
    if (isWaiting) return showWaiting();
    isWaiting = true;
    const sign = setTimeout(showWaiting, QUICK_MS);
    try {
      say(place, (await action(...args)) ?? "");
    } catch (error) {
      showFailure(place, error);
    }
    clearTimeout(sign);
    isWaiting = false;
  };
}
