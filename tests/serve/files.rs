//! The database file, and starting and stopping.

use std::path::Path;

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

/// Starts a server on a file that `prepare` makes, and checks that every value in that is still there.
fn migrated(prepare: impl FnOnce(&Path)) -> Server {
    let rows = |database: Connection| {
        ["users", "sessions", "plays", "sudoku_boards", "sudoku_solutions"].map(|table| {
            let columns =
                if table == "plays" { "player, board_id, opened_at, is_scored" } else { "*" };
            let mut query = database.prepare(&format!("SELECT {columns} FROM {table}")).unwrap();
            let columns = query.column_count();
            let rows =
                query.query_map([], |row| (0..columns).map(|it| row.get(it)).collect()).unwrap();
            rows.collect::<Result<Vec<Vec<rusqlite::types::Value>>, _>>().unwrap()
        })
    };
    let mut before = None;
    let server = Server::with(&[], |path| {
        prepare(path);
        before = Some(rows(Connection::open(path).unwrap()));
    });
    assert_eq!((server.number("PRAGMA user_version"), Some(rows(server.database()))), (3, before));
    server
}

/// The file was written in that format, and must never be made again. `game-v2.sql` is what SQLite's `.dump` makes of it.
#[test]
fn a_database_of_format_version_2_opens_whole_also_from_its_dump() {
    const COOKIES: [&str; 2] = [
        "031a56aa46502861be4adc916e33170906efbbdfcf33bfa4cc247bac17126758",
        "9a11523241b1ae2038c6098015de37c29e4588397ef0100b2c71ef53569a3989",
    ];

    let copy = |path: &Path| _ = std::fs::copy("tests/cases/game-v2.db", path).unwrap();
    let restore = |path: &Path| {
        Connection::open(path).unwrap().execute_batch(include_str!("../cases/game-v2.sql")).unwrap()
    };
    for server in [migrated(copy), migrated(restore)] {
        server
            .database()
            .execute_batch("UPDATE sessions SET last_seen = unixepoch() * 1000")
            .unwrap();
        let [mut ada, mut guest] =
            COOKIES.map(|it| Client { cookie: format!("ninefold_session={it}"), ..server.guest() });
        let state = ada.get("play/overview").1;
        assert!(
            state["game"]["is_practice"] == true
                && state["unfinished"].as_array().unwrap().len() == 2,
            "{state}"
        );
        assert_eq!(server.guest().auth("login", "ada", PASSWORD).1["points_total"], 3225);

        assert_eq!(guest.auth("new", "bo", PASSWORD).1["points_total"], 1612);
        let open = guest.get("play/state").1["game"].take();
        assert!(open["board_id"] == 4 && guest.solve(&open).1["score"] != 0);
    }
}

#[test]
fn a_database_of_this_version_opens_without_its_marks_unless_it_has_other_tables() {
    let old = Server::start();
    old.user("ada");
    let restore = |path: &Path, change: &str| {
        old.database().execute("VACUUM INTO ?", [path.to_str()]).unwrap();
        let unmark = "PRAGMA user_version = 0; PRAGMA application_id = 0";
        Connection::open(path).unwrap().execute_batch(&format!("{unmark}; {change}")).unwrap();
    };
    assert_eq!(migrated(|path| restore(path, "")).guest().auth("login", "ada", PASSWORD).0, 202);

    let newer = old.file.with_file_name("newer.db");
    restore(&newer, "ALTER TABLE users ADD motto TEXT");
    let before = std::fs::read(&newer).unwrap();
    assert_eq!(command(&newer).output().unwrap().status.code(), Some(2));
    assert!(std::fs::read(&newer).unwrap() == before);
}

/// The file was written by the first release, and must never be made again.
#[test]
fn a_database_of_format_version_1_opens_whole() {
    let server = migrated(|path| _ = std::fs::copy("tests/cases/game-v1.db", path).unwrap());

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
    // The tests themselves may run under `nohup`, and only Linux's `env` can undo that.
    let signals =
        if cfg!(target_os = "linux") { &["INT", "TERM", "HUP"][..] } else { &["INT", "TERM"] };
    let through =
        if cfg!(target_os = "linux") { r#"exec env --default-signal "$0" "$@";"# } else { "" };
    for signal in signals {
        let board = ada.open("new?difficulty=1");
        send(signal, &server.child);
        assert!(server.child.wait().unwrap().success());
        assert_eq!(
            server.file.parent().unwrap().read_dir().unwrap().count(),
            1,
            "the log is folded into the file"
        );
        server.restart_with(command_through(through, &server.file));
        ada.url.clone_from(&server.url);
        assert_eq!(ada.solve(&board).1["display_name"], "ada");
    }
}

#[cfg(unix)]
fn send(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn the_file_alone_is_whole_after_a_stop_even_with_another_connection_open() {
    let mut server = Server::start();
    let other = server.database();
    server.guest().open("new?difficulty=1");
    other.execute_batch("SELECT 1 FROM users WHERE 0").unwrap();
    send("TERM", &server.child);
    assert!(server.child.wait().unwrap().success());
    let copy = server.file.with_file_name("copy.db");
    std::fs::copy(&server.file, &copy).unwrap();
    let boards = Connection::open(copy).unwrap().query_row(
        "SELECT count(*) FROM sudoku_boards",
        [],
        |row| row.get(0),
    );
    assert_eq!(boards, Ok(1));
}

#[cfg(unix)]
#[test]
fn under_nohup_it_outlives_its_terminal() {
    let mut server = Server::start();
    server.child.kill().unwrap();
    server.restart_with(command_through("trap '' HUP;", &server.file));
    send("HUP", &server.child);
    for _ in 0..20 {
        server.guest().open("new?difficulty=1");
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
