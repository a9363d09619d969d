// The buttons, the keys and the timeline, which choose the step to draw.

import { drawStep } from "./drawing.js";
import { byId } from "./elements.js";
import { steps } from "./recording.js";

const SECONDS_PER_STEP = 1.5;

const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));

let current = 0;
let timer = 0;

/** @type {(index: number) => void} */
function show(index) {
  current = Math.max(0, Math.min(steps.length - 1, index));
  timeline.value = String(current);
  drawStep(current);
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

for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
timeline.addEventListener("input", () => jump(Number(timeline.value)));
speed.addEventListener("change", () => changeSpeed(0));
// The keys also work while the menu of speeds has the focus. It keeps Up, Down and Enter.
document.addEventListener("keydown", (event) => {
  const action = keys[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
show(0);
