// The board: the moves that a player makes on it, and its drawing.

import * as saved from "./saved.js";
import { element } from "./text.js";

/** @typedef {import("./saved.js").Entries} Entries */

const EMPTY = ".".repeat(81);
const DIGITS = [..."123456789"];
const MOST_UNDONE = 500;

/** @type {(a: number, b: number) => boolean} */
function arePeers(a, b) {
  /** @type {(cell: number) => number[]} */
  const units = (cell) => [Math.floor(cell / 9), cell % 9, Math.floor(cell / 27) * 3 + Math.floor((cell % 9) / 3)];
  return a !== b && units(a).some((unit, kind) => unit === units(b)[kind]);
}

/** @type {(entry?: string) => string[]} */
const notesIn = (entry = "") => (entry.startsWith("n") ? [...entry.slice(1)] : []);

/** @type {(entry?: string) => string} */
const digitIn = (entry = "") => (entry.length === 1 ? entry : "");

/** @type {(notes: string[]) => string} */
const entryOfNotes = (notes) => (notes.length > 0 ? `n${notes.join("")}` : "");

export class Board {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    this.player = 0;
    this.skeleton = EMPTY;
    this.selected = 40;
    this.isOpen = false;
    /** @type {Entries} */
    this.entries = {};
    this.cells = [...EMPTY].map((_, cell) => {
      const button = root.appendChild(element("button", ""));
      for (const event of ["click", "focus"]) button.addEventListener(event, () => this.select(cell));
      return button;
    });
    this.draw();
  }

  /**
   * Shows a puzzle, with what this player has entered.
   * @param {number} player
   * @param {string} skeleton
   */
  open(player, skeleton) {
    if (!this.isOpen || skeleton !== this.skeleton) this.reset(skeleton);
    this.player = player;
    this.isOpen = true;
    this.load();
  }

  /** Shows no game, or the clues of one. */
  reset(skeleton = EMPTY) {
    this.skeleton = skeleton;
    this.entries = {};
    this.selected = skeleton.indexOf(".");
    this.close();
  }

  /** Takes the entries as they are saved now. Those of a game that has just ended in another tab stay. @returns {void} */
  load() {
    const own = saved.find(this.player, this.skeleton);
    if (this.isOpen && own.revision >= 0) this.entries = own.entries;
    this.draw();
  }

  /** Ends the game, and leaves it on show. @returns {void} */
  close() {
    this.isOpen = false;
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
   * Enters a digit or a note in the selected cell. An empty digit erases.
   * @param {string} digit
   * @param {boolean} isNote
   */
  enter(digit, isNote) {
    if (this.skeleton[this.selected] !== ".") return;
    const notes = notesIn(this.entries[this.selected]);
    /** @type {Entries} */
    const changes = { [this.selected]: digit };
    if (isNote && digit) {
      changes[this.selected] = entryOfNotes(DIGITS.filter((note) => notes.includes(note) !== (note === digit)));
    } else {
      for (const [cell, entry] of Object.entries(this.entries)) {
        const isCleared = arePeers(Number(cell), this.selected) && notesIn(entry).includes(digit);
        if (isCleared) changes[cell] = entryOfNotes(notesIn(entry).filter((note) => note !== digit));
      }
    }
    this.replace(saved.changed(this.entries, changes));
  }

  /**
   * Makes one move that leaves just these `entries`.
   * @param {Entries} entries
   */
  replace(entries) {
    const before = saved.inCells(this.entries, saved.differingCells(this.entries, entries));
    const { history } = saved.find(this.player, this.skeleton);
    if (Object.keys(before).length > 0) this.save(entries, [...history, before].slice(-MOST_UNDONE));
  }

  /** Takes back the last move, and selects the cell that it was made in. @returns {void} */
  undo() {
    const { history } = saved.find(this.player, this.skeleton);
    const before = history.at(-1);
    if (!before) return;
    // A digit also takes notes from other cells.
    const cells = Object.keys(before);
    this.selected = Number(cells.find((cell) => digitIn(before[cell]) !== digitIn(this.entries[cell])) ?? cells[0]);
    this.save(saved.changed(this.entries, before), history.slice(0, -1));
    if (this.root.contains(document.activeElement)) this.focus();
  }

  /**
   * @param {Entries} entries
   * @param {Entries[]} history
   */
  save(entries, history) {
    const own = saved.find(this.player, this.skeleton);
    const changes = saved.inCells(entries, saved.differingCells(this.entries, entries));
    const unsent = [...new Set([...own.unsent, ...Object.keys(changes)])];
    this.entries = saved.changed(own.revision >= 0 ? own.entries : this.entries, changes);
    saved.keep({ ...own, entries: this.entries, unsent, history });
    this.draw();
  }

  /** The clues and the entered digits, with a dot for each other cell. @returns {string} */
  text() {
    return [...this.skeleton].map((clue, cell) => digitIn(this.entries[cell]) || clue).join("");
  }

  /** @returns {boolean} */
  isSolved() {
    const text = this.text();
    return [...text].every((digit, cell) => digit !== "." && !clashes(text, cell));
  }

  /** @returns {void} */
  draw() {
    const text = this.text();
    this.root.classList.toggle("solved", !this.isOpen && !text.includes("."));
    this.cells.forEach((button, cell) => {
      const [digit, notes] = [text[cell].replace(".", ""), notesIn(this.entries[cell])];
      const classes = {
        cell: true,
        clue: this.skeleton[cell] !== ".",
        noted: notes.length > 0,
        clash: clashes(text, cell),
        selected: this.isOpen && cell === this.selected,
        peer: this.isOpen && arePeers(cell, this.selected),
        same: this.isOpen && digit === text[this.selected],
      };
      for (const [name, applies] of Object.entries(classes)) button.classList.toggle(name, applies);
      const content = classes.noted ? `notes ${notes.join(" ")}` : digit || "empty";
      if (button.dataset.content !== content) {
        button.dataset.content = content;
        const marks = () => DIGITS.map((note) => element("span", notes.includes(note) ? note : ""));
        button.replaceChildren(...(classes.noted ? marks() : [digit]));
      }
      button.tabIndex = cell === this.selected ? 0 : -1;
      const remarks = `${classes.clue ? ", clue" : ""}${classes.clash ? ", clashes" : ""}`;
      button.ariaLabel = `Row ${Math.floor(cell / 9) + 1}, column ${(cell % 9) + 1}: ${content}${remarks}`;
    });
  }
}

/** @type {(text: string, cell: number) => boolean} */
function clashes(text, cell) {
  return text[cell] !== "." && [...text].some((other, peer) => other === text[cell] && arePeers(cell, peer));
}
