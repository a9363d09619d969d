// Draws the steps of a recording. A candidate is 9 * cell + digit, with digits from 0.

/**
 * @typedef {object} Step
 * @property {string} kind
 * @property {string} text
 * @property {number} parent The step whose state this one changes.
 * @property {number[]} [chosen]
 * @property {number[]} [removed]
 * @property {number[]} [pattern]
 * @property {number} [focus] A constraint.
 * @property {number} depth
 * @property {number} nodes
 * @property {number} guesses
 */

/** @typedef {"" | "out" | "chosen"} State */

const SECONDS_PER_STEP = 1.5;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {Step[]} */
const steps = JSON.parse(byId("steps").textContent ?? "");
const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const cells = all(document, ".cell");
const constraints = all(document, ".constraint").map((element) => ({
  element,
  members: all(element, "i").map((mark) => Number(mark.dataset.n)),
}));

/** Each candidate's four constraints, and its marks in those and in the grid. */
const candidates = Array.from({ length: 729 }, (_, candidate) => {
  const own = constraints.filter(({ members }) => members.includes(candidate));
  const marks = own.map(({ element, members }) => all(element, "i")[members.indexOf(candidate)]);
  const pencilmark = all(cells[Math.floor(candidate / 9)], "span")[candidate % 9];
  pencilmark.dataset.n = String(candidate);
  return { constraints: own, marks: [...marks, pencilmark] };
});

const invitation = byId("pointed").textContent;
let current = 0;
let timer = 0;

/** @type {(index: number) => State[]} */
function statesAt(index) {
  const { parent, chosen = [], removed = [] } = steps[index];
  /** @type {State[]} */
  const states = index === 0 ? Array(729).fill("") : statesAt(parent);
  const rivals = chosen.flatMap((it) => candidates[it].constraints).flatMap((it) => it.members);
  for (const candidate of [...rivals, ...removed]) states[candidate] ||= "out";
  for (const candidate of chosen) states[candidate] = "chosen";
  return states;
}

/** @type {(index: number) => void} */
function show(index) {
  current = Math.max(0, Math.min(steps.length - 1, index));
  const step = steps[current];
  const states = statesAt(current);
  const before = step.kind === "start" || step.kind === "end" ? states : statesAt(current - 1);

  candidates.forEach(({ marks }, candidate) => {
    for (const { classList } of marks) {
      classList.toggle("out", states[candidate] === "out");
      classList.toggle("chosen", states[candidate] === "chosen");
      classList.toggle("fresh", states[candidate] !== before[candidate]);
      classList.toggle("pattern", step.pattern?.includes(candidate) ?? false);
    }
  });
  constraints.forEach(({ element, members }, number) => {
    const isCovered = members.some((candidate) => states[candidate] === "chosen");
    element.children[0].classList.toggle("covered", isCovered);
    element.classList.toggle("focus", number === step.focus);
  });
  const inFocus = constraints[step.focus ?? -1]?.members.map((it) => Math.floor(it / 9)) ?? [];
  cells.forEach((element, cell) => {
    const [now, then] = [states, before].map((it) => it.slice(9 * cell, 9 * cell + 9).indexOf("chosen"));
    element.children[0].textContent = now < 0 ? "" : String(now + 1);
    element.classList.toggle("changed", now !== then);
    element.classList.toggle("focus", inFocus.includes(cell));
  });

  byId("sentence").textContent = step.text;
  byId("sentence").className = step.kind;
  const counters = { step: current, depth: step.depth, nodes: step.nodes, guesses: step.guesses };
  for (const [id, count] of Object.entries(counters)) byId(id).textContent = String(count);
  timeline.value = String(current);
}

/** @type {(isPlaying: boolean) => void} */
function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = 0;
  if (isPlaying && current < steps.length - 1) {
    timer = setTimeout(() => {
      show(current + 1);
      setPlaying(true);
    }, (1000 * SECONDS_PER_STEP) / Number(speed.value));
  }
  byId("play").textContent = timer ? "Pause" : "Play";
}

/** @type {(index: number) => void} */
function jump(index) {
  setPlaying(false);
  show(index);
}

/** @type {(change: number) => void} */
function changeSpeed(change) {
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + change));
  setPlaying(timer !== 0);
}

/** @type {Record<string, () => void>} */
const buttons = {
  first: () => jump(0),
  back: () => jump(current - 1),
  forward: () => jump(current + 1),
  branch: () => jump(Math.max(current, steps.findIndex((it, i) => i > current && it.kind !== "forced"))),
  last: () => jump(steps.length - 1),
  play: () => {
    if (current === steps.length - 1) show(0);
    setPlaying(timer === 0);
  },
};

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  ArrowRight: buttons.forward,
  g: buttons.branch,
  G: buttons.branch,
  End: buttons.last,
  " ": buttons.play,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

/** @type {(event: PointerEvent) => void} */
function point(event) {
  const number = event.target instanceof HTMLElement ? event.target.dataset.n : undefined;
  if (number === undefined) return;
  const candidate = Number(number);
  const { constraints: own, marks } = candidates[candidate];
  const lit = [...own.map((it) => it.element), ...marks, cells[Math.floor(candidate / 9)]];
  unlight();
  for (const element of lit) element.classList.add("lit");
  const [cell, row, column, box] = own.map((it) => it.element.children[0].textContent ?? "");
  const digit = (candidate % 9) + 1;
  byId("pointed").textContent =
    `${digit} in ${cell} would fill that cell, and be the ${digit} of row ${row[1]}, ` +
    `of column ${column[1]} and of box ${box[1]}.`;
}

/** @type {() => void} */
function unlight() {
  for (const element of all(document, ".lit")) element.classList.remove("lit");
  byId("pointed").textContent = invitation;
}

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
timeline.addEventListener("input", () => jump(Number(timeline.value)));
speed.addEventListener("change", () => changeSpeed(0));
document.addEventListener("keydown", (event) => {
  const action = keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === speed) return;
  event.preventDefault();
  action();
});
for (const area of [byId("matrix"), byId("grid")]) {
  area.addEventListener("pointerover", point);
  // A finger leaves as soon as it lifts, and what it touched should stay lit.
  area.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && unlight());
}
show(0);
