// The keys and the buttons that play a board.

import { byId, element } from "./text.js";

/**
 * @typedef {object} Actions
 * @property {(digit: string, isNote: boolean) => void} enter An empty digit erases.
 * @property {() => void} undo
 * @property {() => void} submit
 */

/** @type {() => boolean} */
const takesNotes = () => byId("notes").ariaPressed === "true";

/** @type {(isOn: boolean) => void} */
export function setNotes(isOn) {
  byId("notes").ariaPressed = String(isOn);
}

/**
 * A letter in lower case, or the name of any other key. On a layout without Latin letters, a key counts by its place.
 * @type {(event: KeyboardEvent) => string}
 */
function nameOf({ key, code }) {
  const isOtherLetter = /^\p{L}$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  const name = isOtherLetter ? code.replace(/^Key/, "") : key;
  return name.length === 1 ? name.toLowerCase() : name;
}

/** @type {(board: import("./board.js").Board, actions: Actions) => void} */
export function watchControls(board, { enter, undo, submit }) {
  /** @type {(digit: string, isNote?: boolean) => () => void} */
  const entering = (digit, isNote = false) => () => enter(digit.replace("0", ""), isNote || takesNotes());
  const toggleNotes = () => setNotes(!takesNotes());

  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowUp: () => board.move(-1, 0),
    ArrowDown: () => board.move(1, 0),
    ArrowLeft: () => board.move(0, -1),
    ArrowRight: () => board.move(0, 1),
    Backspace: entering(""),
    Delete: entering(""),
    Enter: submit,
    n: toggleNotes,
    u: undo,
  };

  /** @type {(event: KeyboardEvent) => (() => void) | undefined} */
  function actionFor(event) {
    const { key, code, target, shiftKey, ctrlKey, metaKey, altKey } = event;
    if (target instanceof HTMLInputElement || altKey) return undefined;
    if (ctrlKey || metaKey) return nameOf(event) === "z" && !shiftKey ? undo : undefined;
    if (key === "Enter" && target instanceof HTMLButtonElement && !board.cells.includes(target)) return undefined;
    // Some layouts need Shift for a digit, and then it makes no note.
    if (/^\d$/.test(key)) return entering(key);
    if (/^Digit\d$/.test(code)) return entering(code[5], shiftKey);
    return keys[nameOf(event)];
  }

  document.addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (action) event.preventDefault();
    action?.();
  });
  for (const digit of "123456789") byId("digits").appendChild(element("button", digit)).addEventListener("click", entering(digit));
  for (const [id, action] of Object.entries({ notes: toggleNotes, erase: entering(""), undo, submit })) {
    byId(id).addEventListener("click", () => action());
  }
  for (const group of ["digits", "tools"]) {
    // After a click, Enter is to submit. A button that was reached by the keyboard keeps the focus.
    byId(group).addEventListener("click", (event) => event.detail > 0 && board.focus());
  }
  // The first click of a double click starts a game or changes a list. The second would start another, or hit what has moved there.
  for (const group of document.querySelectorAll("nav, aside")) {
    group.addEventListener("click", (event) => /** @type {MouseEvent} */ (event).detail > 1 && event.stopPropagation(), true);
  }
}
