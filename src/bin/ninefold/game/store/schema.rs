//! Opening a database: telling whether it is ours, and bringing it up to date.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, TransactionBehavior};

/// Script n turns version n - 1 into version n. A released script never changes.
pub(super) const MIGRATIONS: &[&str] = &[include_str!("1.sql"), include_str!("2.sql")];

const APPLICATION_ID: [u8; 4] = *b"9fld";

/// Opens or creates the database at `path`. One that is refused is not written to.
pub(super) fn open(path: &Path, migrations: &[&str]) -> Result<Connection> {
    // SQLite may write to a file, or beside it, just to open it. So the header is read by hand first.
    let mut header = Vec::new();
    match std::fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        metadata => {
            ensure!(metadata?.is_file(), "it is not a regular file");
            std::fs::File::open(path)?.take(100).read_to_end(&mut header)?;
        }
    }
    if !header.is_empty() {
        let is_ours =
            header.starts_with(b"SQLite format 3\0") && header.get(68..72) == Some(&APPLICATION_ID);
        ensure!(is_ours, "it is not a ninefold game database");
        steps_from(i32::from_be_bytes(header[60..64].try_into()?), migrations)?;
    }

    // An absolute path is never taken for a URI or for `:memory:`.
    let mut database = Connection::open(std::path::absolute(path)?)?;
    // On macOS, a plain sync leaves the data in the drive's cache.
    database.pragma_update(None, "fullfsync", true)?;
    // After a crash, the newest version number may be in the log alone.
    database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let upgrade = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let steps = steps_from(
        upgrade.pragma_query_value(None, "user_version", |row| row.get(0))?,
        migrations,
    )?;
    if !steps.is_empty() {
        steps.iter().try_for_each(|script| upgrade.execute_batch(script))?;
        upgrade.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        upgrade.pragma_update(None, "user_version", migrations.len() as i32)?;
    }
    upgrade.commit()?;
    database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    database.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON",
    )?;
    Ok(database)
}

fn steps_from<'a>(version: i32, migrations: &'a [&'a str]) -> Result<&'a [&'a str]> {
    match usize::try_from(version).ok().and_then(|done| migrations.get(done..)) {
        Some(steps) => Ok(steps),
        None => bail!(
            "it has format version {version}, from a newer ninefold; this one reads up to version {}",
            migrations.len()
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_is_synced_all_the_way() {
        let folder = tempfile::tempdir().unwrap();
        let database = open(&folder.path().join("game.db"), MIGRATIONS).unwrap();
        let setting = |name| database.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
        assert_eq!(["synchronous", "fullfsync"].map(setting), [Ok(2), Ok(1)]);
    }

    #[test]
    fn a_migration_keeps_the_data_and_one_that_fails_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.db");
        let with = |script| open(&path, &[MIGRATIONS, &[script]].concat());
        open(&path, MIGRATIONS)
            .unwrap()
            .execute("INSERT INTO users (username, password_hash) VALUES ('ada', '')", [])
            .unwrap();

        assert!(with("DELETE FROM users; SELECT nonsense").is_err());
        open(&path, MIGRATIONS).unwrap();
        let newer = with("ALTER TABLE users ADD motto TEXT DEFAULT '!'").unwrap();
        assert_eq!(
            newer.query_row("SELECT username || motto FROM users", [], |row| row.get(0)),
            Ok("ada!".to_owned())
        );
        assert!(open(&path, MIGRATIONS).unwrap_err().to_string().contains("from a newer ninefold"));
    }
}
