// The entries of unfinished games. They stay in this browser, whose tabs share them.

/**
 * A cell's digit, or 0, and its notes as bits 1 to 9.
 * @typedef {{digit: number, notes: number}} Entry
 */

/**
 * One that an older version has saved has no player.
 * @typedef {{player?: number, skeleton: string, entries: Entry[], history: [number, Entry][][]}} Saved
 */

const STORAGE_KEY = "ninefold-boards";
const MOST_SAVED = 20;

/**
 * The latest is last.
 * @type {() => Saved[]}
 */
function readAll() {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");
  } catch {
    return [];
  }
}

/** @type {(all: Saved[]) => void} */
function writeAll(all) {
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(all.slice(-MOST_SAVED)));
  } catch {
    // Without storage the game still works, but a reload clears the entries.
  }
}

/** @type {(player: number | undefined, skeleton: string) => (saved: Saved) => boolean} */
const isOf = (player, skeleton) => (saved) => saved.player === player && saved.skeleton === skeleton;

/** @type {(player: number | undefined, skeleton: string) => Saved[]} */
const allBut = (player, skeleton) => readAll().filter((saved) => !isOf(player, skeleton)(saved));

/** @type {(player: number, skeleton: string) => Saved | undefined} */
export const find = (player, skeleton) => readAll().filter(isOf(player, skeleton)).at(-1);

/** @type {(saved: Saved) => void} */
export const keep = (saved) => writeAll([...allBut(saved.player, saved.skeleton), saved]);

/** @type {(player: number, skeleton: string) => void} */
export const forget = (player, skeleton) => writeAll(allBut(player, skeleton));

/**
 * Gives `player` the entries that it made as `guest`, and those without a player for one of its `skeletons`.
 * @type {(player: number, guest: number | null, skeletons: string[]) => void}
 */
export function claim(player, guest, skeletons) {
  /** @type {(saved: Saved) => boolean} */
  const isOwn = (saved) => (saved.player === undefined ? skeletons.includes(saved.skeleton) : saved.player === guest);
  writeAll(readAll().map((saved) => (isOwn(saved) ? { ...saved, player } : saved)));
}
