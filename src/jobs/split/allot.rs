//! Giving whole groups of related records to parts, so that each part gets its size and its mix.
//!
//! Each part has a quota for each value of the column that is mixed. The groups are put in a random order. Each
//! part but the largest goes through them, and takes those that fit its quotas, and then those that bring it closer to
//! its size. The largest part gets what is left. With many small groups, that meets every quota at once. With few
//! large ones it may not, so the best of several orders is kept.

use crate::grid::Random;

/// A part may miss its size, and its quota of any value, by one in so many of its records.
const TOLERANCE: u64 = 10;

/// The groups that all random orders may have together. They take about a tenth of a second.
const MOST_WORK: usize = 2_000_000;
const MOST_ORDERS: usize = 2_000;

/// How many records of each value each group has.
pub(super) struct Groups {
    /// A value and its number of records. Those of one group stand together.
    tallies: Vec<(u16, u32)>,
    /// Where each group starts in `tallies`, and where the last one ends.
    bounds: Vec<u32>,
    /// The records of each value, in all groups.
    totals: Vec<u64>,
}

impl Groups {
    /// Each of `records` is a group and a value. The groups are numbered from 0 without a gap.
    pub fn of(mut records: Vec<(u32, u16)>, values: usize) -> Self {
        records.sort_unstable();
        let mut groups = Self { tallies: Vec::new(), bounds: vec![0], totals: vec![0; values] };
        for group in records.chunk_by(|one, other| one.0 == other.0) {
            for alike in group.chunk_by(PartialEq::eq) {
                let (_, value) = alike[0];
                groups.tallies.push((value, alike.len() as u32));
                groups.totals[usize::from(value)] += alike.len() as u64;
            }
            groups.bounds.push(groups.tallies.len() as u32);
        }
        groups
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn records(&self) -> u64 {
        self.totals.iter().sum()
    }

    /// Each value that `group` has, with the number of its records.
    fn tally(&self, group: usize) -> impl Iterator<Item = (usize, u64)> {
        let own = &self.tallies[self.bounds[group] as usize..self.bounds[group + 1] as usize];
        own.iter().map(|&(value, count)| (value.into(), count.into()))
    }
}

/// What a part should get, and what it has got, of each value.
#[derive(Clone)]
pub(super) struct Portion {
    pub quotas: Vec<u64>,
    pub counts: Vec<u64>,
}

impl Portion {
    pub fn wanted(&self) -> u64 {
        self.quotas.iter().sum()
    }

    pub fn size(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn is_tolerable(&self, miss: u64) -> bool {
        miss * TOLERANCE <= self.wanted()
    }

    pub fn has_its_size(&self) -> bool {
        self.is_tolerable(self.size().abs_diff(self.wanted()))
    }

    fn misses(&self) -> impl Iterator<Item = u64> {
        self.counts.iter().zip(&self.quotas).map(|(count, &quota)| count.abs_diff(quota))
    }

    /// The value whose quota it misses most, if it misses that by too much.
    pub fn value_out_of_mix(&self) -> Option<usize> {
        let worst = self.misses().enumerate().max_by_key(|&(_, miss)| miss);
        worst.filter(|&(_, miss)| !self.is_tolerable(miss)).map(|(value, _)| value)
    }

    pub fn is_acceptable(&self) -> bool {
        self.has_its_size() && self.value_out_of_mix().is_none()
    }
}

pub(super) struct Allotment {
    pub part_of_group: Vec<u8>,
    /// One for each part.
    pub portions: Vec<Portion>,
}

impl Allotment {
    /// The best that is found for parts of these `sizes`, which add up to all records. Only the first `written`
    /// parts matter: a last one may stand for the records that are left out.
    pub fn best(groups: &Groups, sizes: &[u64], written: usize, seed: u64) -> Self {
        let mut by_size: Vec<usize> = (0..sizes.len()).collect();
        by_size.sort_by_key(|&part| sizes[part]);
        let quotas = quotas(&groups.totals, sizes, &by_size);
        let mut order: Vec<u32> = (0..groups.len() as u32).collect();
        let mut attempt = |number: usize| {
            Random::new(seed, number as u64).shuffle(&mut order);
            Self::in_order(groups, &order, &quotas, &by_size)
        };
        let mut best = attempt(0);
        for number in 1..(MOST_WORK / groups.len().max(1)).min(MOST_ORDERS) {
            if best.flaws(written) == [0; 3] {
                break;
            }
            best = std::cmp::min_by_key(best, attempt(number), |it| it.flaws(written));
        }
        best
    }

    /// The gravest first: the parts that are not acceptable, the records by which they miss their sizes, and those by
    /// which they miss their quotas.
    fn flaws(&self, written: usize) -> [u64; 3] {
        let portions = || self.portions[..written].iter();
        [
            portions().filter(|it| !it.is_acceptable()).count() as u64,
            portions().map(|it| it.size().abs_diff(it.wanted())).sum(),
            portions().flat_map(Portion::misses).sum(),
        ]
    }

