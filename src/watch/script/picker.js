// A candidate is too small for a finger. So a tap anywhere in a cell or a constraint offers its nine candidates as large buttons.

import { all, byId, cellOf, cells, constraints, digitOf, nameOfCell } from "./elements.js";
import { select } from "./selection.js";

const picker = byId("picker");
let isByFinger = false;

/** @type {(candidate: number) => void} */
function pick(candidate) {
  select(candidate);
  for (const button of all(picker, "button")) button.ariaPressed = String(button.dataset.candidate === String(candidate));
}

/** Gives each button the state of its candidate, once a step has been drawn.
 * @type {() => void} */
export function drawPicker() {
  for (const button of all(picker, "button")) {
    const [mark] = all(byId("matrix"), `[data-n="${button.dataset.candidate}"]`);
    for (const state of ["out", "chosen"]) button.classList.toggle(state, mark.matches(`.${state}`));
  }
}

/** Ends the selection.
 * @type {() => void} */
export function closePicker() {
  picker.replaceChildren();
  select(undefined);
}

/** @type {(event: Event) => void} */
function offer({ target }) {
  const holds = (/** @type {HTMLElement} */ element) => element.contains(/** @type {Node} */ (target));
  const number = Math.max(cells.findIndex(holds), constraints.findIndex(({ element }) => holds(element)));
  if (!isByFinger || number < 0) return;
  const { members } = constraints[number];
  picker.replaceChildren(...members.map((candidate) => {
    const button = document.createElement("button");
    button.textContent = number < cells.length ? String(digitOf(candidate)) : nameOfCell(cellOf(candidate));
    button.dataset.candidate = String(candidate);
    button.addEventListener("click", () => pick(candidate));
    return button;
  }));
  drawPicker();
  const likeliest = [/** @type {HTMLElement} */ (target).dataset.n, all(picker, "button:not(.out)")[0]?.dataset.candidate];
  pick(Number(likeliest.find(Boolean) ?? members[0]));
}

addEventListener("pointerdown", (event) => (isByFinger = event.pointerType !== "mouse"));
for (const area of [byId("matrix"), byId("grid")]) area.addEventListener("click", offer);
for (const id of ["copies", "pointed"]) byId(id).addEventListener("click", closePicker);
