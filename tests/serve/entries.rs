//! The entries of unfinished games, on the server.

use serde_json::{Value, json};

use crate::support::*;

/// A 1 in so many blanks of `board`, from the one with the index `first`.
fn ones(board: &Value, first: usize, count: usize) -> Value {
    let cells = board["board_skeleton"].as_str().unwrap().match_indices('.');
    cells.skip(first).take(count).map(|(cell, _)| (cell.to_string(), json!("1"))).collect()
}

fn post(client: &mut Client, route: &str, board: &Value, field: (&str, &Value)) -> Reply {
    let [player, id, value] =
        [&client.get("play/overview").1["player"], &board["board_id"], field.1]
            .map(Value::to_string);
    let form = [("player", &*player), ("board_id", &id), (field.0, &value)];
    client.call(&format!("play/{route}"), Some(&form)).unwrap()
}

fn enter(client: &mut Client, board: &Value, changes: &Value) -> Reply {
    post(client, "entries", board, ("changes", changes))
}

fn unfinished(client: &mut Client) -> Vec<Value> {
    client.get("play/overview").1["unfinished"].as_array().unwrap().clone()
}

fn replay(client: &mut Client, board: &Value) {
    client.open(&format!("replay?board_id={}", board["board_id"]));
}

#[test]
fn two_devices_add_to_one_board() {
    let server = Server::start();
    let (mut here, mut there) = (server.user("ada"), server.guest());
    there.auth("login", "ada", PASSWORD);
    let board = here.open("new?difficulty=1");
    enter(&mut here, &board, &ones(&board, 0, 3));
    let game = enter(&mut there, &board, &ones(&board, 3, 2)).1;
    assert_eq!((&game["entries"], &game["revision"]), (&ones(&board, 0, 5), &json!(2)));

    let erased = ones(&board, 0, 1).to_string().replace(r#":"1""#, r#":"""#).parse().unwrap();
    enter(&mut there, &board, &erased);
    assert_eq!(here.get("play/state").1["game"]["entries"], ones(&board, 1, 4));
    here.solve(&board);
    assert_eq!((enter(&mut there, &board, &erased).0, unfinished(&mut there)), (412, vec![]));
}

#[test]
fn bad_entries_and_those_of_another_player_are_refused() {
    let server = Server::start();
    let (mut ada, mut bo) = (server.user("ada"), server.user("bo"));
    let board = ada.open("new?difficulty=1");
    let skeleton = board["board_skeleton"].as_str().unwrap();
    let [blank, clue] = [true, false]
        .map(|is_blank| skeleton.find(|it| (it == '.') == is_blank).unwrap().to_string());
    let bad_values = [json!("0"), json!("12"), json!("n11"), json!("n21"), json!("<b>"), json!(5)];
    for changes in bad_values.map(|it| json!({&blank: it})).iter().chain(&[
        json!({clue: "1"}),
        json!({"81": "1"}),
        json!([]),
    ]) {
        assert_eq!(enter(&mut ada, &board, changes).0, 400, "{changes}");
    }
    assert_eq!(enter(&mut bo, &board, &ones(&board, 0, 1)).0, 412);
    for route in ["play/entries", "play/discard"] {
        assert_eq!(bo.call(route, Some(&[("player", "1"), ("board_id", "1")])).unwrap().0, 401);
    }
    let all_notes =
        ones(&board, 0, 81).to_string().replace(r#":"1""#, r#":"n123456789""#).parse().unwrap();
    assert_eq!(enter(&mut ada, &board, &all_notes).1["entries"], all_notes);
}

#[test]
fn at_a_login_the_fuller_copy_is_shown_and_the_other_is_kept() {
    let server = Server::start();
    let mut ada = server.user("ada");
    // The guest's first blank and its number of entries, and then the same for the two copies that are left.
    for (of_guest, shown, other) in [
        ((30, 1), (0, 30), Some((30, 1))),
        ((0, 0), (0, 30), None),
        ((0, 29), (0, 30), None),
        ((0, 31), (0, 31), None),
        ((1, 31), (1, 31), Some((0, 30))),
    ] {
        let (board, mut guest) = (ada.open("new?difficulty=1"), server.guest());
        let entries = |(first, count)| ones(&board, first, count);
        enter(&mut ada, &board, &entries((0, 30)));
        replay(&mut guest, &board);
        enter(&mut guest, &board, &entries(of_guest));
        guest.auth("login", "ada", PASSWORD);
        let game = guest.get("play/state").1["game"].take();
        assert_eq!(
            (&game["entries"], &game["other_copies"]),
            (&entries(shown), &other.map(entries).into_iter().collect())
        );

        let game = post(&mut ada, "entries", &board, ("drop_other", &json!(true))).1;
        assert_eq!((&game["entries"], &game["other_copies"]), (&entries(shown), &json!([])));
    }
}

#[test]
fn a_third_copy_waits_behind_the_second() {
    let server = Server::start();
    let mut ada = server.user("ada");
    let board = ada.open("new?difficulty=1");
    let copies = [(0, 8), (10, 7), (20, 6)].map(|(first, count)| ones(&board, first, count));
    for copy in copies.iter().rev() {
        post(&mut ada, "entries", &board, ("copy", copy));
    }
    let game = post(&mut ada, "entries", &board, ("drop_other", &json!(true))).1;
    assert_eq!((&game["entries"], &game["other_copies"]), (&copies[0], &json!([copies[2]])));
}

#[test]
fn every_game_is_listed_until_it_is_discarded_which_restarts_no_clock() {
    let server = Server::start();
    let mut guest = server.guest();
    let boards: Vec<Value> = (0..60).map(|_| guest.open("new?difficulty=1")).collect();
    assert_eq!(unfinished(&mut guest).len(), 60);

    server.database().execute_batch("UPDATE plays SET opened_at = opened_at - 500000").unwrap();
    enter(&mut guest, &boards[59], &ones(&boards[59], 0, 3));
    assert_eq!(post(&mut guest, "discard", &boards[59], ("unused", &Value::Null)).0, 204);
    assert_eq!(
        (unfinished(&mut guest).len(), guest.get("play/state").1["game"].take()),
        (59, Value::Null)
    );
    replay(&mut guest, &boards[59]);
    let game = guest.get("play/state").1["game"].take();
    assert!(game["entries"] == json!({}) && game["seconds"].as_i64() >= Some(500), "{game}");
}
