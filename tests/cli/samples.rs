//! `grade` with several samples for a puzzle, and with a required tag.

use serde_json::{Value, json};

use crate::support::*;

const SMALL: &str = "..4..32.3..41...";
const RIGHT: &str = "2143432132141432";
const WRONG: &str = "2143432132141423";

fn records(replies: &[Value]) -> String {
    replies.iter().map(|reply| format!("{}\n", json!({"puzzle": SMALL, "reply": reply}))).collect()
}

/// The first letter of the result of each row.
#[track_caller]
fn results(reply: &Value, flags: &str) -> String {
    let csv = answers(
        &format!("grade --column puzzle --prediction reply --csv - {flags}"),
        records(std::slice::from_ref(reply)),
    );
    table(&csv).iter().map(|row| &row["result"][..1]).collect()
}

#[test]
fn a_list_of_replies_is_samples_and_any_other_list_is_one_reply() {
    let said = |role: &str, content: &str| json!({"role": role, "content": content});
    let nested = json!([[2, 1, 4, 3], [4, 3, 2, 1], [3, 2, 1, 4], [1, 4, 3, 2]]);
    for (reply, expected) in [
        (json!([RIGHT, WRONG, "I give up", null]), "cwuu"),
        (json!(["No", "No", "No", "No"]), "uuuu"),
        (json!(["", ""]), "uu"),
        (
            json!([[said("assistant", RIGHT)], [said("user", RIGHT), said("assistant", WRONG)]]),
            "cw",
        ),
        (json!([{"text": RIGHT}, {"text": WRONG}]), "cw"),
        (
            json!({"choices": [{"message": said("assistant", RIGHT)}, {"message": said("assistant", WRONG)}]}),
            "cw",
        ),
        (json!([nested, nested]), "cc"),
        (json!(format!("['It is:\\n2143\\n4321\\n3214\\n1432', \"It's {WRONG}\", None]")), "cwu"),
        (json!(format!("['{RIGHT}'\n '{WRONG}']")), "cw"),
        (nested, "c"),
        (json!(["2143", "4321", "3214", "1432"]), "c"),
        (json!(["2143", "4321", "3214"]), "u"),
        (json!(RIGHT.chars().map(String::from).collect::<Vec<_>>()), "c"),
        (json!([said("assistant", WRONG), said("user", "Again"), said("assistant", RIGHT)]), "c"),
        (json!([{"type": "text", "text": "Well."}, {"type": "text", "text": RIGHT}]), "c"),
        (json!(format!("[Step 1] {WRONG} [Step 2] {RIGHT} [done]")), "c"),
        (json!([]), "u"),
    ] {
        assert_eq!(results(&reply, ""), expected, "{reply}");
    }
}

#[test]
fn the_summary_gives_pass_at_k_with_each_puzzle_counting_alike() {
    let input =
        records(&[json!([RIGHT, WRONG, WRONG, WRONG]), json!([WRONG, WRONG, WRONG, RIGHT, RIGHT])]);
    let words = |flags: &str| {
        let summary =
            answers(&format!("grade --column puzzle --prediction reply {flags}"), input.clone());
        summary.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    // pass@1 is the mean of 1/4 and 2/5, and pass@2 that of 1 - 3/6 and 1 - 3/10.
    let summary = words("");
    assert!(summary.contains("with 9 samples (3 correct, 6 wrong, 0 unreadable)"), "{summary}");
    assert!(summary.contains("pass@2 pass@4 blank cells all 2 9 32.50% "), "{summary}");
    assert!(summary.contains("% 60.00% 100.00% 86.67% A puzzle has only 4 samples"), "{summary}");
    assert!(words("--pass-at 3").ends_with("% 82.50% 86.67%"));
    assert!(words("--pass-at 5").contains("A puzzle has only 4 samples"));

    let rows =
        objects(&answers("grade --column puzzle --prediction reply --append", input.clone()));
    assert_eq!((rows.len(), &rows[8]["ninefold_result"]), (9, &json!("correct")));
}

#[test]
fn with_a_tag_nothing_outside_of_it_counts() {
    for (reply, expected) in [
        (format!("<grid>{RIGHT}</grid> or {WRONG}"), "c"),
        (format!("<GRID>{WRONG}</GRID> <answer>{RIGHT}</answer>"), "w"),
        (format!("I will use <grid> tags. <grid>\n{RIGHT}\n</grid>"), "c"),
        (format!("<grid>{RIGHT}</grid> No: <grid>{WRONG}</grid>"), "w"),
        (format!("<grid>{WRONG} {RIGHT}</grid>"), "u"),
        (format!("<think><grid>{RIGHT}</grid></think>"), "u"),
        (format!("<grid>{RIGHT}"), "u"),
        (format!("<grid></grid>{RIGHT}"), "u"),
        (RIGHT.into(), "u"),
    ] {
        assert_eq!(results(&json!(reply), "--answer-tag <grid>"), expected, "{reply}");
    }
    let bare = answers(
        "grade --prediction reply --answer-tag answer --csv -",
        format!("puzzle,reply\n{PUZZLE},{SOLUTION}\n"),
    );
    assert_eq!(table(&bare)[0]["result"], "unreadable");
    let folder = Folder::with(&[]);
    folder.assert_refused("grade --prediction reply --answer-tag think", "holds reasoning");
    folder.assert_refused("grade --prediction reply --answer-tag a/b", "not the name of a tag");
}
