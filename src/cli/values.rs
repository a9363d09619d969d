//! The values of a `--by` column, as the rows of a summary.

/// The `items` by their values: numbers first, then texts, and last the missing value, which gets a name.
pub(super) fn in_order_of_values<'v, T>(
    items: impl Iterator<Item = (&'v str, T)>,
) -> Vec<(&'v str, T)> {
    let mut items: Vec<_> = items.collect();
    let number = |value: &str| value.parse().unwrap_or(f64::INFINITY);
    items.sort_by(|&(first, _), &(second, _)| {
        let by_text = (first.is_empty(), first).cmp(&(second.is_empty(), second));
        number(first).total_cmp(&number(second)).then(by_text)
    });
    items.iter_mut().filter(|(value, _)| value.is_empty()).for_each(|(value, _)| *value = "(none)");
    items
}
