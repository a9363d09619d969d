//! What differs between two runs, apart from their results.

use super::matching_corpus;
use crate::bench::run::Meta;

/// A sentence for each difference.
pub(super) fn differences(old: &Meta, new: &Meta) -> Vec<String> {
    type Fact = (&'static str, fn(&Meta) -> String);
    let facts: [Fact; 14] = [
        ("counter of instructions", |meta| {
            meta.settings.instruction_counter.map_or("none".into(), |it| it.to_string())
        }),
        ("CPU", |meta| meta.machine.cpu.clone()),
        ("number of cores", |meta| meta.machine.cores.to_string()),
        ("SIMD level", |meta| meta.machine.simd.clone()),
        ("compiler", |meta| meta.machine.compiler.clone()),
        ("build", |meta| if meta.machine.debug_build { "debug" } else { "release" }.into()),
        ("seed", |meta| meta.settings.seed.to_string()),
        ("form of the puzzles", |meta| {
            if meta.settings.isomorphs { "isomorphs" } else { "as stored" }.into()
        }),
        ("number of rounds", |meta| meta.settings.rounds.to_string()),
        ("limit of a count", |meta| {
            meta.settings.count_limit.map_or("none".into(), |it| it.to_string())
        }),
        ("list of modes", |meta| listed(&meta.settings.modes)),
        ("list of thread counts", |meta| listed(&meta.settings.threads)),
        ("list of corpora", |meta| listed(meta.corpora.iter().map(|corpus| &corpus.name))),
        ("list of contestants", |meta| {
            listed(meta.contestants.iter().map(|contestant| &contestant.name))
        }),
    ];
    let changed = facts.iter().filter(|(_, fact)| fact(old) != fact(new));
    let mut warnings: Vec<String> = changed
        .map(|(name, fact)| format!("the {name} differs: {} then, {} now", fact(old), fact(new)))
        .collect();
    for corpus in &new.corpora {
        match matching_corpus(old, corpus).map(|index| &old.corpora[index]) {
            Some(before) if !before.has_rules_of(corpus) => warnings.push(format!(
                "the corpus {} has other rules: {} then, {} now",
                corpus.name, before.kind, corpus.kind
            )),
            Some(before) if before.sha256 != corpus.sha256 => {
                warnings.push(format!("the corpus {} holds other puzzles than before", corpus.name))
            }
            Some(before) if before.measured != corpus.measured => {
                warnings.push(format!(
                    "of the corpus {}, {} puzzles were measured then and {} now",
                    corpus.name, before.measured, corpus.measured
                ));
            }
            _ => {}
        }
    }
    warnings
}

fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.sort();
    items.join(",")
}
