//! Playing, scoring and the leaderboards.

use serde_json::{Value, json};

use crate::support::*;

fn age_games(server: &Server, seconds: i64) {
    server
        .database()
        .execute("UPDATE plays SET opened_at = opened_at - ? * 1000", [seconds])
        .unwrap();
}

fn replay(board: &Value) -> String {
    format!("replay?board_id={}", board["board_id"])
}

#[test]
fn a_board_has_its_difficulty_and_scores_by_the_servers_clock() {
    let server = Server::start();
    let (mut ada, mut total) = (server.user("ada"), 0);
    for level in 1..=3 {
        let board = ada.open(&format!("new?difficulty={level}"));
        assert!(board.as_object().unwrap().keys().eq(["board_id", "board_skeleton"]));
        let puzzle = board["board_skeleton"].as_str().unwrap().parse().unwrap();
        assert_eq!(i64::from(ninefold::rate(&puzzle).unwrap().level()), level);
        assert_eq!(ada.get("play/state").1["game"]["board_id"], board["board_id"]);

        age_games(&server, 120);
        let (status, row) = ada.solve(&board);
        let (seconds, time) =
            (row["solution_duration_secs"].as_i64().unwrap(), &row["solution_time"]);
        assert!(
            status == 200
                && seconds >= 120
                && humantime::parse_rfc3339(time.as_str().unwrap()).is_ok()
        );
        let score = level * 50_000 / (seconds + 30);
        let expected = json!({
            "id": level, "display_name": "ada", "board_id": board["board_id"], "skeleton": board["board_skeleton"],
            "difficulty": level, "solution_duration_secs": seconds, "score": score, "solution_time": time,
        });
        assert_eq!(row, expected);
        assert!(ada.get("check/leaderboard").1.as_array().unwrap().contains(&row));
        total += score;
    }
    let user = ada.get("auth/user_data").1;
    let expected = json!({
        "username": "ada", "created_at": user["created_at"], "points_total": total,
        "games_total": 3, "games_total_easy": 1, "games_total_medium": 1, "games_total_hard": 1,
    });
    assert_eq!((&user, ada.get("check/leaderboard?of=users").1), (&expected, json!([expected])));
    assert_eq!(
        ada.get("play/state").1,
        json!({ "display_name": "ada", "user": user, "game": null })
    );
}

#[test]
fn a_refused_submission_leaves_the_game_open() {
    let server = Server::start();
    let mut guest = server.guest();
    let (hard, easy) = (guest.open("new?difficulty=3"), guest.open("new?difficulty=1"));
    let borrowed_id =
        json!({ "board_id": hard["board_id"], "board_skeleton": easy["board_skeleton"] });
    let borrowed_clues =
        json!({ "board_id": easy["board_id"], "board_skeleton": hard["board_skeleton"] });
    for board in [&hard, &borrowed_id, &borrowed_clues] {
        assert_eq!(
            [&hard, &easy].map(|own| guest.submit(board, &solution(own)).unwrap().0),
            [412; 2]
        );
    }
    let unfinished = easy["board_skeleton"].as_str().unwrap();
    for (solved, status) in
        [(&*solution(&hard), 412), (unfinished, 412), ("123", 400), (&"0".repeat(81), 400)]
    {
        assert_eq!(guest.submit(&easy, solved).unwrap().0, status, "{solved}");
    }
    assert_eq!(server.guest().solve(&easy).0, 412);
    assert_eq!(guest.solve(&easy).1["difficulty"], 1);
    assert_eq!(guest.solve(&easy).0, 412);
}

#[test]
fn bad_requests_are_refused_with_a_reason() {
    let server = Server::start();
    let mut guest = server.guest();
    for (route, status) in [
        ("play/new", 400),
        ("play/new?difficulty=4", 400),
        ("play/new?difficulty=1&difficulty=2", 400),
        ("play/replay?board_id=1%20OR%201", 400),
        ("play/replay?board_id=99999999999999999999", 400),
        ("play/replay?board_id=7", 404),
        ("check/leaderboard?of=boards", 400),
        ("check/leaderboard?count=-1", 400),
        ("check/leaderboard?ordering=%ff", 400),
        ("play/submit", 405),
        ("nowhere", 404),
    ] {
        assert_eq!(guest.get(route).0, status, "{route}");
    }
    assert_eq!(guest.call("play/submit", Some(&[("board_id", "1")])).unwrap().0, 400);
    assert_eq!(guest.call("play/submit", Some(&[("board_id", &"1".repeat(5000))])).unwrap().0, 413);
    let url = |route| format!("{}api/v1/{route}", server.url);
    assert_eq!(
        guest
            .agent
            .post(url("play/submit"))
            .content_type("application/json")
            .send("{}")
            .unwrap()
            .status(),
        400
    );
    assert_eq!(
        guest
            .agent
            .get(url("play/new?difficulty=1"))
            .header("sec-fetch-site", "cross-site")
            .call()
            .unwrap()
            .status(),
        403
    );
    assert_eq!(server.number("SELECT count(*) FROM sessions"), 0);
}

