//! Solved games and their scores.

use std::time::{Duration, UNIX_EPOCH};

use axum::http::StatusCode;
use rusqlite::{Row, params};
use serde::Serialize;

use super::Db;
use super::games::{Board, Play};
use super::sessions::Session;
use crate::game::Refusal;

#[derive(Serialize)]
pub struct Solution {
    /// `None` for practice, which is not stored.
    id: Option<i64>,
    display_name: String,
    board_id: i64,
    skeleton: String,
    difficulty: i64,
    solution_duration_secs: i64,
    score: i64,
    solution_time: String,
}

impl Solution {
    pub(super) fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            display_name: row.get("display_name")?,
            board_id: row.get("board_id")?,
            skeleton: row.get("skeleton")?,
            difficulty: row.get("difficulty")?,
            solution_duration_secs: row.get("solution_duration_secs")?,
            score: row.get("score")?,
            solution_time: row.get("solution_time")?,
        })
    }
}

fn score(difficulty: i64, seconds: i64) -> i64 {
    (difficulty * 50_000 / (seconds + 30)).max(1)
}

impl Db<'_> {
    /// Ends the open game, if `solved` solves it. Its difficulty and its time are the server's own.
    ///
    /// A request that names its `player` may end any game of that player. It may also be repeated, as after a lost reply, and
    /// then gets the same score and time.
    pub fn submit(
        &self,
        session: Option<Session>,
        player: Option<i64>,
        claimed: &Board,
        solved: &str,
    ) -> Result<Solution, Refusal> {
        let refuse = |reason: &str| Err(Refusal::new(StatusCode::PRECONDITION_FAILED, reason));
        let (session, board_id) = match (player, session) {
            (Some(player), session) => {
                (Session::of_player(session, player)?, Some(claimed.board_id))
            }
            (None, Some(session @ Session { open_board_id, .. })) => (session, open_board_id),
            (None, None) => return refuse("No game is open."),
        };
        let Some(play) = self.play(session.player(), board_id)? else {
            return refuse("No game is open.");
        };
        if (claimed.board_id, &claimed.board_skeleton)
            != (play.board.board_id, &play.board.board_skeleton)
        {
            return refuse("That is not the board of the open game.");
        }
        if solved != play.full_board {
            return refuse("That is not the solution.");
        }

        self.close_game(&session, claimed.board_id)?;
        let is_repeated = player.is_some() && !play.is_open;
        Ok(match (play.practice_secs, play.solution_id) {
            (Some(seconds), _) if is_repeated => self.unscored(&session, play, seconds),
            (None, Some(id)) if is_repeated => {
                self.one("SELECT * FROM sudoku_solutions WHERE id = ?", [id], Solution::from_row)?
            }
            _ => self.record(&session, play)?,
        })
    }

    /// The reply to a game of so many `seconds`, without a score.
    fn unscored(&self, session: &Session, play: Play, seconds: i64) -> Solution {
        let now = UNIX_EPOCH + Duration::from_millis(self.now as u64);
        Solution {
            id: None,
            display_name: session.display_name.clone(),
            board_id: play.board.board_id,
            skeleton: play.board.board_skeleton,
            difficulty: play.difficulty,
            solution_duration_secs: seconds,
            score: 0,
            solution_time: humantime::format_rfc3339_seconds(now).to_string(),
        }
    }

    /// Notes a game that has just been solved, and scores it unless it is practice.
    fn record(&self, session: &Session, play: Play) -> rusqlite::Result<Solution> {
        let (is_practice, seconds, player) =
            (play.is_practice, play.seconds.max(1), session.player());
        let solution = self.unscored(session, play, seconds);
        let Solution { board_id, difficulty, .. } = solution;
        if is_practice {
            let sql = "UPDATE plays SET practice_secs = ? WHERE player = ? AND board_id = ?";
            return self.execute(sql, [seconds, player, board_id]).map(|_| solution);
        }
        let score = score(difficulty, seconds);
        session.user_id.map_or(Ok(()), |user_id| self.credit(user_id, difficulty, score))?;
        let id = self.one(
            "INSERT INTO sudoku_solutions (display_name, board_id, skeleton, difficulty, solution_duration_secs, score, solution_time)
             VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
            params![solution.display_name, board_id, solution.skeleton, difficulty, seconds, score, solution.solution_time],
            |row| row.get(0),
        )?;
        let sql =
            "UPDATE plays SET is_scored = 1, solution_id = ? WHERE player = ? AND board_id = ?";
        self.execute(sql, [id, player, board_id])?;
        Ok(Solution { id: Some(id), score, ..solution })
    }

    /// Gives the scores of a `guest` to the account that it has just made.
    pub fn hand_over_scores(&self, guest: i64, user_id: i64) -> rusqlite::Result<()> {
        let scores: Vec<(i64, i64)> = self.all(
            "UPDATE sudoku_solutions SET display_name = (SELECT username FROM users WHERE id = ?)
             WHERE id IN (SELECT solution_id FROM plays WHERE player = ?) RETURNING difficulty, score",
            [user_id, guest],
            |row| row.try_into(),
        )?;
        scores
            .into_iter()
            .try_for_each(|(difficulty, score)| self.credit(user_id, difficulty, score))
    }

    /// Of equals, the earlier is the better.
    pub fn ranked_solutions(
        &self,
        is_best_first: bool,
        count: i64,
    ) -> rusqlite::Result<Vec<Solution>> {
        let sql = if is_best_first {
            "SELECT * FROM sudoku_solutions ORDER BY score DESC, id LIMIT ?"
        } else {
            "SELECT * FROM sudoku_solutions ORDER BY score, id DESC LIMIT ?"
        };
        self.all(sql, [count], Solution::from_row)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_score_follows_its_formula() {
        let scores = [(1, 120), (2, 45), (3, 250), (3, 1), (1, 60_000)]
            .map(|(level, seconds)| super::score(level, seconds));
        assert_eq!(scores, [333, 1333, 535, 4838, 1]);
    }
}
