// Talking to the server, and showing what came of it.

import { byId } from "./text.js";

const TIMEOUT_MS = 10_000;

/** A quicker exchange shows no sign of waiting. */
const QUICK_MS = 300;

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

/** @type {(route: string, form?: Record<string, string>) => Promise<any>} */
export async function call(route, form) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  const request = { signal: abort.signal, ...(form && { method: "POST", body: new URLSearchParams(form) }) };
  try {
    const response = await fetch(`api/v1/${route}`, request);
    if (response.ok) return response.status === 204 ? null : await response.json();
    const body = await response.json().catch(() => null);
    throw new Refusal(response.status, body?.reason ?? `The server answered ${response.status}.`);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const what = abort.signal.aborted ? "did not answer in time" : "cannot be reached";
    throw new Error(`The server ${what}. Your entries are kept, so try again.`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

/** @type {(place: string, text: string, isRefusal?: boolean) => void} */
export function say(place, text, isRefusal = false) {
  byId(place).textContent = text;
  byId(place).classList.toggle("refused", isRefusal);
  if (text) byId(place).scrollIntoView({ block: "nearest" });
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
      say(place, /** @type {Error} */ (error).message, true);
    }
    clearTimeout(sign);
    isWaiting = false;
  };
}
