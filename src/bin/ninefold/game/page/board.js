// The board: what the player has entered, its history, and its drawing.

import * as saved from "./saved.js";
import { element } from "./text.js";

/** @typedef {import("./saved.js").Entry} Entry */

const EMPTY = ".".repeat(81);
const MOST_UNDONE = 500;

/** @type {(a: number, b: number) => boolean} */
function arePeers(a, b) {
  /** @type {(cell: number) => number[]} */
  const units = (cell) => [Math.floor(cell / 9), cell % 9, Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3)];
  return a !== b && units(a).some((unit, kind) => unit === units(b)[kind]);
}

export class Board {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.player = 0;
    this.skeleton = EMPTY;
    this.selected = 40;
    this.isOpen = false;
    /** @type {Entry[]} */
    this.entries = Array(81).fill({ digit: 0, notes: 0 });
    /** For each move, the cells that it changed and what they held. @type {[number, Entry][][]} */
    this.history = [];
    this.cells = this.entries.map((_, cell) => {
      const button = root.appendChild(element("button", ""));
      for (const event of ["click", "focus"]) button.addEventListener(event, () => this.select(cell));
      return button;
    });
    addEventListener("storage", () => this.load());
    this.draw();
  }

  /**
   * Shows a puzzle, with what this player has entered before if this browser has that.
   * @param {number} player
   * @param {string} skeleton
   */
  open(player, skeleton) {
    if (this.isOpen && player === this.player && skeleton === this.skeleton) return;
    this.reset(skeleton);
    this.player = player;
    this.isOpen = true;
    this.load();
  }

  /** Shows no game, or the clues of one. */
  reset(skeleton = EMPTY) {
    this.skeleton = skeleton;
    this.entries = [...skeleton].map((cell) => ({ digit: Number(cell) || 0, notes: 0 }));
    this.selected = skeleton.indexOf(".");
    this.close();
  }

  /** @returns {void} */
  load() {
    const own = this.isOpen && saved.find(this.player, this.skeleton);
    if (own) ({ entries: this.entries, history: this.history } = own);
    this.draw();
  }

  /** Ends the game, and leaves it on show. @returns {void} */
  close() {
    this.isOpen = false;
    this.history = [];
    this.draw();
  }

  /** @returns {void} */
  focus() {
    this.cells[this.selected].focus({ preventScroll: true });
  }

  /** @param {number} cell */
  select(cell) {
    this.selected = cell;
    this.draw();
  }

  /**
   * @param {number} down
   * @param {number} across
   */
  move(down, across) {
    const row = (Math.floor(this.selected / 9) + down + 9) % 9;
    this.select(row * 9 + ((this.selected + across + 9) % 9));
    this.cells[this.selected].focus();
  }

  /**
   * Enters a digit or a note in the selected cell. The digit 0 erases.
   * @param {number} digit
   * @param {boolean} isNote
   */
  enter(digit, isNote) {
    if (!this.isOpen || this.skeleton[this.selected] !== ".") return;
    const old = this.entries;
    this.entries = old.map((entry, cell) => {
      if (cell === this.selected) {
        return isNote && digit ? { digit: 0, notes: entry.notes ^ (1 << digit) } : { digit, notes: 0 };
      }
      return !isNote && arePeers(cell, this.selected) ? { ...entry, notes: entry.notes & ~(1 << digit) } : entry;
    });
    const changed = [...old.entries()].filter(([cell, { digit, notes }]) => {
      return digit !== this.entries[cell].digit || notes !== this.entries[cell].notes;
    });
    if (changed.length > 0) this.history = [...this.history, changed].slice(-MOST_UNDONE);
    this.save();
  }

  /** @returns {void} */
  undo() {
    for (const [cell, entry] of this.history.pop() ?? []) this.entries[cell] = entry;
    this.save();
  }

  /** @returns {string} */
  text() {
    return this.entries.map(({ digit }) => digit || ".").join("");
  }

  /** @returns {boolean} */
  isSolved() {
    return this.entries.every(({ digit }, cell) => digit !== 0 && !this.clashes(cell));
  }

  /** @type {(cell: number) => boolean} */
  clashes = (cell) => {
    const { digit } = this.entries[cell];
    return digit !== 0 && this.entries.some((other, peer) => other.digit === digit && arePeers(cell, peer));
  };

  /** @returns {void} */
  save() {
    const { player, skeleton, entries, history } = this;
    if (this.isOpen) saved.keep({ player, skeleton, entries, history });
    this.draw();
  }

  /** @returns {void} */
  draw() {
    const current = this.entries[this.selected].digit;
    this.root.classList.toggle("solved", !this.isOpen && !this.text().includes("."));
    this.entries.forEach(({ digit, notes }, cell) => {
      const button = this.cells[cell];
      const noted = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((note) => ((notes >> note) & 1 ? note : ""));
      const classes = {
        cell: true,
        clue: this.skeleton[cell] !== ".",
        noted: notes !== 0,
        clash: this.clashes(cell),
        selected: this.isOpen && cell === this.selected,
        peer: this.isOpen && arePeers(cell, this.selected),
        same: this.isOpen && digit !== 0 && digit === current,
      };
      for (const [name, applies] of Object.entries(classes)) button.classList.toggle(name, applies);
      if (button.dataset.entry !== `${digit} ${notes}`) {
        button.dataset.entry = `${digit} ${notes}`;
        button.replaceChildren(...(notes ? noted.map((note) => element("span", note)) : [String(digit || "")]));
      }
      button.tabIndex = cell === this.selected ? 0 : -1;
      const content = notes ? `notes ${noted.join(" ")}` : digit || "empty";
      const remarks = `${classes.clue ? ", clue" : ""}${classes.clash ? ", clashes" : ""}`;
      button.ariaLabel = `Row ${Math.floor(cell / 9) + 1}, column ${(cell % 9) + 1}: ${content}${remarks}`;
    });
  }
}
