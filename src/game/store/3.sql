-- Whether the game is under way: the player has opened it, and has neither solved nor discarded it since.
ALTER TABLE plays ADD is_open INTEGER NOT NULL DEFAULT 0;
-- What the player has entered, as a JSON object by cell. The revision rises with each change.
ALTER TABLE plays ADD entries TEXT NOT NULL DEFAULT '{}';
ALTER TABLE plays ADD revision INTEGER NOT NULL DEFAULT 0;
-- A JSON array of other copies of the entries, such as a guest's, until the player has chosen among them.
ALTER TABLE plays ADD other_copies TEXT NOT NULL DEFAULT '[]';
-- The solution that scored, and the time of the last game if that was practice and was solved.
ALTER TABLE plays ADD solution_id INTEGER REFERENCES sudoku_solutions;
ALTER TABLE plays ADD practice_secs INTEGER;

UPDATE plays SET is_open = 1 WHERE NOT is_scored OR (player, board_id) IN (
    SELECT coalesce(user_id, -id), open_board_id FROM sessions WHERE open_board_id IS NOT NULL);
UPDATE plays SET solution_id = (
    SELECT min(id) FROM sudoku_solutions WHERE board_id = plays.board_id AND display_name = coalesce(
        (SELECT username FROM users WHERE id = player), (SELECT guest_name FROM sessions WHERE id = -player))
) WHERE is_scored;

-- The variation selector U+FE0F only says how an emoji is drawn, so it makes no other name.
CREATE UNIQUE INDEX users_by_bare_name ON users (replace(username, char(65039), '') COLLATE NOCASE);
