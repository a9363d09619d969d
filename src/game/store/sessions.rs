//! Sessions. The database holds only a hash of each token, so a copy of it logs no one in.

use axum::http::StatusCode;
use rusqlite::params;
use sha2::{Digest, Sha256};

use super::Db;
use crate::game::{Refusal, names};

const MINUTE: i64 = 60_000;
const ACTIVE: i64 = 10 * MINUTE;
/// At the limit of sessions, one that has been idle this long gives way.
const EVICTABLE: i64 = 60 * MINUTE;
pub const LIFETIME_DAYS: i64 = 30;
const LIFETIME: i64 = LIFETIME_DAYS * 24 * 60 * MINUTE;
/// A request that changes nothing else is noted only so often.
const NOTED: i64 = 10_000;

/// The value of the cookie.
#[derive(Clone)]
pub struct Token(pub String);

impl Token {
    fn random() -> Result<Self, Refusal> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
        Ok(Self(bytes.iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    fn hash(&self) -> [u8; 32] {
        Sha256::digest(&self.0).into()
    }
}

pub struct Session {
    pub(super) id: i64,
    pub user_id: Option<i64>,
    pub display_name: String,
    pub open_board_id: Option<i64>,
    /// Whether it is time to note that it has been seen.
    pub is_stale: bool,
}

impl Session {
    /// Its key in the table `plays`.
    pub fn player(&self) -> i64 {
        self.user_id.unwrap_or(self.guest())
    }

    /// `session`, if it is that of `player`. A guest who has logged in since is still that player.
    pub fn of_player(session: Option<Self>, player: i64) -> Result<Self, Refusal> {
        let own = session.filter(|it| [it.player(), it.guest()].contains(&player));
        own.ok_or_else(|| {
            Refusal::new(StatusCode::UNAUTHORIZED, "That player's session has ended.")
        })
    }

    /// Its key before anyone logged in.
    pub fn guest(&self) -> i64 {
        -self.id
    }
}

impl Db<'_> {
    pub fn session(&self, token: Option<&Token>) -> rusqlite::Result<Option<Session>> {
        self.find(
            "SELECT sessions.id, user_id, coalesce(username, guest_name), open_board_id, last_seen < ?2
             FROM sessions LEFT JOIN users ON users.id = user_id WHERE token_hash = ?1 AND last_seen > ?3",
            params![token.map(Token::hash), self.now - NOTED, self.now - LIFETIME],
            |row| Ok(Session { id: row.get(0)?, user_id: row.get(1)?, display_name: row.get(2)?, open_board_id: row.get(3)?, is_stale: row.get(4)? }),
        )
    }

    /// The session of `token`, or else a new one with a token of the server's own making.
    pub fn session_or_new(&self, token: Option<Token>) -> Result<(Session, Token), Refusal> {
        if let Some(known) = self.session(token.as_ref())?.zip(token) {
            return Ok(known);
        }
        self.make_room()?;
        let (token, name) =
            (Token::random()?, names::for_guest(getrandom::u64().map_err(Refusal::internal)?));
        let id = self.one(
            "INSERT INTO sessions (token_hash, guest_name, last_seen) VALUES (?, ?, ?) RETURNING id",
            params![token.hash(), name, self.now],
            |row| row.get(0),
        )?;
        Ok((
            Session { id, user_id: None, display_name: name, open_board_id: None, is_stale: false },
            token,
        ))
    }

    fn make_room(&self) -> Result<(), Refusal> {
        self.execute("DELETE FROM sessions WHERE last_seen <= ?", [self.now - LIFETIME])?;
        let surplus = self.one("SELECT count(*) FROM sessions", [], |row| row.get::<_, i64>(0))?
            + 1
            - self.max_sessions;
        let evict = "DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE last_seen < ? ORDER BY last_seen LIMIT ?)";
        if surplus > 0 && (self.execute(evict, [self.now - EVICTABLE, surplus])? as i64) < surplus {
            let reason = format!(
                "The server is at its limit of {} sessions. Try again later.",
                self.max_sessions
            );
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, reason));
        }
        Ok(())
    }

    pub fn note_seen(&self, token: &Token) -> rusqlite::Result<()> {
        self.execute(
            "UPDATE sessions SET last_seen = ? WHERE token_hash = ?",
            params![self.now, token.hash()],
        )
        .map(drop)
    }

    /// Gives a session to a user, under a new token. A guest brings its boards and its open game along.
    pub fn log_in(&self, token: Option<Token>, user_id: i64) -> Result<Token, Refusal> {
        let ((session, _), token) = (self.session_or_new(token)?, Token::random()?);
        self.hand_over_games(session.guest(), user_id)?;
        let open_board_id =
            session.open_board_id.filter(|_| session.user_id.is_none_or(|id| id == user_id));
        self.execute(
            "UPDATE sessions SET token_hash = ?, user_id = ?, open_board_id = ?, last_seen = ? WHERE id = ?",
            params![token.hash(), user_id, open_board_id, self.now, session.id],
        )?;
        Ok(token)
    }

    pub fn end_session(&self, token: Option<&Token>) -> rusqlite::Result<()> {
        self.execute("DELETE FROM sessions WHERE token_hash = ?", [token.map(Token::hash)])
            .map(drop)
    }

    pub fn active_sessions(&self) -> rusqlite::Result<i64> {
        self.one("SELECT count(*) FROM sessions WHERE last_seen > ?", [self.now - ACTIVE], |row| {
            row.get(0)
        })
    }
}
