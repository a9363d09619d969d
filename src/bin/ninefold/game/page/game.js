// A game from its start to its score, and the keys and buttons that play it.

import { showAccount, watchAccount } from "./account.js";
import { Board } from "./board.js";
import { showLeaderboards } from "./leaderboards.js";
import * as saved from "./saved.js";
import { Refusal, call, exchange, say } from "./server.js";
import { LEVELS, byId, clock, element } from "./text.js";

/**
 * @typedef {{board_id: number, board_skeleton: string, difficulty: number, seconds: number, is_practice: boolean}} Game
 * @typedef {{player: number | null, guest: number | null, display_name: string | null,
 *            user: import("./leaderboards.js").User | null, game: Game | null, unfinished: Game[]}} State
 */

/** Of the unfinished games. */
const MOST_OFFERED = 6;

const board = new Board(byId("board"));
/** @type {State} */
let state = { player: null, guest: null, display_name: null, user: null, game: null, unfinished: [] };
/** The game in this tab. Another tab may since have opened another. @type {Game | null} */
let game = null;
let openedAt = 0;

/** @type {() => void} */
function tick() {
  if (game) byId("timer").textContent = clock(Math.floor((Date.now() - openedAt) / 1000));
}

/**
 * Makes the player's open game this tab's.
 * @type {(next: State) => void}
 */
function showGame(next) {
  game = next.game;
  if (game && next.player !== null) {
    openedAt = Date.now() - 1000 * game.seconds;
    board.open(next.player, game.board_skeleton);
    byId("title").textContent = `${LEVELS[game.difficulty]}, board ${game.board_id}${game.is_practice ? ", practice" : ""}`;
  } else {
    board.reset();
    byId("title").textContent = "Choose a level. The clock starts then.";
  }
  byId("timer").textContent = "";
  tick();
}

/** @type {(next: State) => void} */
function showPlayer(next) {
  state = next;
  showAccount(state.display_name, state.user);
  byId("submit").toggleAttribute("disabled", !game);
  const others = state.unfinished.filter(({ board_id }) => board_id !== game?.board_id);
  /** @type {(game: Game) => number} */
  const hasEntries = ({ board_skeleton }) => Number(Boolean(saved.find(state.player ?? 0, board_skeleton)));
  others.sort((a, b) => hasEntries(b) - hasEntries(a)).splice(MOST_OFFERED);
  byId("unfinished").hidden = others.length === 0;
  byId("unfinished-games").replaceChildren(...others.map(({ board_id, difficulty }) => {
    const button = element("button", `Resume ${LEVELS[difficulty]}, board ${board_id}`);
    button.addEventListener("click", () => replay(board_id));
    return button;
  }));
  // The game does not wait for them.
  showLeaderboards(state.display_name, replay);
}

/**
 * Takes the player and the open game from the server. Only at the page's start can its games be older than
 * this version.
 * @type {(isStart?: boolean) => Promise<void>}
 */
async function refresh(isStart = false) {
  /** @type {State} */
  const next = await call("play/overview");
  // Another tab may have gone on saving as the guest, up to a logout.
  for (const { player, guest, unfinished } of [state, next]) {
    if (player !== null) saved.claim(player, guest, isStart ? unfinished.map((it) => it.board_skeleton) : []);
  }
  showGame(next);
  showPlayer(next);
}

const start = exchange("message", async (/** @type {string} */ route) => {
  await call(route);
  await refresh();
  board.move(0, 0);
  if (board.isSolved()) submit();
});

/** @type {(id: number) => Promise<void>} */
const replay = (id) => start(`play/replay?board_id=${id}`);

/**
 * The request names the player, so it can never score for whoever else has the cookie by now.
 * @type {(played: Game) => Promise<import("./leaderboards.js").Solution>}
 */
