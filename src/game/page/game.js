// A game from its start to its score. The server says who plays, and which games are under way.

import { showAccount, watchAccount } from "./account.js";
import { Board } from "./board.js";
import { setNotes, watchControls } from "./controls.js";
import { showLeaderboards } from "./leaderboards.js";
import * as saved from "./saved.js";
import { Refusal, call, exchange, onOutage, say, showFailure } from "./server.js";
import { dropOtherCopy, receiveAll, sendAll } from "./sync.js";
import { byId, clock } from "./text.js";
import { showOtherCopy, showUnfinished, titleOf } from "./unfinished.js";

/**
 * @typedef {import("./sync.js").Game} Game
 * @typedef {import("./sync.js").State} State
 */

/** @type {State} */
const NO_ONE = { player: null, guest: null, display_name: null, user: null, game: null, unfinished: [] };

const board = new Board(byId("board"));
const otherTabs = new BroadcastChannel("ninefold");
let state = NO_ONE;
/** The game in this tab. Another tab may since have opened another. @type {Game | null} */
let game = null;
let openedAt = 0;
/** The board that this tab has asked for, until it is shown. @type {number | undefined} */
let wantedBoard;
/** Counts the questions about the state, so that a slow reply does not replace a later one. */
let latestQuestion = 0;

/** The clock stands while a solved grid waits for the server. @type {() => void} */
function tick() {
  if (game && !board.isSolved()) byId("timer").textContent = clock(Math.floor((Date.now() - openedAt) / 1000));
}

/** @type {(next: Game | null) => void} */
function showGame(next) {
  if (next?.board_id !== game?.board_id) {
    setNotes(false);
    byId("timer").textContent = next ? clock(next.seconds) : "";
  }
  game = next;
  if (game && state.player !== null) {
    openedAt = Date.now() - 1000 * game.seconds;
    board.open(state.player, game.board_skeleton);
    byId("title").textContent = titleOf(game);
  } else {
    board.reset();
    byId("timer").textContent = "";
    byId("title").textContent = "Choose a level. The clock starts then.";
  }
}

/** Shows what the entries decide, once they have changed. @type {() => void} */
function showEntries() {
  board.load();
  showOtherCopy(game);
  byId("submit").toggleAttribute("disabled", !game);
  const others = state.unfinished.filter(({ board_id }) => board_id !== game?.board_id);
  showUnfinished(state.player ?? 0, others, { resume: ({ board_id }) => replay(board_id), discard });
}

/** @type {(next: State) => void} */
function showState(next) {
  /** @type {(id?: number) => Game | null} */
  const gameOn = (id) => next.unfinished.find(({ board_id }) => board_id === id) ?? null;
  const [before, wanted, own] = [state, gameOn(wantedBoard), gameOn(game?.board_id)];
  const isSamePlayer = before.player !== null && [next.player, next.guest].includes(before.player);
  state = next;
  wantedBoard = undefined;

  if (!isSamePlayer) {
    const advice = before.user ? ` Log in as ${before.user.username} to resume the game.` : "";
    if (before.player !== null) say("message", game ? `Your session has ended.${advice}` : "", true);
    setNotes(false);
    showGame(null);
    showGame(wanted ?? gameOn(next.game?.board_id));
  } else if (wanted ?? own) {
    showGame(wanted ?? own);
  } else if (game && !board.isSolved()) {
    say("message", `${titleOf(game)} was finished or discarded elsewhere.`);
    showGame(null);
  }
  if (wanted) board.move(0, 0);
  showEntries();
  showAccount(state.display_name, state.user);
  // The game does not wait for them.
  showLeaderboards(state.display_name, replay);
}

/** Takes the player and the games from the server, and gives it what it lacks. @type {() => Promise<void>} */
async function refresh() {
  const [question, askedAt] = [++latestQuestion, Date.now()];
  const next = await call("play/overview");
  if (question !== latestQuestion) return;
  receiveAll(next, askedAt);
  showState(next);
  push();
}

/** @type {() => Promise<void>} */
const catchUp = () => refresh().catch((error) => showFailure("message", error));

