//! Colours for the rows, the columns and the digits of a grid, which no isomorphism changes.
//!
//! These are the grid's *items*, and each clue joins three of them. An item's colour is a hash. A round of
//! refinement mixes into it the colours of all that the item is joined to. Sums combine those, so that
//! their order does not matter.

use xxhash_rust::xxh3::xxh3_128;

const ROWS: usize = 0;
const COLUMNS: usize = 1;
const DIGITS: usize = 2;

/// The finaliser of SplitMix64. Without it, different sums of colours would often be equal.
fn mix(mut word: u64) -> u64 {
    word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

fn add(sum: &mut u64, word: u64) {
    *sum = sum.wrapping_add(mix(word));
}

/// The colours of the rows, then of the columns, then of the digits.
#[derive(Clone)]
pub(super) struct Colours(Vec<u64>);

impl Colours {
    pub fn hash(&self) -> u64 {
        self.0.iter().fold(0, |sum, &colour| sum.wrapping_add(mix(colour)))
    }

    /// The items in the order of their colours.
    fn order(&self) -> Vec<usize> {
        let mut items: Vec<usize> = (0..self.0.len()).collect();
        items.sort_by_key(|&item| self.0[item]);
        items
    }

    fn count_different(&self) -> usize {
        let mut colours = self.0.clone();
        colours.sort_unstable();
        colours.dedup();
        colours.len()
    }
}

/// A grid in plain boxes. A Latin square is all one box.
pub(super) struct Structure {
    size: usize,
    /// The rows of a band, and the columns of a stack.
    chute_sizes: [usize; 2],
    has_marks: bool,
    /// The row, the column and the digit of each clue or candidate, all from 0.
    clues: Vec<[u8; 3]>,
    /// For a solved grid, the [`cycle_types`] of the rows, the columns and the digits. Otherwise empty.
    cycles: Vec<Vec<u64>>,
}

impl Structure {
    pub fn new(size: usize, (height, width): (usize, usize), values: &[u8]) -> Self {
        let places = values.len() / (size * size);
        let clue = |(place, &value): (usize, &u8)| {
            let cell = place / places;
            Some([(cell / size) as u8, (cell % size) as u8, value.checked_sub(1)?])
        };
        let clues: Vec<[u8; 3]> = values.iter().enumerate().filter_map(clue).collect();
        let cycles =
            [ROWS, COLUMNS, DIGITS].into_iter().map(|axis| cycle_types(size, &clues, axis));
        let cycles = cycles.collect::<Option<_>>().unwrap_or_default();
        Self { size, chute_sizes: [height, width], has_marks: places > 1, clues, cycles }
    }

    /// For square boxes only.
    pub fn transposed(&self) -> Self {
        let mut cycles = self.cycles.clone();
        if !cycles.is_empty() {
            cycles.swap(ROWS, COLUMNS);
        }
        let clues = self.clues.iter().map(|&[row, column, digit]| [column, row, digit]).collect();
        Self { clues, cycles, ..*self }
    }

    pub fn first_colours(&self) -> Colours {
        let of_item =
            |item: usize| mix((item / self.size * 2 + usize::from(self.has_marks)) as u64);
        self.refined(Colours((0..3 * self.size).map(of_item).collect()))
    }

    /// The colours after `item` has been given one of its own.
    pub fn singling_out(&self, colours: &Colours, item: usize) -> Colours {
        let mut colours = colours.clone();
        colours.0[item] = mix(!colours.0[item]);
        self.refined(colours)
    }

    /// The items of one colour that several share, or nothing if all colours differ. Items without a clue
    /// come last: any order of them will do, so a choice among them tells nothing.
    pub fn tied(&self, colours: &Colours) -> Vec<usize> {
        let mut has_clue = vec![false; colours.0.len()];
        self.clues
            .iter()
            .flat_map(|clue| self.items_of(clue))
            .for_each(|item| has_clue[item] = true);
        let order = colours.order();
        let ties =
            order.chunk_by(|&a, &b| colours.0[a] == colours.0[b]).filter(|tie| tie.len() > 1);
        ties.min_by_key(|tie| !has_clue[tie[0]]).unwrap_or_default().to_vec()
    }

    /// The hash of the whole grid, with each item named by its place among the colours, which all differ.
    pub fn hash_in_order(&self, colours: &Colours) -> u128 {
        let mut ranks = vec![0; colours.0.len()];
        colours.order().into_iter().enumerate().for_each(|(rank, item)| ranks[item] = rank as u8);
        let mut facts: Vec<[u8; 3]> =
            self.clues.iter().map(|clue| self.items_of(clue).map(|item| ranks[item])).collect();
        for axis in [ROWS, COLUMNS] {
            for chute in ranks[axis * self.size..][..self.size].chunks(self.chute_sizes[axis]) {
                let first = chute.iter().copied().min().unwrap_or_default();
                // No rank is as high as these marks.
                let mark = u8::MAX - axis as u8 - 2 * u8::from(self.has_marks);
                facts.extend(chute.iter().map(|&line| [mark, first, line]));
            }
        }
        facts.sort_unstable();
        xxh3_128(facts.as_flattened())
    }

    fn items_of(&self, clue: &[u8; 3]) -> [usize; 3] {
        [ROWS, COLUMNS, DIGITS].map(|axis| axis * self.size + usize::from(clue[axis]))
    }

    /// Goes on until a round tells no more items apart.
    fn refined(&self, mut colours: Colours) -> Colours {
        let mut different = colours.count_different();
        loop {
            colours = self.round(&colours);
            let before = std::mem::replace(&mut different, colours.count_different());
            if different == before || different == colours.0.len() {
                return colours;
            }
        }
    }

    fn round(&self, Colours(old): &Colours) -> Colours {
        let (size, [height, width]) = (self.size, self.chute_sizes);
        let mut new: Vec<u64> = old.iter().map(|&colour| mix(colour)).collect();

        // A clue is known by its three items, and by the digits of its cell and of its box.
        let places_of = |clue: &[u8; 3]| {
            let [row, column, _] = clue.map(usize::from);
            [row * size + column, size * size + row / height * height + column / width]
        };
        let mut contents = vec![0; size * size + size];
        for clue in &self.clues {
            let digit = old[self.items_of(clue)[DIGITS]];
            places_of(clue).into_iter().for_each(|place| add(&mut contents[place], digit));
        }
        for clue in &self.clues {
            let items = self.items_of(clue);
            let parts = items
                .map(|item| old[item])
                .into_iter()
                .chain(places_of(clue).map(|it| contents[it]));
            let colour =
                parts.fold(0, |all: u64, part| all.rotate_left(11).wrapping_mul(31) ^ part);
            items.into_iter().for_each(|item| add(&mut new[item], colour));
        }

        for (axis, cycles) in self.cycles.iter().enumerate() {
            let chute_size = self.chute_sizes.get(axis).copied().unwrap_or(size);
            for (pair, &cycle_type) in cycles.iter().enumerate() {
                let (own, other) = (pair / size, pair % size);
                let share_chute = u64::from(own / chute_size == other / chute_size);
                add(
                    &mut new[axis * size + own],
                    old[axis * size + other] ^ cycle_type ^ share_chute,
                );
            }
        }

        for axis in [ROWS, COLUMNS] {
            for chute in new[axis * size..][..size].chunks_mut(self.chute_sizes[axis]) {
                let sum = chute.iter().fold(0, |sum: u64, &line| sum.wrapping_add(mix(line)));
                chute.iter_mut().for_each(|line| add(line, sum));
            }
        }
        Colours(new)
    }
}

/// For each two items of `axis`, a hash of the cycle lengths of the permutation that turns one into the
/// other. In a solved grid all items are joined alike, and only this tells them apart. `None` unless each
/// item is a permutation.
fn cycle_types(size: usize, clues: &[[u8; 3]], axis: usize) -> Option<Vec<u64>> {
    const NONE: u8 = u8::MAX;

    if clues.len() != size * size {
        return None;
    }
    let (mut forward, mut backward) = (vec![NONE; size * size], vec![NONE; size * size]);
    for clue in clues {
        let (item, from, to) =
            (usize::from(clue[axis]), clue[(axis + 1) % 3], clue[(axis + 2) % 3]);
        forward[item * size + usize::from(from)] = to;
        backward[item * size + usize::from(to)] = from;
    }
    if forward.contains(&NONE) || backward.contains(&NONE) {
        return None;
    }
    let cycle_type = |pair: usize| {
        let (there, back) = (&forward[pair / size * size..], &backward[pair % size * size..]);
        let (mut hash, mut seen) = (0, 0u64);
        for start in 0..size {
            let (mut at, mut length) = (start, 0);
            while seen >> at & 1 == 0 {
                seen |= 1 << at;
                at = back[usize::from(there[at])].into();
                length += 1;
            }
            add(&mut hash, length);
        }
        hash
    };
    Some((0..size * size).map(cycle_type).collect())
}
