//! The SQLite file. It holds everything, sessions and open games too, so a restart loses nothing.

pub(super) mod games;
mod schema;
mod scores;
pub(super) mod sessions;
mod standing;
pub(super) mod users;

use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::{Connection, OptionalExtension, Params, Row, TransactionBehavior};
use tokio::sync::Mutex;

use super::Refusal;

/// Readers have a connection of their own, so that they never wait for the disk behind a write.
pub(super) struct Store {
    writer: Arc<Mutex<Connection>>,
    reader: Arc<Mutex<Connection>>,
    max_sessions: i64,
}

/// A connection at one moment.
pub(super) struct Db<'a> {
    connection: &'a Connection,
    /// In milliseconds since 1970, when the request came.
    now: i64,
    max_sessions: i64,
}

impl Store {
    pub fn open(path: &Path, max_sessions: u64) -> anyhow::Result<Self> {
        let writer = schema::open(path, schema::MIGRATIONS)?;
        let reader = Connection::open(std::path::absolute(path)?)?;
        let [writer, reader] = [writer, reader].map(|connection| {
            connection.set_prepared_statement_cache_capacity(64);
            Arc::new(Mutex::new(connection))
        });
        Ok(Self { writer, reader, max_sessions: max_sessions.try_into().unwrap_or(i64::MAX) })
    }

    /// Runs `change` as one transaction, which is on the disk when this returns. A refusal undoes it.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&Db<'_>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.run(&self.writer, TransactionBehavior::Immediate, change).await
    }

    pub async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Db<'_>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        self.run(&self.reader, TransactionBehavior::Deferred, query).await
    }

    /// Moves all that is in the log into the file itself. SQLite only does so on its own when the last connection closes.
    pub async fn fold_log(&self) -> anyhow::Result<()> {
        let writer = self.writer.lock().await;
        let is_blocked: bool =
            writer.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        anyhow::ensure!(
            !is_blocked,
            "another program is reading it, so the latest changes are only in its -wal file"
        );
        Ok(())
    }

    async fn run<T: Send + 'static>(
        &self,
        connection: &Arc<Mutex<Connection>>,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Db<'_>) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_or(0, |since| since.as_millis() as i64);
        let (mut connection, max_sessions) =
            (connection.clone().lock_owned().await, self.max_sessions);
        let transact = move || {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let result = work(&Db { connection: &transaction, now, max_sessions })?;
            transaction.commit()?;
            Ok(result)
        };
        tokio::task::spawn_blocking(transact).await.map_err(Refusal::internal)?
    }
}

/// The statements are `'static`, so users' text can only come in as a parameter.
impl Db<'_> {
    fn execute(&self, sql: &'static str, params: impl Params) -> rusqlite::Result<usize> {
        self.connection.prepare_cached(sql)?.execute(params)
    }

    fn one<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<T> {
        self.connection.prepare_cached(sql)?.query_row(params, read)
    }

    fn find<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Option<T>> {
        self.one(sql, params, read).optional()
    }

    fn all<T>(
        &self,
        sql: &'static str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> rusqlite::Result<Vec<T>> {
        self.connection.prepare_cached(sql)?.query_map(params, read)?.collect()
    }
}
