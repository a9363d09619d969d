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
    let server =
        Server::with(&[], |path| _ = std::fs::copy("tests/cases/game-v1.db", path).unwrap());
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
