// Draws one step: its sentence, its counters, the grid and the matrix.

import { drawChain } from "./chain.js";
import { all, byId, candidates, cellOf, cells, constraints, digitOf } from "./elements.js";
import { drawPicker } from "./picker.js";
import { isChosen, statesAt, steps } from "./recording.js";
import { drawSelection } from "./selection.js";

/** @typedef {import("./recording.js").Step} Step */
/** @typedef {import("./recording.js").State} State */

/** Gives `elements` the classes that are true, and no others.
 * @type {(elements: HTMLElement[], classes: Record<string, boolean>) => void} */
function setClasses(elements, classes) {
  const className = Object.keys(classes).filter((name) => classes[name]).join(" ");
  // Few of the thousands of marks change in a step, and it is quicker to read one than to write it.
  for (const element of elements) {
    if (element.className !== className) element.className = className;
  }
}

/** @type {(step: Step, states: State[], before: State[]) => void} */
function drawCandidates({ pattern = [], links = [] }, states, before) {
  candidates.forEach(({ marks }, candidate) => {
    const own = links.filter((link) => link.candidate === candidate);
    const isAssumed = candidate === links[0]?.candidate;
    setClasses(marks, {
      out: states[candidate] === "out",
      chosen: isChosen(states[candidate]),
      fresh: states[candidate] !== before[candidate],
      pattern: pattern.includes(candidate),
      assumed: isAssumed,
      holds: !isAssumed && own.some((link) => link.holds),
      fails: !isAssumed && own.some((link) => !link.holds),
    });
  });
}

/** @type {(step: Step, states: State[]) => void} */
function drawConstraints({ focus }, states) {
  constraints.forEach(({ element, members }, number) => {
    element.children[0].classList.toggle("covered", members.some((it) => isChosen(states[it])));
    element.classList.toggle("focus", number === focus);
  });
}

/** @type {(step: Step, states: State[], before: State[]) => void} */
function drawCells({ focus, base, cover = [], alternatives = [], clashes = [] }, states, before) {
  const inFocus = base ?? constraints[focus ?? -1]?.members.map(cellOf) ?? [];
  cells.forEach((element, cell) => {
    const { members } = constraints[cell];
    const [now, then] = [states, before].map((it) => members.find((member) => isChosen(it[member])));
    const alternative = alternatives.find((it) => cellOf(it) === cell);
    const [label] = all(element, "b");
    label.textContent = [now, alternative].flatMap((it) => (it === undefined ? [] : digitOf(it))).join("/");
    label.dataset.n = String(now ?? "");
    setClasses([element], {
      cell: true,
      clue: now !== undefined && states[now] === "clue",
      clash: clashes.includes(cell),
      guessed: now !== undefined && states[now] === "guessed",
      changed: now !== then,
      focus: inFocus.includes(cell),
      cover: cover.includes(cell),
      differs: alternative !== undefined,
    });
  });
}

/** With `link`, a chain is drawn only up to the link with that number, from 1.
 * @type {(index: number, link?: number) => void} */
export function drawStep(index, link) {
  const allLinks = steps[index].links ?? [];
  const step = { ...steps[index], links: allLinks.slice(0, link) };
  const states = statesAt(index);
  const before = step.kind === "start" || step.kind === "end" ? states : statesAt(index - 1);
  drawCandidates(step, states, before);
  drawConstraints(step, states);
  drawCells(step, states, before);
  drawChain(step.links);
  drawSelection(index, step.links, link !== undefined);
  drawPicker();

  byId("controls").classList.toggle("at-chain", allLinks.length > 0);
  byId("link").textContent = `${link ?? "all"}/${allLinks.length}`;
  byId("sentence").textContent = step.text;
  byId("sentence").className = `${step.kind} ${step.verdict ?? ""}`;
  const counters = { step: index, depth: step.depth, nodes: step.nodes, guesses: step.guesses };
  for (const [id, count] of Object.entries(counters)) byId(id).textContent = String(count);
}
