//! Names that fit in a chart.

use crate::bench::report::table::terminal_text;

const LONGEST: usize = 16;

/// Where a name loses its middle, so many of its first characters stay.
const HEAD: usize = 4;

/// So many characters are shown before the one that tells a name from the others.
const CONTEXT: usize = 3;

/// Each name in at most 16 characters. Names that differ stay different.
pub(super) fn shortened<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<Vec<char>> = names.map(|name| terminal_text(name).chars().collect()).collect();
    let shorten = |name: &Vec<char>| {
        let shared = |other: &Vec<char>| name.iter().zip(other).take_while(|(a, b)| a == b).count();
        let shared = names.iter().filter(|&other| other != name).map(shared).max().unwrap_or(0);
        if name.len() <= LONGEST || shared < LONGEST - 1 {
            return cut(name, LONGEST);
        }
        let room = LONGEST - HEAD - 1;
        cut(name, HEAD + 1) + &cut(&name[(shared - CONTEXT).min(name.len() - room)..], room)
    };
    let short: Vec<String> = names.iter().map(shorten).collect();
    let numbered =
        |(index, own): (usize, &String)| match short.iter().filter(|&it| it == own).count() {
            1 => own.clone(),
            _ => cut(&own.chars().collect::<Vec<_>>(), LONGEST - 4) + &format!(" #{}", index + 1),
        };
    short.iter().enumerate().map(numbered).collect()
}

fn cut(name: &[char], longest: usize) -> String {
    if name.len() > longest {
        name[..longest - 1].iter().chain(&['…']).collect()
    } else {
        name.iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let names = [
            "easy",
            "a_name_that_is_like_no_other",
            "puzzles_forum_hardest_1106",
            "puzzles_forum_hardest_1905_11_and_more",
        ];
        assert_eq!(
            shortened(names.into_iter()),
            ["easy", "a_name_that_is_…", "puzz…ardest_1106", "puzz…t_1905_11_…"]
        );

        let names = ["aa", "ab", "ba", "bb"]
            .map(|it| it.chars().map(|c| format!("{}{c}", "x".repeat(20))).collect::<String>());
        let short =
            std::collections::HashSet::<_>::from_iter(shortened(names.iter().map(String::as_str)));
        assert!(short.len() == 4 && short.iter().all(|it| it.chars().count() <= LONGEST));
    }
}
