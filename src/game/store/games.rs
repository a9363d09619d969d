//! Boards, and the games that are under way on them.

use axum::http::StatusCode;
use rusqlite::types::FromSqlError;
use rusqlite::{Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Db;
use super::sessions::Session;
use crate::game::Refusal;
use crate::game::entries::{Entries, by_fullness};

#[derive(Serialize)]
pub struct Board {
    pub board_id: i64,
    pub board_skeleton: String,
}

/// One player's game on one board.
#[derive(Serialize)]
pub struct Play {
    #[serde(flatten)]
    pub(super) board: Board,
    pub(super) difficulty: i64,
    /// Since the player first saw the board or, in practice, began it again.
    pub(super) seconds: i64,
    pub(super) is_practice: bool,
    entries: Entries,
    other_copies: Vec<Entries>,
    revision: i64,
    #[serde(skip)]
    pub is_open: bool,
    #[serde(skip)]
    pub(super) full_board: String,
    #[serde(skip)]
    pub(super) solution_id: Option<i64>,
    #[serde(skip)]
    pub(super) practice_secs: Option<i64>,
}

/// What a request does to the entries of a game.
pub struct Edit {
    pub changes: Entries,
    /// A whole copy that was made apart from the server's. It replaces that only if it is fuller.
    pub copy: Option<Entries>,
    /// Whether the player has decided on the first of the other copies.
    pub drops_other: bool,
}

fn from_json<T: DeserializeOwned>(row: &Row<'_>, column: &str) -> rusqlite::Result<T> {
    let value = serde_json::from_str(row.get_ref(column)?.as_str()?);
    Ok(value.map_err(|error| FromSqlError::Other(error.into()))?)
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
            "INSERT INTO plays (player, board_id, opened_at, is_open) VALUES (?, ?, ?, 1)
             ON CONFLICT DO UPDATE SET is_open = 1, practice_secs = NULL,
                 opened_at = iif(is_scored AND entries = '{}', excluded.opened_at, opened_at)",
            [session.player(), board_id, self.now],
        )?;
        self.execute("UPDATE sessions SET open_board_id = ? WHERE id = ?", [board_id, session.id])?;
        Ok(Board { board_id, board_skeleton })
    }

    fn play_in(&self, row: &Row<'_>) -> rusqlite::Result<Play> {
        Ok(Play {
            board: Board { board_id: row.get("board_id")?, board_skeleton: row.get("skeleton")? },
            difficulty: row.get("difficulty")?,
            seconds: (self.now - row.get::<_, i64>("opened_at")?).max(0) / 1000,
            is_practice: row.get("is_scored")?,
            entries: from_json(row, "entries")?,
            other_copies: from_json(row, "other_copies")?,
            revision: row.get("revision")?,
            is_open: row.get("is_open")?,
            full_board: row.get("full_board")?,
            solution_id: row.get("solution_id")?,
            practice_secs: row.get("practice_secs")?,
        })
    }

    /// A player's game on a board, if the player has seen it.
    pub fn play(&self, player: i64, board_id: Option<i64>) -> rusqlite::Result<Option<Play>> {
        let sql =
            "SELECT * FROM sudoku_boards JOIN plays ON board_id = id WHERE id = ? AND player = ?";
        self.find(sql, params![board_id, player], |row| self.play_in(row))
    }

    /// All games that a player has under way, the latest first.
    pub fn unfinished_games(&self, player: i64) -> rusqlite::Result<Vec<Play>> {
        let sql =
            "SELECT * FROM sudoku_boards JOIN plays ON board_id = id WHERE player = ? AND is_open
                   ORDER BY opened_at DESC";
        self.all(sql, [player], |row| self.play_in(row))
    }

    /// Changes the entries of a game that is under way, and returns that. Cells that `edit` does not name stay as they are, so
    /// two devices can play one board.
    pub fn edit(&self, player: i64, board_id: i64, edit: Edit) -> Result<Play, Refusal> {
        let Some(mut play) = self.play(player, Some(board_id))?.filter(|play| play.is_open) else {
            return Err(Refusal::new(StatusCode::PRECONDITION_FAILED, "That game has ended."));
        };
        if !edit.copy.iter().chain([&edit.changes]).all(|it| it.fit(&play.board.board_skeleton)) {
            return Err(Refusal::bad("An entry is not in a blank cell of the board."));
        }
        play.entries.apply(edit.changes);
        if edit.drops_other && !play.other_copies.is_empty() {
            play.other_copies.remove(0);
        }
        if let Some(copy) = edit.copy {
            let mut without_erased = Entries::default();
            without_erased.apply(copy);
            play.add_copies([without_erased]);
        }
        self.store_entries(player, &mut play)?;
        Ok(play)
    }

    fn store_entries(&self, player: i64, play: &mut Play) -> rusqlite::Result<()> {
        play.revision += 1;
        let [entries, others] =
            [json!(play.entries), json!(play.other_copies)].map(|it| it.to_string());
        self.execute(
            "UPDATE plays SET entries = ?, other_copies = ?, revision = ? WHERE player = ? AND board_id = ?",
            params![entries, others, play.revision, player, play.board.board_id],
        )
        .map(drop)
    }

    /// Ends a game, and forgets its entries. The time at which the player first saw the board stays, so a clock that counts
    /// cannot be started again.
    pub fn close_game(&self, session: &Session, board_id: i64) -> rusqlite::Result<()> {
        self.execute(
            "UPDATE plays SET is_open = 0, entries = '{}', other_copies = '[]', revision = revision + 1
             WHERE player = ? AND board_id = ?",
            [session.player(), board_id],
        )?;
        let sql = "UPDATE sessions SET open_board_id = NULL WHERE id = ? AND open_board_id = ?";
        self.execute(sql, [session.id, board_id]).map(drop)
    }

    /// Gives the games of a `guest` to a user. Where both have entries on one board, the fuller copy is shown, and the other waits
    /// for the user's choice.
    pub(super) fn hand_over_games(&self, guest: i64, user_id: i64) -> rusqlite::Result<()> {
        self.execute(
            "INSERT INTO plays (player, board_id, opened_at, is_scored, is_open, solution_id, practice_secs)
             SELECT ?1, board_id, opened_at, is_scored, is_open, solution_id, practice_secs FROM plays WHERE player = ?2
             ON CONFLICT DO UPDATE SET opened_at = min(opened_at, excluded.opened_at), is_scored = max(is_scored, excluded.is_scored),
                 is_open = max(is_open, excluded.is_open), solution_id = coalesce(solution_id, excluded.solution_id)",
            [user_id, guest],
        )?;
        for of_guest in
            self.unfinished_games(guest)?.into_iter().filter(|it| !it.entries.is_empty())
        {
            if let Some(mut play) = self.play(user_id, Some(of_guest.board.board_id))? {
                play.add_copies([of_guest.entries].into_iter().chain(of_guest.other_copies));
                self.store_entries(user_id, &mut play)?;
            }
        }
        self.execute("DELETE FROM plays WHERE player = ?", [guest]).map(drop)
    }
}

impl Play {
    fn add_copies(&mut self, copies: impl IntoIterator<Item = Entries>) {
        let own =
            [std::mem::take(&mut self.entries)].into_iter().chain(self.other_copies.drain(..));
        self.other_copies = by_fullness(own.chain(copies));
        self.entries = self.other_copies.remove(0);
    }
}
