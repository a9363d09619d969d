// The page around the board: the server, the clock, the account and the leaderboards.
// Players' text only ever goes into `textContent`.

import { Board, element } from "./board.js";

/**
 * @typedef {{board_id: number, board_skeleton: string, difficulty: number, seconds: number, is_practice: boolean}} Game
 * @typedef {{username: string, points_total: number, games_total: number}} User
 * @typedef {{display_name: string | null, user: User | null, game: Game | null}} State
 * @typedef {{id: number | null, display_name: string, board_id: number, difficulty: number,
 *            solution_duration_secs: number, score: number}} Solution
 */

const LEVELS = ["", "Easy", "Medium", "Hard"];

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const board = new Board(byId("board"));
/** @type {Game | null} */
let game = null;
let openedAt = 0;
let isBusy = false;

/** @type {(route: string, form?: Record<string, string>) => Promise<any>} */
async function call(route, form) {
  const request = form && { method: "POST", body: new URLSearchParams(form) };
  const response = await fetch(`api/v1/${route}`, request).catch(() => {
    throw new Error("The server cannot be reached. Your entries are kept.");
  });
  const body = await response.json().catch(() => null);
  if (!response.ok) throw new Error(body?.reason ?? `The server answered ${response.status}.`);
  return body;
}

/**
 * Runs one exchange with the server at a time, and shows its result or its refusal at `place`.
 * @type {(place: string, action: () => Promise<string | void>) => Promise<void>}
 */
async function attempt(place, action) {
  if (isBusy) return;
  isBusy = true;
  try {
    byId(place).textContent = (await action()) ?? "";
    byId(place).className = "";
  } catch (error) {
    byId(place).textContent = /** @type {Error} */ (error).message;
    byId(place).className = "refused";
  }
  isBusy = false;
}

/** @type {(seconds: number) => string} */
function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  /** @type {(number: number) => string} */
  const padded = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** @type {() => void} */
function tick() {
  if (game) byId("timer").textContent = clock(Math.floor((Date.now() - openedAt) / 1000));
}

/**
 * Takes the player and the open game from the server.
 * @type {() => Promise<void>}
 */
async function refresh() {
  /** @type {State} */
  const state = await call("play/state");
  game = state.game;
  if (game) {
    openedAt = Date.now() - 1000 * game.seconds;
    board.open(game.board_skeleton);
    const practice = game.is_practice ? ", practice" : "";
    byId("title").textContent = `${LEVELS[game.difficulty]}, board ${game.board_id}${practice}`;
    tick();
  }
  byId("submit").toggleAttribute("disabled", !game);

  const { user, display_name: name } = state;
  byId("player").textContent = user
    ? `${name}: ${user.points_total} points from ${user.games_total} ${user.games_total === 1 ? "game" : "games"}.`
    : `You play as ${name ?? "a guest"}. An account adds up your points.`;
  byId("logout").hidden = !user;
  byId("account").hidden = Boolean(user);
  // The game goes on without them.
  await showLeaderboards(name).catch(() => {});
}

/** @type {(name: string | null) => Promise<void>} */
async function showLeaderboards(name) {
  /** @type {[Solution[], User[]]} */
  const [solutions, users] = await Promise.all([call("check/leaderboard"), call("check/leaderboard?of=users&count=5")]);
  /** @type {(cells: (string | number)[]) => HTMLElement} */
  const row = (cells) => {
    const made = element("tr", "");
    made.append(...cells.map((cell) => element("td", cell)));
    made.classList.toggle("own", cells[0] === name);
    return made;
  };
  byId("users").replaceChildren(...users.map((it) => row([it.username, it.games_total, it.points_total])));
  byId("solutions").replaceChildren(...solutions.map((it) => {
    const made = row([it.display_name, LEVELS[it.difficulty], clock(it.solution_duration_secs), it.score]);
    const replay = made.appendChild(element("td", "")).appendChild(element("button", "Play"));
    replay.ariaLabel = `Play board ${it.board_id}`;
    replay.addEventListener("click", () => start(`play/replay?board_id=${it.board_id}`));
    return made;
  }));
}

/** @type {() => boolean} */
const mayLeave = () => board.history.length === 0 || confirm("Leave this game?");

/** @type {(route: string) => Promise<void>} */
const start = (route) => attempt("message", async () => {
  if (!mayLeave()) return;
  await call(route);
  await refresh();
  board.move(0, 0);
});

/** @type {() => Promise<void>} */
const submit = () => attempt("message", async () => {
  if (!game) return byId("message").textContent ?? "";
  const { board_id, board_skeleton, is_practice: wasPractice } = game;
  const form = { board_id: String(board_id), board_skeleton, solved_board: board.text() };
  if (!board.isSolved()) throw new Error(`Some ${board.text().includes(".") ? "cells are still empty" : "digits clash"}.`);
  /** @type {Solution} */
  const { score, solution_duration_secs: seconds } = await call("play/submit", form).catch(async () => {
    // Another tab may have opened another game, or a reply was lost. The server has kept this board's clock.
    await call(`play/replay?board_id=${board_id}`);
    return call("play/submit", form);
  });
  game = null;
  board.close();
  await refresh().catch(() => {});
  if (!score && !wasPractice) return "Solved. Your score for this board was already recorded.";
  byId("timer").textContent = clock(seconds);
  return `Solved in ${clock(seconds)}. ${score ? `You scored ${score}.` : "Practice scores nothing."}`;
});

/** @type {(digit: number, isNote?: boolean) => void} */
function enter(digit, isNote = false) {
  if (!game) return;
  board.enter(digit, isNote || byId("notes").ariaPressed === "true");
  byId("message").textContent = "";
  if (board.isSolved()) submit();
}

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
  u: () => board.undo(),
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
byId("undo").addEventListener("click", () => board.undo());
byId("submit").addEventListener("click", submit);

byId("account").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  attempt("account-message", async () => {
    const fields = { username: form.username.value.trim(), password: form.password.value };
    await call(`auth/${event.submitter?.getAttribute("value") ?? "login"}`, fields);
    form.reset();
    await refresh();
  });
});
byId("logout").addEventListener("click", () => attempt("account-message", async () => {
  if (!mayLeave()) return;
  await call("auth/logout", {});
  await resume();
}));

/**
 * Goes on with the open game, or else starts an easy one.
 * @type {() => Promise<void>}
 */
async function resume() {
  await refresh();
  if (game) return;
  await call("play/new?difficulty=1");
  await refresh();
}

setInterval(tick, 250);
attempt("message", resume);