    fn in_order(groups: &Groups, order: &[u32], quotas: &[Vec<u64>], by_size: &[usize]) -> Self {
        let (smaller, largest) = (&by_size[..by_size.len() - 1], by_size[by_size.len() - 1]);
        let empty =
            |quotas: &Vec<u64>| Portion { quotas: quotas.clone(), counts: vec![0; quotas.len()] };
        let mut allotment = Self {
            part_of_group: vec![largest as u8; groups.len()],
            portions: quotas.iter().map(empty).collect(),
        };
        allotment.portions[largest].counts.clone_from(&groups.totals);
        for &part in smaller {
            let fits = |own: &Portion, group: usize, _| {
                groups
                    .tally(group)
                    .all(|(value, count)| own.counts[value] + count <= own.quotas[value])
            };
            let comes_closer = |own: &Portion, group: usize, missing: u64| {
                groups.tally(group).any(|(value, _)| own.counts[value] < own.quotas[value])
                    && groups.tally(group).map(|(_, count)| count).sum::<u64>() < 2 * missing
            };
            allotment.fill(groups, order, (part, largest), fits);
            allotment.fill(groups, order, (part, largest), comes_closer);
        }
        allotment
    }

    /// Moves groups from the part `source` to `part`, until that has its size. `is_taken` gets the portion of `part`, a
    /// group, and the number of records that are still missing.
    fn fill(
        &mut self,
        groups: &Groups,
        order: &[u32],
        (part, source): (usize, usize),
        is_taken: impl Fn(&Portion, usize, u64) -> bool,
    ) {
        let mut missing = self.portions[part].wanted().saturating_sub(self.portions[part].size());
        for group in order.iter().map(|&group| group as usize) {
            if missing == 0 {
                break;
            }
            if usize::from(self.part_of_group[group]) == source
                && is_taken(&self.portions[part], group, missing)
            {
                self.part_of_group[group] = part as u8;
                for (value, count) in groups.tally(group) {
                    self.portions[part].counts[value] += count;
                    self.portions[source].counts[value] -= count;
                    missing = missing.saturating_sub(count);
                }
            }
        }
    }
}

/// The quota of each part for each value. The parts take theirs in the order `by_size`, from the smallest, and each has
/// the mix of what is left. Fractions go to the values with the largest remainders.
fn quotas(totals: &[u64], sizes: &[u64], by_size: &[usize]) -> Vec<Vec<u64>> {
    let (mut left, mut all) = (totals.to_vec(), vec![Vec::new(); sizes.len()]);
    for &part in by_size {
        let (size, all_left) = (sizes[part], left.iter().sum::<u64>().max(1));
        let mut own: Vec<u64> = left.iter().map(|count| count * size / all_left).collect();
        let mut by_remainder: Vec<usize> = (0..left.len()).collect();
        by_remainder.sort_by_key(|&value| std::cmp::Reverse(left[value] * size % all_left));
        let short = size - own.iter().sum::<u64>();
        by_remainder.into_iter().take(short as usize).for_each(|value| own[value] += 1);
        left.iter_mut().zip(&own).for_each(|(count, taken)| *count -= taken);
        all[part] = own;
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Groups of up to `largest` records, with random values.
    fn random_records(random: &mut Random, groups: u32, largest: usize) -> Vec<(u32, u16)> {
        let mut records = Vec::new();
        for group in 0..groups {
            for _ in 0..=random.below(largest) {
                records.push((group, random.below(4).min(random.below(4)) as u16));
            }
        }
        records
    }

    #[test]
    fn small_groups_give_each_part_its_exact_size_and_mix() {
        for seed in 0..100 {
            let random = &mut Random::new(seed, 1);
            let records = random_records(random, 600, 1 + seed as usize % 3);
            let (total, sizes) =
                (records.len() as u64, [0; 2].map(|_| 1 + random.below(200) as u64));
            let sizes = [sizes[0], total - sizes[0] - sizes[1], sizes[1]];
            let allotment = Allotment::best(&Groups::of(records.clone(), 4), &sizes, 3, seed);
            for (part, size) in sizes.into_iter().enumerate() {
                let is_in_part = |group: u32| allotment.part_of_group[group as usize] == part as u8;
                let own: Vec<_> = records.iter().filter(|it| is_in_part(it.0)).collect();
                assert_eq!(own.len() as u64, size, "{seed}");
                for value in 0..4 {
                    let in_all = records.iter().filter(|it| it.1 == value).count() as f64;
                    let count = own.iter().filter(|it| it.1 == value).count();
                    assert!(
                        (count as f64 - in_all * size as f64 / total as f64).abs() < 2.0,
                        "{seed}"
                    );
                    assert_eq!(allotment.portions[part].counts[usize::from(value)], count as u64);
                }
            }
        }
    }

    #[test]
    fn a_small_part_gets_large_groups_as_often_as_small_ones() {
        let size_of = |group: u32| if group.is_multiple_of(2) { 1 } else { 9 };
        let records = (0..20_000).flat_map(|group| vec![(group, 0); size_of(group)]).collect();
        let allotment = Allotment::best(&Groups::of(records, 1), &[10_000, 90_000], 2, 1);
        let taken = (0..20_000).filter(|&group| allotment.part_of_group[group as usize] == 0);
        let singles = taken.filter(|&group| size_of(group) == 1).count();
        assert!((880..1_120).contains(&singles), "{singles}");
    }

    #[test]
    fn equal_groups_that_fit_no_quota_still_give_the_size() {
        let records = (0..300).flat_map(|group| [(group, (group % 3) as u16); 10]).collect();
        let allotment = Allotment::best(&Groups::of(records, 3), &[100, 2_900], 2, 1);
        let mut counts = allotment.portions[0].counts.clone();
        counts.sort_unstable();
        assert_eq!(counts, [30, 30, 40]);
    }
}
