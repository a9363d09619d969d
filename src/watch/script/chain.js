// A chain's links, as arrows over the grid. The unit of length is a pencilmark, so a cell is 3 by 3.

import { byId, cellOf } from "./elements.js";

/** @typedef {{ x: number, y: number }} Point */

/** An arrow stops this far from the middle of a pencilmark, to leave the digit readable. */
const CLEARANCE = 0.5;
const HEAD_LENGTH = 0.5;
const HEAD_HALF_WIDTH = 0.2;
/** Arrows curve by this much, so that those along one line stay apart and neighbours have room for one. */
const BEND = 1.3;

/** @type {(candidate: number) => Point} */
function middleOf(candidate) {
  const cell = cellOf(candidate);
  const digit = candidate % 9;
  return {
    x: 3 * (cell % 9) + (digit % 3) + 0.5,
    y: 3 * Math.floor(cell / 9) + Math.floor(digit / 3) + 0.5,
  };
}

/** @type {(from: Point, to: Point) => number} */
const angleOf = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);

/** @type {(point: Point, angle: number, length: number) => Point} */
const moved = ({ x, y }, angle, length) => ({ x: x + length * Math.cos(angle), y: y + length * Math.sin(angle) });

/** @type {(...points: Point[]) => string} */
const coordinates = (...points) => points.map(({ x, y }) => `${x} ${y}`).join(" ");

/** @type {(name: string, attributes: Record<string, string>) => Element} */
function shape(name, attributes) {
  const element = document.createElementNS(byId("chain").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

/** `number` is that of the link, from 1.
 * @type {(from: number, link: import("./recording.js").Link, number: number) => Element} */
function arrow(from, { candidate, holds }, number) {
  const source = middleOf(from);
  const target = middleOf(candidate);
  const halfway = { x: (source.x + target.x) / 2, y: (source.y + target.y) / 2 };
  const control = moved(halfway, angleOf(source, target) - Math.PI / 2, BEND);
  const tail = moved(source, angleOf(source, control), CLEARANCE);
  const backwards = angleOf(target, control);
  const tip = moved(target, backwards, CLEARANCE);
  const neck = moved(tip, backwards, HEAD_LENGTH);
  const barbs = [HEAD_HALF_WIDTH, -HEAD_HALF_WIDTH].map((it) => moved(neck, backwards + Math.PI / 2, it));

  const group = shape("g", { class: `arrow ${holds ? "holds" : "fails"}`, "data-ends": `${from} ${candidate}` });
  // The curve's middle is halfway to its control point.
  const [x, y] = [(halfway.x + control.x) / 2, (halfway.y + control.y) / 2].map(String);
  const label = shape("text", { x, y });
  label.textContent = String(number);
  group.setAttribute("data-link", String(number));
  group.append(
    shape("path", { d: `M${coordinates(tail)} Q${coordinates(control, neck)}` }),
    shape("polygon", { points: coordinates(tip, ...barbs) }),
    label,
  );
  return group;
}

/** @type {(links: import("./recording.js").Link[]) => void} */
export function drawChain(links) {
  byId("chain").replaceChildren(...links.flatMap((link, index) => link.from.map((from) => arrow(from, link, index + 1))));
}
