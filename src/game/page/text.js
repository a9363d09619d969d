// Elements and words. Players' text only ever goes into `textContent`.

export const LEVELS = ["", "Easy", "Medium", "Hard"];

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, text: string | number) => HTMLElement} */
export function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = String(text);
  return made;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(seconds: number) => string} */
export function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  /** @type {(number: number) => string} */
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}
