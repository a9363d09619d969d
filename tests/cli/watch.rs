//! `watch`, as far as it can be tested without a browser.

use crate::support::*;

#[test]
fn a_bad_puzzle_gets_the_message_of_solve_and_no_page() {
    let folder = Folder::with(&[("in", &PUZZLE[1..])]);
    let (watched, solved) = (folder.run("watch in -o page.html"), folder.run("solve in -q"));
    assert_eq!((watched.status, watched.err, folder.names()), (1, solved.err, vec!["in".into()]));
    assert!(run("watch tests/cases/forms/4x4.txt", "").err.contains("found a 4x4 puzzle"));
}

#[test]
fn the_page_needs_nothing_from_outside_and_takes_the_record_asked_for() {
    let run = run("watch --record 2", lines(&[PUZZLE, TWO_WAYS]));
    assert!(run.status == 0 && run.err.contains("multiple solutions"), "{}", run.err);
    assert!(
        run.out.contains("&lt;stdin&gt;:2")
            && !run.out.contains("http")
            && !run.out.contains("src=")
    );
}
