//! Many clients at once, and the proof that no score is lost or doubled.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use crate::support::{Client, Server, solution};

pub struct Played {
    /// The id and the score of each acknowledged game.
    pub scores: Vec<(i64, i64)>,
    pub latencies: Vec<Duration>,
    pub time: Duration,
}

/// Half of the clients have accounts. After `kill_after` games, if ever, the server gets SIGKILL.
pub fn play(server: &mut Server, clients: usize, games: usize, kill_after: usize) -> Played {
    let client = |n: usize| {
        if n.is_multiple_of(2) { server.user(&format!("player {n}")) } else { server.guest() }
    };
    let (clients, begun): (Vec<Client>, _) =
        ((0..clients).map(client).collect(), &AtomicUsize::new(0));
    let started = Instant::now();
    let mut played = std::thread::scope(|scope| {
        let threads: Vec<_> = clients
            .into_iter()
            .map(|client| scope.spawn(move || play_as(client, begun, games)))
            .collect();
        while begun.load(SeqCst) < kill_after && !threads.iter().all(|thread| thread.is_finished())
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        if kill_after < games {
            server.child.kill().unwrap();
        }
        let (scores, latencies): (Vec<_>, Vec<_>) =
            threads.into_iter().map(|thread| thread.join().unwrap()).unzip();
        Played { scores: scores.concat(), latencies: latencies.concat(), time: started.elapsed() }
    });
    played.latencies.sort();

    if kill_after < games {
        server.restart();
        assert!((1..games).contains(&played.scores.len()));
    } else {
        assert_eq!(
            [played.scores.len() as i64, server.number("SELECT count(*) FROM sudoku_solutions")],
            [games as i64; 2]
        );
    }
    let database = server.database();
    for &(id, score) in &played.scores {
        assert_eq!(
            database.query_row("SELECT score FROM sudoku_solutions WHERE id = ?", [id], |row| row
                .get(0)),
            Ok(score)
        );
    }
    assert_eq!(
        server.number("SELECT count(*) - count(DISTINCT board_id) FROM sudoku_solutions"),
        0
    );
    let unbalanced = "SELECT count(*) FROM users WHERE (points_total, games_total) !=
                      (SELECT total(score), count(*) FROM sudoku_solutions WHERE display_name = username)";
    assert_eq!(server.number(unbalanced), 0);
    played
}

/// A game is a new board, its solution and the leaderboard.
fn play_as(
    mut client: Client,
    begun: &AtomicUsize,
    games: usize,
) -> (Vec<(i64, i64)>, Vec<Duration>) {
    let (mut scores, mut latencies) = (Vec::new(), Vec::new());
    let mut timed =
        |status, request: &mut dyn FnMut() -> Result<crate::support::Reply, ureq::Error>| {
            let (started, reply) = (Instant::now(), request().ok()?);
            latencies.push(started.elapsed());
            assert_eq!(reply.0, status, "{}", reply.1);
            Some(reply.1)
        };
    let mut one_game = |number: usize| {
        let board = timed(201, &mut || {
            client.call(&format!("play/new?difficulty={}", number % 3 + 1), None)
        })?;
        let solved = solution(&board);
        let row = timed(200, &mut || client.submit(&board, &solved))?;
        scores.push((row["id"].as_i64().unwrap(), row["score"].as_i64().unwrap()));
        timed(200, &mut || client.call("check/leaderboard", None))
    };
    while Some(begun.fetch_add(1, SeqCst))
        .filter(|&number| number < games)
        .and_then(&mut one_game)
        .is_some()
    {}
    (scores, latencies)
}
