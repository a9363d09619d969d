//! Accounts.

use rusqlite::{Result, Row};
use serde::Serialize;

use super::Db;
use crate::game::names;

#[derive(Serialize)]
pub struct User {
    username: String,
    created_at: String,
    points_total: i64,
    games_total: i64,
    games_total_easy: i64,
    games_total_medium: i64,
    games_total_hard: i64,
}

impl User {
    pub(super) fn from_row(row: &Row<'_>) -> Result<Self> {
        Ok(Self {
            username: row.get("username")?,
            created_at: row.get("created_at")?,
            points_total: row.get("points_total")?,
            games_total: row.get("games_total")?,
            games_total_easy: row.get("games_total_easy")?,
            games_total_medium: row.get("games_total_medium")?,
            games_total_hard: row.get("games_total_hard")?,
        })
    }
}

impl Db<'_> {
    /// The new user's id, or `None` if the name is taken.
    pub fn add_user(&self, name: &str, password_hash: &str) -> Result<Option<i64>> {
        let sql = "INSERT INTO users (username, password_hash) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING id";
        self.find(sql, [name, password_hash], |row| row.get(0))
    }

    /// A user's id and password hash.
    pub fn credentials(&self, name: &str) -> Result<Option<(i64, String)>> {
        let sql = "SELECT id, password_hash FROM users WHERE replace(username, char(65039), '') COLLATE NOCASE = ?";
        self.find(sql, [names::bare(name)], |row| row.try_into())
    }

    pub fn user(&self, id: i64) -> Result<User> {
        self.one("SELECT * FROM users WHERE id = ?", [id], User::from_row)
    }

    /// Of equals, the earlier is the better.
    pub fn ranked_users(&self, is_best_first: bool, count: i64) -> Result<Vec<User>> {
        let sql = if is_best_first {
            "SELECT * FROM users ORDER BY points_total DESC, id LIMIT ?"
        } else {
            "SELECT * FROM users ORDER BY points_total, id DESC LIMIT ?"
        };
        self.all(sql, [count], User::from_row)
    }

    pub(super) fn credit(&self, user_id: i64, difficulty: i64, score: i64) -> Result<()> {
        let sql =
            "UPDATE users SET points_total = points_total + ?3, games_total = games_total + 1,
                       games_total_easy = games_total_easy + (?2 = 1),
                       games_total_medium = games_total_medium + (?2 = 2),
                       games_total_hard = games_total_hard + (?2 = 3)
                   WHERE id = ?1";
        self.execute(sql, [user_id, difficulty, score]).map(drop)
    }
}
