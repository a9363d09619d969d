// The candidate that the reader points at or taps. The matrix is larger than most windows, so the
// candidate's cell and constraints are also copied to a place that stays in view.

import { all, byId, candidates, cellOf, cells, digitOf, nameOfCell } from "./elements.js";
import { isChosen, statesAt, steps } from "./recording.js";

const invitation = byId("pointed").textContent;

/** @type {number | undefined} */
let selected;
let stepShown = 0;
/** The links of its chain that are drawn. @type {import("./recording.js").Link[]} */
let linksShown = [];
/** Whether the reader steps through those. The last is then described, unless a candidate is selected. */
let isStepping = false;

/** @type {(candidate: number) => string} */
const nameOf = (candidate) => `${digitOf(candidate)} in ${nameOfCell(cellOf(candidate))}`;

/** Its row, its column and its box.
 * @type {(candidate: number) => string[]} */
function unitsOf(candidate) {
  const row = Math.floor(cellOf(candidate) / 9);
  const column = cellOf(candidate) % 9;
  const box = 3 * Math.floor(row / 3) + Math.floor(column / 3);
  return [`row ${row + 1}`, `column ${column + 1}`, `box ${box + 1}`];
}

/** @type {(candidate: number, states: import("./recording.js").State[]) => string} */
function whyRuledOut(candidate, states) {
  const homes = ["that cell", ...unitsOf(candidate)];
  for (const [index, { members }] of candidates[candidate].constraints.entries()) {
    const rival = members.find((member) => isChosen(states[member]));
    if (rival === undefined) continue;
    const what = index === 0 ? digitOf(rival) : nameOf(rival);
    return `${homes[index]} already has ${states[rival] === "clue" ? "the clue " : ""}${what}`;
  }
  return `step ${steps.findIndex((step) => step.removed?.includes(candidate))} shows why`;
}

/** @type {(candidate: number) => string} */
function sentenceAbout(candidate) {
  const name = nameOf(candidate);
  const roles = linksShown.flatMap((link, index) => (link.candidate === candidate ? `Link ${index + 1}: ${name} ${link.text}.` : []));
  if (roles.length > 0) return roles.slice(selected === undefined ? -1 : 0).join(" ");

  const states = statesAt(stepShown);
  const state = states[candidate];
  if (state === "out") return `${name} is ruled out: ${whyRuledOut(candidate, states)}.`;
  const [row, column, box] = unitsOf(candidate);
  const role = `the ${digitOf(candidate)} of ${row}, of ${column} and of ${box}`;
  if (state === "open") return `${name} would fill that cell, and be ${role}.`;
  return `${name} is ${state === "clue" ? "a clue" : state}. It fills that cell, and is ${role}.`;
}

/** @type {(choice: number | undefined) => void} */
export function select(choice) {
  selected = choice;
  const candidate = choice ?? (isStepping ? linksShown.at(-1)?.candidate : undefined);
  for (const element of all(document, ".lit")) element.classList.remove("lit");
  if (candidate === undefined) {
    byId("copies").replaceChildren();
    byId("pointed").textContent = invitation;
    return;
  }
  const { constraints: own, marks } = candidates[candidate];
  const places = [cells[cellOf(candidate)], ...own.map((it) => it.element)];
  const arrows = all(byId("chain"), choice === undefined ? `[data-link="${linksShown.length}"]` : `[data-ends~="${candidate}"]`);
  for (const element of [...places, ...marks, ...arrows]) element.classList.add("lit");
  byId("copies").replaceChildren(...places.map((element) => element.cloneNode(true)));
  byId("pointed").textContent = sentenceAbout(candidate);
}

/** Brings the selection up to date, once the step `index` has been drawn with these `links`.
 * @type {(index: number, links: import("./recording.js").Link[], isAtLink: boolean) => void} */
export function drawSelection(index, links, isAtLink) {
  [stepShown, linksShown, isStepping] = [index, links, isAtLink];
  select(selected);
}

/** @type {(event: Event) => void} */
function selectTarget({ target }) {
  if (target instanceof HTMLElement && target.dataset.n) select(Number(target.dataset.n));
}

// A finger also touches candidates when it scrolls, and only a finished tap makes a click.
for (const area of [byId("matrix"), byId("grid")]) {
  area.addEventListener("click", selectTarget);
  area.addEventListener("pointerover", (event) => event.pointerType === "mouse" && selectTarget(event));
  area.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && select(undefined));
}
