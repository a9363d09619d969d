//! What the unit tests of several modules share.

use crate::grid::Shape;

/// A number from the environment. `scripts/differential.sh` sets the seed and the cases of property tests so.
pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect("a whole number"))
}

/// Shapes of up to 9x9 with each rule, and with some together. A few cannot be filled.
pub(crate) fn variant_shapes() -> Vec<Shape> {
    let boxes = |rows, columns| Shape::boxes(rows, columns).unwrap();
    let jigsaw = Shape::regions("AAABBB AACCBB ADCCCB DDDECF DEEEFF DEEFFF").unwrap();
    // One group is a unit, and the others are smaller.
    let groups = [
        vec![(0, 0), (1, 3), (2, 1), (3, 4), (4, 2), (5, 5)],
        vec![(0, 5), (2, 3), (5, 0)],
        vec![(1, 1), (4, 4)],
    ];
    let with_rules = [
        (boxes(2, 2), "diagonal"),
        (boxes(2, 2), "anti-king"),
        (boxes(2, 2), "latin,windoku"),
        (Shape::latin(5).unwrap(), "anti-knight,diagonal"),
        (Shape::latin(7).unwrap(), ""),
        (boxes(2, 3), "anti-knight"),
        (boxes(3, 2), "latin,disjoint"),
        (boxes(2, 3).with_groups(groups).unwrap(), ""),
        (jigsaw.clone(), ""),
        (jigsaw, "anti-king"),
        (boxes(3, 3), "diagonal"),
        (boxes(3, 3), "windoku"),
        (boxes(3, 3), "disjoint"),
        (boxes(3, 3), "anti-king"),
        (boxes(3, 3), "anti-knight,anti-king"),
    ];
    with_rules.map(|(shape, rules)| shape.with_rules(rules.parse().unwrap()).unwrap()).into()
}