#[test]
fn a_player_scores_a_board_once_however_they_come_back_to_it() {
    let server = Server::start();
    let mut guest = server.guest();
    let board = guest.open("new?difficulty=2");
    let score_of = |client: &mut Client| {
        assert_eq!(client.open(&replay(&board)), board);
        let (status, row) = client.solve(&board);
        assert_eq!(status, 200);
        row["score"].as_i64().unwrap()
    };
    age_games(&server, 970);
    let score = score_of(&mut guest);
    assert!((1..=100).contains(&score), "opening it again must not restart the clock");
    assert_eq!(score_of(&mut guest), 0);
    guest.auth("new", "ada", PASSWORD);
    let mut elsewhere = server.guest();
    elsewhere.auth("login", "ada", PASSWORD);
    assert_eq!([score_of(&mut guest), score_of(&mut elsewhere)], [0, 0]);
    assert_eq!(server.number("SELECT count(*) FROM sudoku_solutions"), 1);
    assert_eq!(server.number("SELECT points_total FROM users"), score);
    assert!(score_of(&mut server.guest()) > 100);
}

#[test]
fn submissions_at_once_from_two_sessions_of_one_user_score_once() {
    let server = Server::start();
    let (mut here, mut there) = (server.user("ada"), server.guest());
    there.auth("login", "ada", PASSWORD);
    let board = &here.open("new?difficulty=1");
    there.open(&replay(board));
    let mut replies = std::thread::scope(|scope| {
        let threads = [&here, &there]
            .repeat(4)
            .into_iter()
            .cloned()
            .map(|mut client| scope.spawn(move || client.solve(board)));
        let replies = threads.collect::<Vec<_>>().into_iter().map(|thread| thread.join().unwrap());
        replies.map(|(status, row)| (status, row["score"].as_i64() > Some(0))).collect::<Vec<_>>()
    });
    replies.sort_unstable();
    assert_eq!(replies, [&[(200, false), (200, true)][..], &[(412, false); 6]].concat());
    assert_eq!(
        [
            server.number("SELECT count(*) FROM sudoku_solutions"),
            server.number("SELECT games_total FROM users")
        ],
        [1, 1]
    );
}

#[test]
fn no_time_breaks_a_check() {
    let server = Server::start();
    let mut guest = server.guest();
    // A clock that was set back makes the time 0, as a solve within a second does.
    for (age, score) in [(-3600, 1612), (14 * 3600, 1), (1000 * 86_400, 1)] {
        let board = guest.open("new?difficulty=1");
        age_games(&server, age);
        let (status, row) = guest.solve(&board);
        assert_eq!((status, &row["score"]), (200, &json!(score)));
        assert!(row["solution_duration_secs"].as_i64() >= Some(age.max(1)));
    }
    assert!(server.database().execute("UPDATE sudoku_solutions SET score = 0", []).is_err());
}

#[test]
fn points_and_their_row_stand_or_fall_together() {
    let server = Server::start();
    let mut ada = server.user("ada");
    let board = ada.open("new?difficulty=1");
    for event in ["INSERT ON sudoku_solutions", "UPDATE ON users"] {
        let fault = format!(
            "CREATE TRIGGER fault BEFORE {event} BEGIN SELECT RAISE(ABORT, 'planted by a test'); END"
        );
        server.database().execute_batch(&fault).unwrap();
        assert_eq!(ada.solve(&board).0, 500);
        assert_eq!(
            server.number("SELECT count(*) FROM sudoku_solutions")
                + server.number("SELECT points_total FROM users"),
            0
        );
        server.database().execute_batch("DROP TRIGGER fault").unwrap();
    }
    assert_eq!(ada.solve(&board).1["score"], server.number("SELECT points_total FROM users"));
}

