// The page's elements, by what they stand for. A candidate is 9 * cell + digit, with digits from 0.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
export const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(candidate: number) => number} */
export const cellOf = (candidate) => Math.floor(candidate / 9);

/** From 1, as the page shows it.
 * @type {(candidate: number) => number} */
export const digitOf = (candidate) => (candidate % 9) + 1;

/** Such as `r4c3`.
 * @type {(cell: number) => string} */
export const nameOfCell = (cell) => `r${Math.floor(cell / 9) + 1}c${(cell % 9) + 1}`;

export const cells = all(byId("grid"), ".cell");

export const constraints = all(byId("matrix"), ".constraint").map((element) => ({
  element,
  members: all(element, "i").map((mark) => Number(mark.dataset.n)),
}));

/** Each candidate's constraints (its cell, row, column and box), and its marks in those and in the grid. */
export const candidates = Array.from({ length: 729 }, (_, candidate) => {
  const own = constraints.filter(({ members }) => members.includes(candidate));
  const marks = own.map(({ element, members }) => all(element, "i")[members.indexOf(candidate)]);
  const pencilmark = all(cells[cellOf(candidate)], "span")[candidate % 9];
  pencilmark.dataset.n = String(candidate);
  return { constraints: own, marks: [...marks, pencilmark] };
});
