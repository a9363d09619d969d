//! Accounts, sessions and their limits.

use std::collections::HashSet;

use crate::support::*;

fn age_sessions(server: &Server, minutes: i64) {
    server
        .database()
        .execute("UPDATE sessions SET last_seen = last_seen - ? * 60000", [minutes])
        .unwrap();
}

#[test]
fn an_account_is_made_entered_and_left() {
    let server = Server::start();
    let name = "<b>é'); DROP TABLE users;--";
    let (_, mut other) = (server.user(name), server.guest());
    assert_eq!(other.auth("new", &name.to_ascii_uppercase(), "another one").0, 409);
    assert_eq!(
        [
            other.auth("login", name, "wrong").0,
            other.auth("login", "nobody", PASSWORD).0,
            other.get("auth/user_data").0
        ],
        [401; 3]
    );
    assert_eq!(other.auth("login", name, PASSWORD).0, 202);
    assert_eq!(other.get("auth/user_data").1["username"], name);

    let mut copy = other.clone();
    assert_eq!(other.call("auth/logout", Some(&[])).unwrap().0, 204);
    assert_eq!([other.get("auth/user_data").0, copy.get("auth/user_data").0], [401; 2]);
    assert_eq!(
        server.number("SELECT count(*) FROM users WHERE password_hash LIKE '$argon2id$%'"),
        1
    );
}

#[test]
fn names_and_passwords_have_their_limits() {
    let server = Server::start();
    let mut guest = server.guest();
    for name in [
        "",
        &"é".repeat(33),
        " ada",
        "a  b",
        "a\nb",
        "a\u{202e}b",
        "guest Wise Owl 12",
        "Guest",
        "\u{3164}",
        "ada\u{fe0f}",
        "a\u{200d}da",
        "Zoe ❤\u{fe0f}\u{fe0f}",
    ] {
        assert_eq!(guest.auth("new", name, PASSWORD).0, 400, "{name:?}");
    }
    assert_eq!([7, 257].map(|length| guest.auth("new", "ada", &"x".repeat(length)).0), [400; 2]);
    let latin_1 = guest
        .agent
        .post(format!("{}api/v1/auth/new", server.url))
        .content_type("application/x-www-form-urlencoded");
    assert_eq!(latin_1.send("username=ada&password=caf%e9+au+lait").unwrap().status(), 400);
    assert_eq!(guest.auth("new", &"é".repeat(32), &"𝄞".repeat(256)).0, 201);
}

#[test]
fn a_check_is_no_activity_and_needs_no_write_lock() {
    let server = Server::start();
    let mut ada = server.user("ada");
    age_sessions(&server, 11);
    let database = server.database();
    database.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(["check/leaderboard", "check/standing"].map(|route| ada.get(route).0), [200; 2]);
    assert_eq!(ada.get("check/active_users").1, 0);
    drop(database);
    ada.get("play/state");
    assert_eq!(ada.get("check/active_users").1, 1);
}

#[test]
fn guessing_a_password_is_stopped() {
    let server = Server::start();
    let (_, _, mut guest) = (server.user("ada"), server.user("bo"), server.guest());
    assert!((0..10).all(|_| guest.auth("login", "ada", "a wrong guess").0 == 401));
    assert_eq!(
        [guest.auth("login", "ADA", PASSWORD).0, guest.auth("login", "bo", PASSWORD).0],
        [429, 202]
    );
}

#[test]
fn each_visitor_gets_a_session_of_the_servers_own_making() {
    let server = Server::start();
    let visit = |mut client: Client| {
        client.cookie = "ninefold_session=chosen-by-the-visitor".into();
        client.open("new?difficulty=1");
        client.cookie
    };
    let threads: Vec<_> = (0..16)
        .map(|_| server.guest())
        .map(|client| std::thread::spawn(move || visit(client)))
        .collect();
    let cookies: HashSet<String> =
        threads.into_iter().map(|thread| thread.join().unwrap()).collect();
    assert_eq!(cookies.len(), 16);
    assert!(
        cookies
            .iter()
            .all(|cookie| !cookie.contains("chosen")
                && cookie.contains("; HttpOnly; SameSite=Strict"))
    );
    assert!(server.number("SELECT count(DISTINCT guest_name) FROM sessions") > 8);
}

#[test]
fn logging_in_changes_the_session_id_and_keeps_the_game() {
    let server = Server::start();
    for route in ["new", "login"] {
        let mut guest = server.guest();
        let (board, mut before) = (guest.open("new?difficulty=1"), guest.clone());
        assert!(guest.auth(route, "ada", PASSWORD).0 < 300);
        assert_eq!([before.get("auth/user_data").0, before.solve(&board).0], [401, 412]);
        assert_eq!(guest.solve(&board).1["display_name"], "ada");
    }
}

#[test]
fn sessions_are_counted_limited_and_expire() {
    let server = Server::with(&["--max-sessions", "2"], |_| {});
    let (mut ada, mut idle, mut third) = (server.user("ada"), server.guest(), server.guest());
    let board = idle.open("new?difficulty=1");
    assert_eq!(
        (third.get("check/active_users").1, third.get("play/new?difficulty=1").0),
        (2.into(), 429)
    );
    age_sessions(&server, 61);
    assert_eq!(third.get("check/active_users").1, 0);
    ada.get("play/state");
    third.open("new?difficulty=1");
    assert_eq!([idle.solve(&board).0, ada.get("auth/user_data").0], [412, 200]);
    age_sessions(&server, 31 * 24 * 60);
    assert_eq!(ada.get("auth/user_data").0, 401);
}

#[test]
fn a_name_may_have_emoji_and_their_style_makes_no_other_name() {
    let server = Server::start();
    for name in ["Zoe ❤\u{fe0f}", "👩\u{200d}🚀 Ann", "Number 1\u{fe0f}\u{20e3}"] {
        assert_eq!(server.user(name).get("auth/user_data").1["username"], name);
    }
    assert_eq!(server.guest().auth("new", "zoe ❤", PASSWORD).0, 409);
    assert_eq!(server.guest().auth("login", "zoe ❤", PASSWORD).1["username"], "Zoe ❤\u{fe0f}");
}

#[test]
fn a_guest_who_signs_up_keeps_its_scores_and_one_who_logs_in_adds_none() {
    let server = Server::start();
    let mut scores = Vec::new();
    for route in ["new", "login"] {
        let mut guest = server.guest();
        let board = guest.open("new?difficulty=2");
        scores.push(guest.solve(&board).1["score"].take());
        let user = guest.auth(route, "ada", PASSWORD).1;
        assert_eq!((&user["points_total"], &user["games_total_medium"]), (&scores[0], &1.into()));
        assert_eq!(guest.get("check/standing").1["solutions"][0]["id"], 1);
    }
    assert_eq!(
        server.number("SELECT count(*) FROM sudoku_solutions WHERE display_name = 'ada'"),
        1
    );
}