#[test]
fn the_leaderboards_have_their_sizes_and_orders() {
    let server = Server::start();
    let mut guest = server.guest();
    guest.open("new?difficulty=1");
    let numbers = "WITH RECURSIVE numbers(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 50)";
    let fill = format!(
        "{numbers} INSERT INTO sudoku_solutions (display_name, board_id, skeleton, difficulty, solution_duration_secs, score)
         SELECT 'x', id, skeleton, 1, 1, n * 7 % 50 + 1 FROM numbers, sudoku_boards;
         {numbers} INSERT INTO users (username, password_hash, points_total) SELECT n, '', n * 7 % 50 + 1 FROM numbers"
    );
    server.database().execute_batch(&fill).unwrap();
    for (query, first, step, count) in [
        ("", 50, -1, 10),
        ("of=solutions&count=99", 50, -1, 42),
        ("count=2&ordering=worst_to_best", 1, 1, 2),
        ("count=0", 0, 0, 0),
        ("of=users", 50, -1, 3),
        ("of=users&count=99&ordering=worst_to_best", 1, 1, 10),
    ] {
        let rows = guest.get(&format!("check/leaderboard?{query}")).1;
        let points = rows
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["score"].as_i64().or(row["points_total"].as_i64()).unwrap());
        assert!(points.eq((0..count).map(|index| first + step * index)), "{query}: {rows}");
    }
}

#[test]
fn a_crowd_loses_and_doubles_no_score_even_when_the_server_is_killed() {
    let played = crate::crowd::play(&mut Server::start(), 8, 100, usize::MAX);
    assert!(played.latencies.len() == 300 && played.latencies[299] <= played.time);
    crate::crowd::play(&mut Server::start(), 8, 10_000, 60);
}

#[test]
fn a_submit_that_names_its_player_ends_any_game_of_that_player_and_none_of_another() {
    let server = Server::start();
    let (mut ada, mut bo) = (server.user("ada"), server.user("bo"));
    let (first, second) = (ada.open("new?difficulty=1"), ada.open("new?difficulty=1"));
    bo.open(&format!("replay?board_id={}", first["board_id"]));
    let state = ada.get("play/overview").1;
    assert_eq!(state["unfinished"].as_array().unwrap().len(), 2);

    let (player, id, solved) =
        (state["player"].to_string(), first["board_id"].to_string(), solution(&first));
    let skeleton = first["board_skeleton"].as_str().unwrap();
    let form = [
        ("player", &*player),
        ("board_id", &id),
        ("board_skeleton", skeleton),
        ("solved_board", &solved),
    ];
    let submit = |client: &mut Client| client.call("play/submit", Some(&form)).unwrap();
    assert_eq!([submit(&mut bo).0, submit(&mut server.guest()).0], [401; 2]);
    let scored = submit(&mut ada).1;
    age_games(&server, 100);
    assert!(scored["score"] != 0 && submit(&mut ada).1 == scored, "a repeat gets the same reply");
    assert_eq!(server.number("SELECT points_total FROM users WHERE id = 1"), scored["score"]);
    let state = ada.get("play/overview").1;
    assert!(
        state["game"]["board_id"] == second["board_id"]
            && state["unfinished"].as_array().unwrap().len() == 1
    );

    ada.open(&replay(&first));
    let practice = submit(&mut ada).1;
    age_games(&server, 100);
    let repeated = submit(&mut ada).1;
    assert!(
        repeated["score"] == 0
            && repeated["solution_duration_secs"] == practice["solution_duration_secs"]
    );
}

#[test]
fn a_standing_has_the_ranks_of_the_leaderboards() {
    let server = Server::start();
    let mut players = ["ada", "bo", "cy"].map(|name| server.user(name));
    for (player, level) in [(1, 3), (0, 1), (2, 2), (1, 2), (1, 1)] {
        let board = players[player].open(&format!("new?difficulty={level}"));
        players[player].solve(&board);
    }
    let [games, users] = ["solutions", "users"]
        .map(|of| server.guest().get(&format!("check/leaderboard?of={of}")).1);
    for (player, rows) in players.iter_mut().zip([1, 2, 1]) {
        let standing = player.get("check/standing").1;
        let place = |row: &serde_json::Value| row["rank"].as_u64().unwrap() as usize - 1;
        let own = standing["solutions"].as_array().unwrap();
        assert!(
            own.len() == rows && own.iter().all(|row| games[place(row)]["id"] == row["id"]),
            "{standing}"
        );
        assert_eq!(users[place(&standing["user"])]["username"], standing["user"]["username"]);
    }
    assert_eq!(server.guest().get("check/standing").1["solutions"], serde_json::json!([]));
}
