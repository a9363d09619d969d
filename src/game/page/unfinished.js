// The list of unfinished games, and the question about a second copy of the one that is shown.

import * as saved from "./saved.js";
import { LEVELS, byId, counted, element } from "./text.js";

/** @typedef {import("./sync.js").Game} Game */

/** @type {(game: Game) => string} */
export const titleOf = (game) => `${LEVELS[game.difficulty]}, board ${game.board_id}${game.is_practice ? ", practice" : ""}`;

/** @type {(entries: import("./saved.js").Entries) => number} */
const countOf = (entries) => Object.keys(entries).length;

/** @type {(count: number) => string} */
const filled = (count) => `${counted(count, "cell")} filled`;

/**
 * Those with most entries come first. Practice that has not begun is not offered.
 * @type {(player: number, games: Game[], actions: Record<"resume" | "discard", (game: Game) => void>) => void}
 */
export function showUnfinished(player, games, { resume, discard }) {
  const counts = games.map((game) => ({ game, count: countOf(saved.find(player, game.board_skeleton).entries) }));
  const offered = counts.filter(({ game, count }) => count > 0 || !game.is_practice).sort((a, b) => b.count - a.count);
  byId("unfinished").hidden = offered.length === 0;
  // A button that is made anew would lose the focus, and a click that has begun.
  const contents = JSON.stringify([player, offered.map(({ game, count }) => [titleOf(game), count])]);
  if (byId("unfinished").dataset.contents === contents) return;
  byId("unfinished").dataset.contents = contents;

  byId("unfinished-games").replaceChildren(...offered.map(({ game, count }) => {
    const [row, resumeButton, discardButton] = [element("li", ""), element("button", `Resume ${titleOf(game)}`), element("button", "Discard")];
    resumeButton.addEventListener("click", () => resume(game));
    discardButton.ariaLabel = `Discard ${titleOf(game)}`;
    discardButton.addEventListener("click", () => {
      if (count === 0 || confirm(`Discard ${titleOf(game)}, with ${filled(count)}?`)) discard(game);
    });
    row.append(resumeButton, element("span", filled(count)), discardButton);
    return row;
  }));
}

/** @type {(game: Game | null) => void} */
export function showOtherCopy(game) {
  const other = game?.other_copies[0];
  byId("other-copy").hidden = !other;
  if (other) byId("other-copy-text").textContent = `You also began this board as a guest or elsewhere. The other copy has ${filled(countOf(other))}.`;
}
