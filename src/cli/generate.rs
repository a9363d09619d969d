//! `ninefold generate`.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::{io, thread};

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::HumanCount;
use ninefold::{
    Apart, Audit, Conversion, GenerateError, Generator, Grid, Job, Options, OutputFormat, Pattern,
    Reader, Refusal, Sink, Solver, StreamSummary, Sudoku, Symmetry,
};

use super::against::AgainstFlags;
use super::convert::FormFlags;
use super::exit::{self, Finished};
use super::flags::{RunFlags, ShapeFlags, Shard, SimdFlag};
use super::output::{Outputs, Wanted, named_form};
use super::progress::{Progress, counted};

/// Make puzzles with exactly one solution, one on each line
///
/// They are minimal, unless --clues or --pattern says otherwise: no clue can be taken away. If a large one
/// is out of reach within --timeout, or by default within some tens of seconds, it says how close it came.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ninefold generate -n 100000 --seed 1 -o minimal.txt
  ninefold generate -n 10 --difficulty 2 --symmetry half-turn --clues 28-32
  ninefold generate -n 10 --se 7.0-7.3 --add se,se_technique
  ninefold generate -n 2000 --box 2x3 --against old.txt --add solution,level -o new.parquet")]
pub(super) struct Args {
    /// How many puzzles
    #[arg(short = 'n', long, value_name = "N", default_value_t = 1)]
    count: u64,

    /// The same seed and request give the same puzzles [default: a random one, which the summary names]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The number of clues, or its range, such as 30 or 25-35
    #[arg(long, value_name = "N|MIN-MAX", value_parser = clue_range)]
    clues: Option<RangeInclusive<usize>>,

    /// The symmetry of the clues' places
    #[arg(long, value_enum, default_value_t)]
    symmetry: Symmetry,

    /// Put clues in exactly these cells: 81 characters, of which any but . and 0 marks a clue
    #[arg(long, value_name = "MASK", allow_hyphen_values = true, conflicts_with_all = ["clues", "symmetry"])]
    pattern: Option<Pattern>,

    /// The level that `rate` gives: 1 singles, 2 locked candidates up to wings, 3 chains and search
    #[arg(long, value_name = "LEVEL|MIN-MAX", value_parser = level_range)]
    difficulty: Option<RangeInclusive<u8>>,

    /// Sudoku Explainer's rating, or its range, such as 7.0-7.3
    #[arg(long, value_name = "RATING|MIN-MAX", value_parser = score_range)]
    se: Option<RangeInclusive<f64>>,

    /// The hardest step on Sudoku Explainer's scale, such as x-wing
    #[arg(long, value_name = "NAME")]
    technique: Option<String>,

    /// Go on until there are N puzzles of which no two are isomorphs. --against and --apart do so too
    #[arg(long)]
    distinct: bool,

    #[command(flatten)]
    against: AgainstFlags,

    #[command(flatten)]
    form: FormFlags,

    #[command(flatten)]
    run: RunFlags,

    /// Make only the Kth of N parts, from 1. The N outputs, joined, are the whole output
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    simd: SimdFlag,

    #[command(flatten, next_help_heading = "Shape")]
    shape: ShapeFlags,

    /// The number of rows, for square boxes or for --rules latin [default: 9]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=64), help_heading = "Shape")]
    size: Option<u8>,
}

fn range<T: FromStr>(text: &str) -> Option<RangeInclusive<T>> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    Some(least.parse().ok()?..=most.parse().ok()?)
}

fn clue_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    range(text).ok_or("expected a number or a range, such as 30 or 25-35")
}

fn score_range(text: &str) -> Result<RangeInclusive<f64>, &'static str> {
    range(text)
        .filter(|it| !it.is_empty())
        .ok_or("expected a rating or a range, such as 8.3 or 7.0-7.3")
}

fn level_range(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let is_sound = |levels: &RangeInclusive<u8>| {
        !levels.is_empty() && *levels.start() >= 1 && *levels.end() <= 3
    };
    range(text).filter(is_sound).ok_or("expected 1, 2 or 3, or a range such as 2-3")
}

