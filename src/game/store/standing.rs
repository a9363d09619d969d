//! Where a player stands in the leaderboards.

use rusqlite::{Result, params};
use serde::Serialize;

use super::Db;
use super::scores::Solution;
use super::sessions::Session;
use super::users::User;

#[derive(Default, Serialize)]
pub struct Standing {
    /// The player's best, and then the latest if that is another.
    solutions: Vec<Ranked<Solution>>,
    user: Option<Ranked<User>>,
}

#[derive(Serialize)]
struct Ranked<T> {
    rank: i64,
    #[serde(flatten)]
    row: T,
}

impl Db<'_> {
    pub fn standing(&self, session: &Session) -> Result<Standing> {
        // Two guests can have one name, so the board must be one that this player has scored.
        let solutions = self.all(
            "WITH own AS (
                 SELECT * FROM sudoku_solutions WHERE display_name = ?
                 AND board_id IN (SELECT board_id FROM plays WHERE player = ? AND is_scored))
             SELECT *, 1 + (SELECT count(*) FROM sudoku_solutions WHERE score > own.score)
                         + (SELECT count(*) FROM sudoku_solutions WHERE score = own.score AND id < own.id) AS rank
             FROM own WHERE id IN ((SELECT id FROM own ORDER BY score DESC, id LIMIT 1), (SELECT max(id) FROM own))
             ORDER BY rank",
            params![session.display_name, session.player()],
            |row| Ok(Ranked { rank: row.get("rank")?, row: Solution::from_row(row)? }),
        )?;
        let user = self.find(
            "SELECT *, 1 + (SELECT count(*) FROM users WHERE points_total > own.points_total)
                         + (SELECT count(*) FROM users WHERE points_total = own.points_total AND id < own.id) AS rank
             FROM users AS own WHERE id = ?",
            [session.user_id],
            |row| Ok(Ranked { rank: row.get("rank")?, row: User::from_row(row)? }),
        )?;
        Ok(Standing { solutions, user })
    }
}
