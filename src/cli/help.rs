//! The list of the subcommands in `ninefold --help`, by their jobs.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Solve and benchmark", &["solve", "bench", "report", "diff"]),
    ("Make and clean data sets", &["generate", "check", "convert", "split", "shuffle", "canon"]),
    ("Train and test models", &["trace", "grade"]),
    ("Study puzzles", &["rate", "hunt", "watch", "dimacs"]),
    ("Other puzzles and play", &["hooks", "serve"]),
    ("Set up", &["completions", "man"]),
];

/// `command` with that list in its help. clap itself has only one heading for all subcommands.
pub(super) fn with_groups(command: Command) -> Command {
    let (heading, name_style) =
        (command.get_styles().get_header(), command.get_styles().get_literal());
    let width =
        GROUPS.iter().flat_map(|(_, names)| *names).map(|name| name.len()).max().unwrap_or(0);
    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");
        for subcommand in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) =
                (subcommand.get_name(), subcommand.get_about().cloned().unwrap_or_default());
            list += &format!("  {name_style}{name:width$}{name_style:#}  {about}\n");
        }
        list += "\n";
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_subcommand_is_listed_once_and_fits_a_narrow_terminal() {
        let command = crate::cli::command();
        let help = command.clone().term_width(80).render_help().to_string();
        for name in command.get_subcommands().filter(|it| !it.is_hide_set()).map(|it| it.get_name())
        {
            assert_eq!(help.matches(&format!("\n  {name} ")).count(), 1, "{name}");
        }
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }
}