async function send({ board_id, board_skeleton }) {
  const form = { player: String(board.player), board_id: String(board_id), board_skeleton, solved_board: board.text() };
  try {
    return await call("play/submit", form);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    const advice = state.user ? ` Log in as ${state.user.username} to resume it.` : "";
    await refresh();
    throw new Error(`Your session has ended, so this game was not scored.${advice}`, { cause: error });
  }
}

const submit = exchange("message", async () => {
  const [played, player] = [game, board.player];
  if (!played) return byId("message").textContent ?? "";
  if (!board.isSolved()) throw new Error(`Some ${board.text().includes(".") ? "cells are still empty" : "digits clash"}.`);
  const { score, solution_duration_secs: seconds } = await send(played);
  const wasRecorded = !score && !played.is_practice;
  saved.forget(player, played.board_skeleton);
  const solved = game === played ? "Solved" : `Solved board ${played.board_id}`;
  if (game === played) {
    game = null;
    board.close();
    if (!wasRecorded) byId("timer").textContent = clock(seconds);
  }
  // The score stands even if this fails.
  call("play/overview").then(showPlayer, () => showPlayer({ ...state, unfinished: [] }));
  if (wasRecorded) return `${solved}. Your score for this board was already recorded.`;
  return `${solved} in ${clock(seconds)}. ${score ? `You scored ${score}.` : "Practice scores nothing."}`;
});

/**
 * Changes the board. What was said about it before no longer holds.
 * @type {(change: () => void) => void}
 */
function play(change) {
  if (!game) return;
  change();
  say("message", "");
  if (board.isSolved()) submit();
}

/** @type {(digit: number, isNote?: boolean) => void} */
const enter = (digit, isNote = false) => play(() => board.enter(digit, isNote || byId("notes").ariaPressed === "true"));

/** @type {() => void} */
const undo = () => play(() => board.undo());

/** @type {() => void} */
function toggleNotes() {
  byId("notes").ariaPressed = String(byId("notes").ariaPressed !== "true");
}

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  ArrowUp: () => board.move(-1, 0),
  ArrowDown: () => board.move(1, 0),
  ArrowLeft: () => board.move(0, -1),
  ArrowRight: () => board.move(0, 1),
  Backspace: () => enter(0),
  Delete: () => enter(0),
  Enter: submit,
  n: toggleNotes,
  u: undo,
};

/** @type {(event: KeyboardEvent) => (() => void) | undefined} */
function actionFor({ key, code, target, shiftKey, ctrlKey, metaKey, altKey }) {
  if (target instanceof HTMLInputElement || altKey) return undefined;
  if (ctrlKey || metaKey) return key === "z" ? keys.u : undefined;
  if (key === "Enter" && target instanceof HTMLButtonElement && !board.cells.includes(target)) return undefined;
  // Some layouts need Shift for a digit, and then it makes no note.
  if (/^\d$/.test(key)) return () => enter(Number(key));
  if (/^Digit\d$/.test(code)) return () => enter(Number(code[5]), shiftKey);
  return keys[key.length === 1 ? key.toLowerCase() : key];
}

document.addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (action) event.preventDefault();
  action?.();
});
for (let digit = 1; digit <= 9; digit++) {
  byId("digits").appendChild(element("button", digit)).addEventListener("click", () => enter(digit));
}
for (const button of document.querySelectorAll("[data-difficulty]")) {
  button.addEventListener("click", () => start(`play/new?difficulty=${button.getAttribute("data-difficulty")}`));
}
byId("notes").addEventListener("click", toggleNotes);
byId("erase").addEventListener("click", () => enter(0));
byId("undo").addEventListener("click", undo);
byId("submit").addEventListener("click", submit);
for (const group of ["digits", "tools"]) {
  // After a click, Enter is to submit. A button that was reached by the keyboard keeps the focus.
  byId(group).addEventListener("click", (event) => event.detail > 0 && board.focus());
}

watchAccount(async () => {
  say("message", "");
  await refresh();
});
setInterval(tick, 250);
exchange("message", refresh)(true);
