// The best games and players, and below them the player's own rows.

import { call } from "./server.js";
import { LEVELS, byId, clock, element } from "./text.js";

/**
 * @typedef {{username: string, points_total: number, games_total: number}} User
 * @typedef {{id: number | null, display_name: string, board_id: number, difficulty: number,
 *            solution_duration_secs: number, score: number}} Solution
 * @typedef {{solutions: (Solution & {rank: number})[], user: User & {rank: number} | null}} Standing
 */

/** Counts the calls, so that a slow reply does not replace a later one. */
let latest = 0;

/**
 * `play` gets the id of a board that the player has chosen.
 * @type {(name: string | null, play: (board: number) => void) => Promise<void>}
 */
export async function showLeaderboards(name, play) {
  const own = ++latest;
  const routes = ["leaderboard", "leaderboard?of=users&count=5", "standing"];
  const replies = await Promise.all(routes.map((route) => call(`check/${route}`))).catch(() => null);
  if (own !== latest) return;
  const [solutions, users, standing] = /** @type {[Solution[], User[], Standing]} */ (replies ?? [[], [], { solutions: [] }]);

  /** @type {(rank: number, cells: (string | number)[]) => HTMLElement} */
  const row = (rank, cells) => {
    const made = element("tr", "");
    made.append(...[rank, ...cells].map((cell) => element("td", cell)));
    made.classList.toggle("own", cells[0] === name);
    return made;
  };
  const userRows = ranked(users, standing.user ? [standing.user] : []).map((it) => {
    return row(it.rank, [it.username, it.games_total, it.points_total]);
  });
  const solutionRows = ranked(solutions, standing.solutions).map((it) => {
    const made = row(it.rank, [it.display_name, LEVELS[it.difficulty], clock(it.solution_duration_secs), it.score]);
    const replay = made.appendChild(element("td", "")).appendChild(element("button", "Play"));
    replay.ariaLabel = `Play board ${it.board_id}`;
    replay.addEventListener("click", () => play(it.board_id));
    return made;
  });
  for (const [id, rows] of Object.entries({ users: userRows, solutions: solutionRows })) {
    byId(id).replaceChildren(...rows);
    byId(`${id}-note`).textContent = !replies ? "The list could not be loaded." : rows.length ? "" : "None yet.";
  }
}

/**
 * The top rows, and then those of the player's own that are not among them.
 * @type {<T>(top: T[], own: (T & {rank: number})[]) => (T & {rank: number})[]}
 */
function ranked(top, own) {
  return [...top.map((row, index) => ({ ...row, rank: index + 1 })), ...own.filter(({ rank }) => rank > top.length)];
}
