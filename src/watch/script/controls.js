// The buttons, the keys and the timeline, which choose the step to draw.

import { drawStep } from "./drawing.js";
import { byId } from "./elements.js";
import { closePicker } from "./picker.js";
import { steps } from "./recording.js";

const SECONDS_PER_STEP = 1.5;

/** A longer chain is a tangle, so it starts at its first link. */
const MOST_LINKS_AT_ONCE = 12;

const timeline = /** @type {HTMLInputElement} */ (byId("timeline"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));

let current = 0;
/** The number of the last link that is drawn, if not all of a chain is. @type {number | undefined} */
let currentLink;
let timer = 0;

/** @type {(index: number) => void} */
function show(index) {
  current = Math.max(0, Math.min(steps.length - 1, index));
  timeline.value = String(current);
  currentLink = (steps[current].links?.length ?? 0) > MOST_LINKS_AT_ONCE ? 1 : undefined;
  drawStep(current, currentLink);
}

/** Without a `number`, it shows all links.
 * @type {(number?: number) => void} */
function showLink(number) {
  const count = steps[current].links?.length;
  if (!count) return;
  setPlaying(false);
  closePicker();
  currentLink = number === undefined ? undefined : Math.max(1, Math.min(count, number));
  drawStep(current, currentLink);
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
  "link-back": () => showLink((currentLink ?? Infinity) - 1),
  "link-forward": () => showLink((currentLink ?? 0) + 1),
  "all-links": () => showLink(),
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
  "Shift+ArrowLeft": buttons["link-back"],
  "Shift+ArrowRight": buttons["link-forward"],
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
// The keys also work while the menu of speeds has the focus. It keeps Up, Down, Enter and Space.
document.addEventListener("keydown", (event) => {
  const action = (event.shiftKey && keys[`Shift+${event.key}`]) || keys[event.key];
  const pressesControl = event.key === " " && event.target instanceof Element && event.target.matches("button, summary, select");
  if (!action || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
show(0);
