// This browser's copy of each game's entries. Its tabs share them, and a change waits here until the server has it.

/**
 * The entry of each cell that has one: a digit such as "5", or notes such as "n137". Among changes, "" erases.
 * @typedef {Record<string, string>} Entries
 */

/**
 * @typedef {object} Saved
 * @property {number} player 0 if that is not known.
 * @property {string} skeleton
 * @property {Entries} entries
 * @property {string[]} unsent The cells that have changed since the server last confirmed them.
 * @property {number} revision That of the server's entries, when they were last taken.
 * @property {number} [takenAt] When that was.
 * @property {Entries[]} history For each move, what the cells that it changed held before.
 * @property {boolean} [isApart] Whether it has never been compared with the server's copy.
 */

/** It names the version of the format. */
const PREFIX = "ninefold-game-2:";

/** What the browser would not store. The game goes on, and the server still gets the entries. @type {Map<string, Saved>} */
const unstored = new Map();

/** @type {(saved: Pick<Saved, "player" | "skeleton" | "isApart">) => string} */
const keyOf = ({ player, skeleton, isApart }) => `${PREFIX}${player}:${skeleton}${isApart ? ":apart" : ""}`;

/**
 * The result of `use`, or nothing if the storage is full, forbidden or damaged.
 * @type {<T>(use: (storage: Storage) => T) => T | undefined}
 */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** @type {(key: string) => Saved | undefined} */
const read = (key) => unstored.get(key) ?? withStorage((storage) => JSON.parse(storage[key]));

/** @type {(player: number, skeleton: string) => Saved} */
export function find(player, skeleton) {
  return read(keyOf({ player, skeleton })) ?? { player, skeleton, entries: {}, unsent: [], revision: -1, history: [] };
}

/** What is stored in its place by now, if anything is. @type {(saved: Saved) => Saved} */
export const latest = (saved) => read(keyOf(saved)) ?? saved;

/** @type {() => Saved[]} */
export function all() {
  const keys = new Set([...unstored.keys(), ...(withStorage(Object.keys) ?? [])]);
  return [...keys].filter((key) => key.startsWith(PREFIX)).flatMap((key) => read(key) ?? []);
}

/** @type {(saved: Saved) => void} */
export function keep(saved) {
  unstored.set(keyOf(saved), saved);
  withStorage((storage) => {
    storage.setItem(keyOf(saved), JSON.stringify(saved));
    unstored.delete(keyOf(saved));
  });
}

/** @type {(saved: Pick<Saved, "player" | "skeleton" | "isApart">) => void} */
export function forget(saved) {
  unstored.delete(keyOf(saved));
  withStorage((storage) => storage.removeItem(keyOf(saved)));
}

/** @type {(entries: Entries, changes: Entries) => Entries} */
export function changed(entries, changes) {
  return Object.fromEntries(Object.entries({ ...entries, ...changes }).filter(([, entry]) => entry !== ""));
}

/**
 * What `entries` has in `cells`, as changes.
 * @type {(entries: Entries, cells: string[]) => Entries}
 */
export const inCells = (entries, cells) => Object.fromEntries(cells.map((cell) => [cell, entries[cell] ?? ""]));

/** @type {(one: Entries, other: Entries) => string[]} */
export const differingCells = (one, other) => Object.keys({ ...one, ...other }).filter((cell) => (one[cell] ?? "") !== (other[cell] ?? ""));

/**
 * Version 1 kept the games in one list, which no server had a copy of. A cell was a digit or 0, and its notes as bits 1 to 9.
 * @typedef {{digit: number, notes: number}} OldEntry
 * @typedef {{player?: number, skeleton: string, entries: OldEntry[], history: [number, OldEntry][][]}} OldSaved
 * @type {(storage: Storage) => void}
 */
function upgrade(storage) {
  const OLD_KEY = "ninefold-boards";
  /** @type {(cells: [number, OldEntry][]) => Entries} */
  const entriesOf = (cells) => Object.fromEntries(cells.map(([cell, { digit, notes }]) => {
    return [cell, notes ? `n${[..."123456789"].filter((note) => (notes >> Number(note)) & 1).join("")}` : String(digit || "")];
  }));
  for (const old of /** @type {OldSaved[]} */ (JSON.parse(storage[OLD_KEY] ?? "[]"))) {
    const { player = 0, skeleton } = old;
    const entries = changed({}, entriesOf([...old.entries.entries()].filter(([cell]) => skeleton[cell] === ".")));
    keep({ player, skeleton, entries, unsent: [], revision: -1, history: old.history.map(entriesOf), isApart: true });
  }
  if (unstored.size === 0) storage.removeItem(OLD_KEY);
}

withStorage(upgrade);
