//! The database file, and starting and stopping.

use rusqlite::Connection;

use crate::support::*;

#[test]
fn a_file_that_is_not_ours_or_is_newer_is_refused_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("notes"), "some notes").unwrap();
    Connection::open(path("foreign"))
        .unwrap()
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE users (name)")
        .unwrap();
    std::fs::copy("tests/cases/game-v1.db", path("newer")).unwrap();
    Connection::open(path("newer")).unwrap().execute_batch("PRAGMA user_version = 999").unwrap();

    for (name, why) in [
        ("notes", "not a ninefold game"),
        ("foreign", "not a ninefold game"),
        ("newer", "version 999, from a newer"),
    ] {
        let before = std::fs::read(path(name)).unwrap();
        let output = command(&path(name)).output().unwrap();
        assert!(
            output.status.code() == Some(2)
                && String::from_utf8_lossy(&output.stderr).contains(why),
            "{output:?}"
        );
        assert!(
            std::fs::read(path(name)).unwrap() == before
                && folder.path().read_dir().unwrap().count() == 3,
            "{name}"
        );
    }
}

/// The file was written by the first release, and must never be made again.
#[test]
fn a_database_of_format_version_1_opens_whole() {
    let rows = |database: Connection| {
        ["users", "sessions", "plays", "sudoku_boards", "sudoku_solutions"].map(|table| {
            let mut query = database.prepare(&format!("SELECT * FROM {table}")).unwrap();
            let columns = query.column_count();
            let rows =
                query.query_map([], |row| (0..columns).map(|it| row.get(it)).collect()).unwrap();
            rows.collect::<Result<Vec<Vec<rusqlite::types::Value>>, _>>().unwrap()
        })
    };
    let mut before = None;
    let server = Server::with(&[], |path| {
        std::fs::copy("tests/cases/game-v1.db", path).unwrap();
        before = Some(rows(Connection::open(path).unwrap()));
    });
    assert_eq!((server.number("PRAGMA user_version"), Some(rows(server.database()))), (2, before));

    // The guest of the second session has a game open. Its cookie is not known, so it gets another.
    server.database().execute_batch("UPDATE sessions SET last_seen = unixepoch() * 1000").unwrap();
    let mut guest = server.guest();
    guest.open("new?difficulty=1");
    let take_over = "CREATE TEMP TABLE new AS SELECT * FROM sessions WHERE id = 3; DELETE FROM sessions WHERE id = 3;
                     UPDATE sessions SET (token_hash, last_seen) = (SELECT token_hash, last_seen FROM new) WHERE id = 2";
    server.database().execute_batch(take_over).unwrap();
    let open = guest.get("play/state").1["game"].take();
    assert!(open["board_id"] == 3 && guest.solve(&open).1["score"] != 0);
    assert_eq!(guest.get("check/standing").1["solutions"][0]["score"], 1612);

    let mut ada = server.guest();
    assert_eq!(ada.auth("login", "ada", PASSWORD).1["points_total"], 3225);
    assert_eq!(ada.get("check/leaderboard").1[0]["display_name"], "ada");
    let board = ada.open("replay?board_id=1");
    assert_eq!(ada.solve(&board).1["score"], 0);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_it_cleanly_and_the_game_goes_on_after_a_restart() {
    let mut server = Server::start();
    let mut ada = server.user("ada");
    for signal in ["INT", "TERM"] {
        let board = ada.open("new?difficulty=1");
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert!(server.child.wait().unwrap().success());
        assert_eq!(
            server.file.parent().unwrap().read_dir().unwrap().count(),
            1,
            "the log is folded into the file"
        );
        server.restart();
        ada.url.clone_from(&server.url);
        assert_eq!(ada.solve(&board).1["display_name"], "ada");
    }
}

#[test]
fn the_page_may_load_nothing_from_elsewhere() {
    let server = Server::start();
    let mut page = server.guest().agent.get(&server.url).call().unwrap();
    assert!(
        page.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'self'")
    );
    assert!(page.body_mut().read_to_string().unwrap().contains("game.js"));
}

#[test]
fn a_connection_that_falls_silent_is_closed() {
    use std::io::{Read, Write};

    let server = Server::start();
    let address = server.url.trim_start_matches("http://").trim_end_matches('/');
    let openings = ["", "GET / HTTP/1.1\r\nHost: a", "GET /game.css HTTP/1.1\r\nHost: a\r\n\r\n"];
    let streams = openings.map(|opening| {
        let mut stream = std::net::TcpStream::connect(address).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream.set_read_timeout(Some(std::time::Duration::from_secs(60))).unwrap();
        stream
    });
    for (mut stream, opening) in streams.into_iter().zip(openings) {
        assert!(stream.read_to_end(&mut Vec::new()).is_ok(), "{opening:?}");
    }
}
