// Keeping this browser's entries and the server's in step. Only changed cells are sent, so devices do not undo each other's work.

import * as saved from "./saved.js";
import { Refusal, call } from "./server.js";

/**
 * @typedef {import("./saved.js").Entries} Entries
 * @typedef {import("./saved.js").Saved} Saved
 * @typedef {{board_id: number, board_skeleton: string, difficulty: number, seconds: number, is_practice: boolean,
 *            entries: Entries, other_copies: Entries[], revision: number}} Game
 * @typedef {{player: number | null, guest: number | null, display_name: string | null,
 *            user: import("./leaderboards.js").User | null, game: Game | null, unfinished: Game[]}} State
 */

/**
 * Takes the server's entries, with the changes that it does not have yet on top. They are the reply to a request of the time
 * `askedAt`, which has `sent` some changes.
 * @type {(player: number, game: Game, askedAt: number, sent?: Entries) => void}
 */
function receive(player, { board_skeleton, entries, revision }, askedAt, sent = {}) {
  const own = saved.find(player, board_skeleton);
  let unsent = own.unsent.filter((cell) => sent[cell] !== (own.entries[cell] ?? ""));
  if (revision < own.revision) {
    // A later reply has overtaken this one.
    if ((own.takenAt ?? 0) >= askedAt) return saved.keep({ ...own, unsent });
    // Otherwise the server has gone back to a backup, and needs again what it has lost.
    unsent = saved.differingCells(own.entries, entries);
  }
  saved.keep({ ...own, unsent, revision, takenAt: Date.now(), entries: saved.changed(entries, saved.inCells(own.entries, unsent)) });
}

/**
 * Takes the entries of all the player's games, and forgets those of the games that have ended.
 * @type {(state: State, askedAt: number) => void}
 */
export function receiveAll({ player, unfinished }, askedAt) {
  if (player === null) return;
  for (const game of unfinished) receive(player, game, askedAt);
  const skeletons = unfinished.map((game) => game.board_skeleton);
  const isSpent = (/** @type {Saved} */ own) => own.player === player && !own.isApart && own.unsent.length === 0;
  for (const own of saved.all()) {
    if (isSpent(own) && !skeletons.includes(own.skeleton)) saved.forget(own);
  }
}

/**
 * `changes` are among the `fields`, if there are any.
 * @type {(player: number, game: Game, fields: Record<string, string>, changes?: Entries) => Promise<void>}
 */
async function edit(player, game, fields, changes) {
  const askedAt = Date.now();
  const reply = await call("play/entries", { player: String(player), board_id: String(game.board_id), ...fields });
  game.other_copies = reply.other_copies;
  receive(player, reply, askedAt, changes);
}

/** @type {(player: number, game: Game, own: Saved) => Promise<void>} */
function sendChanges(player, game, own) {
  const changes = saved.inCells(own.entries, own.unsent);
  return edit(player, game, { changes: JSON.stringify(changes) }, changes);
}

/**
 * The server keeps a whole copy beside its own if the two differ, and the player then chooses.
 * @type {(player: number, game: Game, copy: Saved) => Promise<void>}
 */
async function sendCopy(player, game, copy) {
  await edit(player, game, { copy: JSON.stringify(copy.entries) });
  const own = saved.find(player, copy.skeleton);
  // Another tab may have played on in the copy meanwhile. Those moves follow it.
  const { entries, history } = saved.latest(copy);
  const moves = saved.inCells(entries, saved.differingCells(copy.entries, entries));
  saved.keep({
    ...own,
    entries: saved.changed(own.entries, moves),
    unsent: [...new Set([...own.unsent, ...Object.keys(moves)])],
    history: saved.differingCells(own.entries, copy.entries).length === 0 ? history : own.history,
  });
  saved.forget(copy);
}

/**
 * The next request that is due, if there is one. What was saved as a guest, or by version 1, goes as a whole copy.
 * @type {(state: State) => (() => Promise<void>) | undefined}
 */
function nextRequest({ player, guest, unfinished }) {
  for (const own of saved.all()) {
    const game = unfinished.find((it) => it.board_skeleton === own.skeleton);
    if (player === null || !game || ![player, guest, 0].includes(own.player)) continue;
    const isCopy = own.isApart || own.player !== player;
    if (!isCopy && own.unsent.length === 0) continue;
    return () => (isCopy ? sendCopy : sendChanges)(player, game, own).catch((error) => {
      // The game has ended elsewhere.
      if (error instanceof Refusal && error.status === 412) saved.forget(own);
      throw error;
    });
  }
  return undefined;
}

/** @type {Promise<void> | undefined} */
let sending;

/**
 * Sends all that the server lacks, one request at a time. `currentState` is asked before each.
 * @type {(currentState: () => State) => Promise<void>}
 */
export async function sendAll(currentState) {
  for (;;) {
    sending ??= nextRequest(currentState())?.().finally(() => (sending = undefined));
    if (!sending) return;
    await sending;
  }
}

/** @type {(player: number, game: Game) => Promise<void>} */
export const dropOtherCopy = (player, game) => edit(player, game, { drop_other: "true" });
