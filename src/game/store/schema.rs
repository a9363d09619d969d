//! Opening a database: telling whether it is ours, and bringing it up to date.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

/// Script n turns version n - 1 into version n. A released script never changes.
pub(super) const MIGRATIONS: &[&str] =
    &[include_str!("1.sql"), include_str!("2.sql"), include_str!("3.sql")];

const APPLICATION_ID: [u8; 4] = *b"9fld";

const NOT_OURS: &str = "it is not a ninefold game database";

/// Opens or creates the database at `path`. One that is refused is not written to.
pub(super) fn open(path: &Path, migrations: &[&str]) -> Result<Connection> {
    let restored_version = examine(path, migrations)?;

    // An absolute path is never taken for a URI or for `:memory:`.
    let mut database = Connection::open(std::path::absolute(path)?)?;
    // On macOS, a plain sync leaves the data in the drive's cache.
    database.pragma_update(None, "fullfsync", true)?;
    // After a crash, the newest version number may be in the log alone.
    database.set_db_config(SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let upgrade = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version = upgrade.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let steps = steps_from(restored_version.unwrap_or(version), migrations)?;
    if !steps.is_empty() || restored_version.is_some() {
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

/// Fails unless the file at `path` is missing, empty, or a database of ours. If it was restored from a dump, which keeps
/// neither its mark nor its version, it returns the version whose tables it has.
fn examine(path: &Path, migrations: &[&str]) -> Result<Option<i32>> {
    // SQLite may write to a file, or beside it, just to open it. So the header is read by hand first.
    let mut header = Vec::new();
    match std::fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        metadata => {
            ensure!(metadata?.is_file(), "it is not a regular file");
            std::fs::File::open(path)?.take(100).read_to_end(&mut header)?;
        }
    }
    if header.is_empty() {
        return Ok(None);
    }
    ensure!(header.len() == 100 && header.starts_with(b"SQLite format 3\0"), NOT_OURS);
    let (has_log, version, mark) = (header[18] == 2, &header[60..64], &header[68..72]);
    if mark == APPLICATION_ID {
        return steps_from(i32::from_be_bytes(version.try_into()?), migrations).map(|_| None);
    }
    // Without a write-ahead log, reading it leaves nothing behind.
    ensure!(mark == [0; 4] && version == [0; 4] && !has_log, NOT_OURS);
    let own =
        Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let (own, model) = (outline(&own).ok(), Connection::open_in_memory()?);
    for (script, version) in migrations.iter().zip(1..) {
        model.execute_batch(script)?;
        if own == Some(outline(&model)?) {
            return Ok(Some(version));
        }
    }
    bail!(NOT_OURS)
}

/// The name of each table, index and trigger, with each column of a table.
fn outline(database: &Connection) -> rusqlite::Result<Vec<(String, Option<String>)>> {
    let sql = "SELECT object.name, field.name FROM sqlite_schema AS object LEFT JOIN pragma_table_info(object.name) AS field
               WHERE object.name NOT GLOB 'sqlite_*' ORDER BY 1, 2";
    database.prepare(sql)?.query_map([], |row| row.try_into())?.collect()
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