/** Sends the entries, and then the grid if that is solved. @type {() => Promise<void>} */
async function push() {
  try {
    await sendAll(() => state);
  } catch (error) {
    const hasStateChanged = error instanceof Refusal && [401, 412].includes(error.status);
    return hasStateChanged ? catchUp() : showFailure("message", error);
  }
  showEntries();
  if (game && board.isSolved()) submit();
}

/** Tells the other tabs of a change to the player or the games, and shows it. @type {() => Promise<void>} */
function announce() {
  otherTabs.postMessage(null);
  return catchUp();
}

const start = exchange("message", async (/** @type {string} */ route) => {
  wantedBoard = (await call(route)).board_id;
  otherTabs.postMessage(null);
  await refresh();
});

/** @type {(id: number) => Promise<void>} */
const replay = (id) => start(`play/replay?board_id=${id}`);

const discard = exchange("message", async (/** @type {Game} */ { board_id, board_skeleton }) => {
  const player = state.player ?? 0;
  await call("play/discard", { player: String(player), board_id: String(board_id) });
  saved.forget({ player, skeleton: board_skeleton });
  announce();
});

/** The request names the player. So it can never score for whoever else has the cookie by now, and it can be repeated. */
const submit = exchange("message", async () => {
  const [played, player] = [game, board.player];
  if (!played) return byId("message").textContent ?? "";
  if (!board.isSolved()) throw new Error(`Some ${board.text().includes(".") ? "cells are still empty" : "digits clash"}.`);
  const { board_id, board_skeleton } = played;
  const form = { player: String(player), board_id: String(board_id), board_skeleton, solved_board: board.text() };
  /** @type {import("./leaderboards.js").Solution} */
  const { score, solution_duration_secs: seconds } = await call("play/submit", form).catch(async (error) => {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    const advice = state.user ? ` Log in as ${state.user.username} to resume it.` : "";
    await catchUp();
    throw new Error(`Your session has ended, so this game was not scored.${advice}`, { cause: error });
  });
  const isShown = game?.board_id === board_id;
  if (isShown) {
    game = null;
    board.close();
    byId("timer").textContent = clock(seconds);
  }
  saved.forget({ player, skeleton: board_skeleton });
  // The score stands even if the lists cannot be loaded now.
  state = { ...state, unfinished: state.unfinished.filter((it) => it.board_id !== board_id) };
  showEntries();
  otherTabs.postMessage(null);
  refresh().catch(() => {});
  const solved = isShown ? "Solved" : `Solved board ${board_id}`;
  return `${solved} in ${clock(seconds)}. ${score ? `You scored ${score}.` : "Practice scores nothing."}`;
});

/**
 * Changes the board. What was said about it before no longer holds.
 * @type {(change: () => void) => void}
 */
function play(change) {
  if (!game) return;
  change();
  if (!byId("message").matches(".outage")) say("message", "");
  push();
}

const chooseCopy = exchange("message", async (/** @type {boolean} */ takesOther) => {
  const [shown, other] = [game, game?.other_copies[0]];
  if (!shown || !other) return;
  if (takesOther) play(() => board.replace(other));
  await sendAll(() => state);
  await dropOtherCopy(board.player, shown);
  announce();
});

/**
 * The cookie has changed. Until the server says more, the page shows no game, and only the `user` who has logged in.
 * @type {(user: State["user"]) => Promise<void>}
 */
function changePlayer(user) {
  wantedBoard = user ? game?.board_id : undefined;
  state = NO_ONE;
  say("message", "");
  setNotes(false);
  showGame(null);
  showEntries();
  showAccount(user?.username ?? null, user);
  return announce();
}

watchControls(board, { enter: (digit, isNote) => play(() => board.enter(digit, isNote)), undo: () => play(() => board.undo()), submit });
// Entries that cannot be sent now stay in this browser for their player.
watchAccount(() => sendAll(() => state).catch(() => {}), changePlayer);
for (const button of document.querySelectorAll("[data-difficulty]")) {
  button.addEventListener("click", () => start(`play/new?difficulty=${button.getAttribute("data-difficulty")}`));
}
byId("take-other").addEventListener("click", () => chooseCopy(true));
byId("keep-own").addEventListener("click", () => chooseCopy(false));

addEventListener("storage", showEntries);
otherTabs.addEventListener("message", catchUp);
// Another device may have played on meanwhile.
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("online", catchUp);
onOutage(catchUp);
setInterval(tick, 250);
catchUp();
