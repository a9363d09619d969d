//! The game server on loopback: a crowd, the same crowd with a kill midway, and a large leaderboard.

#[path = "../tests/serve/crowd.rs"]
mod crowd;
#[path = "../tests/serve/support.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod support;

use std::time::Instant;

use support::Server;

const CLIENTS: usize = 50;
const GAMES: usize = 10_000;

fn main() {
    let mut server = Server::start();
    let crowd::Played { latencies, time, .. } =
        crowd::play(&mut server, CLIENTS, GAMES, usize::MAX);
    let (rate, quantile) = (latencies.len() as f64 / time.as_secs_f64(), |percent| {
        latencies[latencies.len() * percent / 100]
    });
    println!(
        "{CLIENTS} clients, {GAMES} games: {rate:.0} requests/s, median {:.1?}, p99 {:.1?}",
        quantile(50),
        quantile(99)
    );

    let killed = crowd::play(&mut Server::start(), CLIENTS, GAMES, GAMES / 2);
    println!("killed midway: all {} acknowledged scores are there", killed.scores.len());

    let fill = "WITH RECURSIVE copies(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM copies WHERE n < 99)
                INSERT INTO sudoku_solutions (display_name, board_id, skeleton, difficulty, solution_duration_secs, score)
                SELECT display_name, board_id, skeleton, difficulty, 60, 1 + abs(random() % 4838) FROM sudoku_solutions, copies";
    server.database().execute(fill, []).unwrap();
    let (mut client, rows) =
        (server.guest(), server.number("SELECT count(*) FROM sudoku_solutions"));
    for ordering in ["best_to_worst", "worst_to_best"] {
        let fetch = |_| {
            let started = Instant::now();
            assert_eq!(
                client
                    .get(&format!("check/leaderboard?count=42&ordering={ordering}"))
                    .1
                    .as_array()
                    .unwrap()
                    .len(),
                42
            );
            started.elapsed()
        };
        let mut times: Vec<_> = (0..1000).map(fetch).collect();
        times.sort();
        println!(
            "leaderboard of {rows} rows, {ordering}: median {:.2?}, p99 {:.2?}",
            times[500], times[990]
        );
    }
}
