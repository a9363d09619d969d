//! Boards, open games and scores.

use std::time::{Duration, UNIX_EPOCH};

use axum::http::StatusCode;
use rusqlite::{Row, params};
use serde::Serialize;

use super::Db;
use super::sessions::Session;
use crate::game::Refusal;

#[derive(Serialize)]
pub struct Board {
    pub board_id: i64,
    pub board_skeleton: String,
}

#[derive(Serialize)]
pub struct OpenGame {
    #[serde(flatten)]
    board: Board,
    difficulty: i64,
    /// Since the player first saw the board or, in practice, last opened it.
    seconds: i64,
    is_practice: bool,
    #[serde(skip)]
    full_board: String,
}

impl OpenGame {
    fn from_row(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (board_id, board_skeleton, difficulty, seconds, is_practice, full_board) =
            row.try_into()?;
        Ok(Self {
            board: Board { board_id, board_skeleton },
            difficulty,
            seconds,
            is_practice,
            full_board,
        })
    }
}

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
    /// The id of the board with this solution. Should one exist already, it stands in for the new one.
    pub fn add_board(
        &self,
        full_board: &str,
        skeleton: &str,
        difficulty: u8,
    ) -> rusqlite::Result<i64> {
        let sql = "INSERT INTO sudoku_boards (full_board, skeleton, difficulty) VALUES (?, ?, ?)
                   ON CONFLICT DO UPDATE SET id = id RETURNING id";
        self.one(sql, params![full_board, skeleton, difficulty], |row| row.get(0))
    }

    /// Makes a board the session's open game. Opening it again does not restart a clock that counts.
    pub fn open_game(&self, session: &Session, board_id: i64) -> Result<Board, Refusal> {
        let Some(board_skeleton) =
            self.find("SELECT skeleton FROM sudoku_boards WHERE id = ?", [board_id], |row| {
                row.get(0)
            })?
        else {
            return Err(Refusal::new(
                StatusCode::NOT_FOUND,
                format!("There is no board {board_id}."),
            ));
        };
        self.execute(
            "INSERT INTO plays (player, board_id, opened_at) VALUES (?, ?, ?)
             ON CONFLICT DO UPDATE SET opened_at = excluded.opened_at WHERE is_scored",
            [session.player(), board_id, self.now],
        )?;
        self.execute("UPDATE sessions SET open_board_id = ? WHERE id = ?", [board_id, session.id])?;
        Ok(Board { board_id, board_skeleton })
    }

    /// The player's game on a board, if the player has seen it.
    pub fn game(
        &self,
        session: &Session,
        board_id: Option<i64>,
    ) -> rusqlite::Result<Option<OpenGame>> {
        self.find(
            "SELECT id, skeleton, difficulty, max(0, ? - opened_at) / 1000, is_scored, full_board
             FROM sudoku_boards JOIN plays ON board_id = id WHERE id = ? AND player = ?",
            params![self.now, board_id, session.player()],
            OpenGame::from_row,
        )
    }

    /// The last games that the player has begun and not scored, the latest first.
    pub fn unfinished_games(&self, session: &Session) -> rusqlite::Result<Vec<OpenGame>> {
        self.all(
            "SELECT id, skeleton, difficulty, max(0, ? - opened_at) / 1000, is_scored, full_board
             FROM sudoku_boards JOIN plays ON board_id = id WHERE player = ? AND NOT is_scored
             ORDER BY opened_at DESC LIMIT 50",
            [self.now, session.player()],
            OpenGame::from_row,
        )
    }

    /// Ends the open game, if `solved` solves it. Its difficulty and its time are the server's own.
    ///
    /// A request that names its `player` may end any game of that player, and none of another. A guest who
    /// has logged in since is still that player.
    pub fn submit(
        &self,
        session: Option<Session>,
        player: Option<i64>,
        claimed: &Board,
        solved: &str,
    ) -> Result<Solution, Refusal> {
        let is_own =
            |player| session.as_ref().is_some_and(|it| [it.player(), it.guest()].contains(&player));
        if !player.is_none_or(is_own) {
            return Err(Refusal::new(StatusCode::UNAUTHORIZED, "That player's session has ended."));
        }
        let refuse = |reason: &str| Err(Refusal::new(StatusCode::PRECONDITION_FAILED, reason));
        let Some(session) = session else { return refuse("No game is open.") };
        let board_id =
            if player.is_some() { Some(claimed.board_id) } else { session.open_board_id };
        let Some(game) = self.game(&session, board_id)? else { return refuse("No game is open.") };
        let OpenGame { board, difficulty, seconds, is_practice, full_board } = game;
        if (claimed.board_id, &claimed.board_skeleton) != (board.board_id, &board.board_skeleton) {
            return refuse("That is not the board of the open game.");
        }
        if solved != full_board {
            return refuse("That is not the solution.");
        }

        self.execute(
            "UPDATE sessions SET open_board_id = NULL WHERE id = ? AND open_board_id = ?",
            [session.id, board.board_id],
        )?;
        let (Board { board_id, board_skeleton: skeleton }, seconds) = (board, seconds.max(1));
        let (mut id, score) = (None, if is_practice { 0 } else { score(difficulty, seconds) });
        let time =
            humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_millis(self.now as u64))
                .to_string();
        if !is_practice {
            self.execute(
                "UPDATE plays SET is_scored = 1 WHERE player = ? AND board_id = ?",
                [session.player(), board_id],
            )?;
            session.user_id.map_or(Ok(()), |user_id| self.credit(user_id, difficulty, score))?;
            id = self.one(
                "INSERT INTO sudoku_solutions (display_name, board_id, skeleton, difficulty, solution_duration_secs, score, solution_time)
                 VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                params![session.display_name, board_id, skeleton, difficulty, seconds, score, time],
                |row| row.get(0),
            )?;
        }
        let display_name = session.display_name;
        Ok(Solution {
            id,
            display_name,
            board_id,
            skeleton,
            difficulty,
            solution_duration_secs: seconds,
            score,
            solution_time: time,
        })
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