pub(super) fn run(args: Args) -> Result<Finished> {
    let is_distinct =
        args.distinct || !args.against.files.is_empty() || args.against.apart.is_some();
    ensure!(args.seed.is_some() || args.shard.is_none(), "shards must share a seed; give --seed");
    ensure!(
        !is_distinct || args.shard.is_none(),
        "--distinct, --against and --apart compare all puzzles, so they cannot be split; run `check --clean` on the shards' outputs"
    );
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let mut generator = Generator::new(seed).symmetry(args.symmetry);
    generator = args.clues.into_iter().fold(generator, Generator::clues);
    generator = args.pattern.into_iter().fold(generator, Generator::pattern);
    generator = args.difficulty.into_iter().fold(generator, Generator::difficulties);
    generator = args.se.into_iter().fold(generator, Generator::se);
    generator = args.technique.into_iter().fold(generator, Generator::technique);
    generator = args.form.budget.timeout.into_iter().fold(generator, Generator::timeout);

    let hints = args.shape.hints()?;
    let size = args.size.map(usize::from).or(hints.size()).unwrap_or(9);
    if let Some(other) = hints.size().filter(|&other| other != size) {
        bail!("--size is {size}, but the other flags describe a {other}x{other} grid");
    }
    let shape = hints.shape_of(size).map_err(|why| match why {
        Refusal::Boxes { .. } => {
            anyhow!("{size} symbols make no square boxes; give --box, --regions or --rules latin")
        }
        why => anyhow!("{why}"),
    })?;
    let like =
        hints.symbols.iter().cloned().try_fold(Grid::new(shape.clone()), Grid::with_symbols)?;
    let solver = Solver::new(&Options::new().simd(args.simd.level()))?;
    let numbers = args.shard.map_or(0..args.count, |shard| shard.of(args.count));

    let (output, others) = (args.run.output_path(), args.against.sources()?);
    let by_name =
        if args.form.adds_columns() { OutputFormat::of_name(output) } else { named_form(output) };
    let mut conversion = args.form.conversion(by_name);
    conversion.check()?;
    let form = conversion.to;
    let is_plain = form.is_none() && conversion.add.is_empty() && conversion.blank.is_none();
    conversion.to.get_or_insert(if conversion.add.is_empty() {
        OutputFormat::Line
    } else {
        OutputFormat::Csv
    });
    let mut outputs = Outputs::open(&[Wanted::new("the puzzles", Some(output), form)], &[&others])?;
    let mut audit = args.against.apart.into_iter().fold(Audit::new(), Audit::apart);
    let unread = args.against.learn(&mut audit, &others, &hints, &args.run)?;
    unread.iter().for_each(|finding| exit::tell(&format!("{finding}\n")));

    let wanted = numbers.end - numbers.start;
    let (progress, threads) = (Progress::up_to(Some(wanted), args.run.quiet), args.run.threads());
    let mut write = |bytes: &[u8]| {
        outputs.write(&progress, &[bytes], "");
        if outputs.are_all_closed() {
            outputs.end_early(&progress, Finished::Clean);
        }
    };
    let (mut made, cells) = (0, size * size);
    let mut make = |write: Write<'_>| {
        let take = &mut |values: &[u8]| {
            made += (values.len() / cells) as u64;
            progress.set_made(made);
            write(values);
        };
        match is_distinct {
            true => generator.stream_new(&shape, (wanted, &mut audit), &solver, threads, take),
            false => generator.stream(&shape, numbers.clone(), &solver, threads, take),
        }
    };
    let result = if is_plain {
        let line = |values: &[u8]| match (values.try_into(), &hints.symbols) {
            (Ok(digits), None) => Sudoku::from_digits(digits).map(|puzzle| format!("{puzzle}\n")),
            _ => like.refilled(values).map(|puzzle| format!("{puzzle}\n")),
        };
        let mut write_lines = |values: &[u8]| {
            write(values.chunks(cells).flat_map(line).collect::<String>().as_bytes())
        };
        make(&mut write_lines).map(|()| StreamSummary::default()).map_err(Into::into)
    } else {
        converted(make, &conversion, (&like, threads), &mut write, &progress)
    };
    progress.clear();
    let converted = result?;
    outputs.commit()?;
    if made < wanted {
        let [made, wanted] = [made, wanted].map(HumanCount);
        let advice = match args.against.apart {
            Some(Apart::Copies) => "",
            Some(Apart::Solutions) => "; --apart isomorphs or copies would allow more",
            _ => "; --apart copies would allow more",
        };
        exit::tell(&format!(
            "ninefold: only {made} of the {wanted} puzzles are new; a long search found no more{advice}\n"
        ));
    }
    if !args.run.quiet {
        exit::tell(&format!(
            "{} (seed {seed}, {})\n",
            progress.summary(made),
            counted(threads as u64, "thread")
        ));
    }
    Ok(Finished::clean_if(made == wanted && unread.is_empty() && converted.all_answered()))
}

type Write<'a> = &'a mut (dyn FnMut(&[u8]) + Send);

/// Passes the values that `make` writes through `conversion`, as `generate | convert` would.
fn converted(
    make: impl FnOnce(Write<'_>) -> Result<(), GenerateError>,
    conversion: &Conversion,
    (like, threads): (&Grid, usize),
    write: Write<'_>,
    progress: &Progress,
) -> Result<StreamSummary> {
    let (values, mut writer) = io::pipe()?;
    let convert = || {
        let reader =
            Reader::of_values("the puzzles", values, like, like.size().pow(2)).threads(threads);
        let sink = Sink::new(|output| {
            write(output.answers);
            Ok(())
        });
        conversion.run(reader, sink).unwrap_or_else(|error| {
            progress.clear();
            exit::fail(&error.into())
        })
    };
    thread::scope(|scope| {
        let converter = thread::Builder::new().spawn_scoped(scope, convert)?;
        // The reader only goes when the process is about to end.
        make(&mut move |values| drop(io::Write::write_all(&mut writer, values)))?;
        Ok(converter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
