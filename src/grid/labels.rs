//! Telling how a label counts its digits.

/// Whether `label` holds each cell's digit less one. That is how a classifier's
/// targets are stored. It shows in the clues, most of which then stand one lower in the label.
///
/// `puzzle` is the values of the cells, or of the pencilmarks' places.
pub fn is_zero_based(label: &[u8], puzzle: &[u8], size: usize) -> bool {
    if label.len() != size * size || !label.contains(&0) || label.contains(&(size as u8)) {
        return false;
    }
    let cells = || puzzle.chunks(puzzle.len() / label.len()).zip(label);
    let fitting = |offset: u8| {
        cells()
            .filter(|&(own, &value)| value + offset > 0 && own.contains(&(value + offset)))
            .count()
    };
    let given = cells().filter(|(own, _)| own.iter().any(|&value| value != 0)).count();
    let is_mask = label.iter().all(|&value| value <= 1);
    !is_mask && fitting(1) * 2 > given && fitting(1) > fitting(0)
}
