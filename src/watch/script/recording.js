// The steps, and the state of the candidates at each. step.rs says what their fields mean.

import { byId, candidates } from "./elements.js";

/**
 * @typedef {object} Link
 * @property {number} candidate
 * @property {boolean} holds
 * @property {number[]} from
 * @property {string} text
 */

/**
 * @typedef {object} Step
 * @property {string} kind
 * @property {string} text
 * @property {number} parent
 * @property {number[]} [chosen]
 * @property {number[]} [removed]
 * @property {number} [focus]
 * @property {number[]} [pattern]
 * @property {number[]} [base]
 * @property {number[]} [cover]
 * @property {Link[]} [links]
 * @property {number[]} [alternatives]
 * @property {number[]} [clashes]
 * @property {string} [verdict]
 * @property {number} depth
 * @property {number} nodes
 * @property {number} guesses
 */

/** @typedef {"open" | "out" | "clue" | "placed" | "guessed"} State */

/** @type {Step[]} */
export const steps = JSON.parse(byId("steps").textContent ?? "");

/** @type {(state: State) => boolean} */
export const isChosen = (state) => state !== "open" && state !== "out";

/** @type {(index: number) => State[]} */
export function statesAt(index) {
  const { kind, parent, chosen = [], removed = [] } = steps[index];
  /** @type {State[]} */
  const states = index === 0 ? Array(729).fill("open") : statesAt(parent);
  const rivals = chosen.flatMap((it) => candidates[it].constraints).flatMap((it) => it.members);
  for (const candidate of [...rivals, ...removed]) {
    if (states[candidate] === "open") states[candidate] = "out";
  }
  const placed = kind === "guess" ? "guessed" : "placed";
  for (const candidate of chosen) states[candidate] = index === 0 ? "clue" : placed;
  return states;
}
