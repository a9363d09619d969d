//! A map for millions of keys that are hashes already.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasherDefault, Hash, Hasher};

const PARTS: usize = 256;

/// It is made of many tables, so that it never holds two copies of itself while it grows. They get unequal shares of
/// the keys, so that they do not all double at once.
pub(crate) struct ByHash<K, V> {
    /// It is empty until the first key comes.
    parts: Vec<HashMap<K, V, BuildHasherDefault<Unchanged>>>,
}

impl<K, V> Default for ByHash<K, V> {
    fn default() -> Self {
        Self { parts: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash + Into<u128>, V> ByHash<K, V> {
    #[inline]
    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        if self.parts.is_empty() {
            self.parts.resize_with(PARTS, HashMap::default);
        }
        self.parts[part_of(key.into())].entry(key)
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.parts.get(part_of(key.into()))?.get(&key)
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(HashMap::len).sum()
    }
}

impl<K: Copy + Eq + Hash + Into<u128>> ByHash<K, ()> {
    /// Tells whether `key` is new.
    #[inline]
    pub fn insert(&mut self, key: K) -> bool {
        let entry = self.entry(key);
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(());
        is_new
    }
}

impl<K, V> std::fmt::Debug for ByHash<K, V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ByHash").finish_non_exhaustive()
    }
}

/// It takes bits that no table looks at. The last part gets twice the share of the first.
#[inline]
fn part_of(key: u128) -> usize {
    const ONE: usize = 1 << 14;

    let place = (key >> 40) as usize % ONE;
    place * (4 * ONE - place) / (3 * ONE * ONE / PARTS)
}

/// The low 64 bits of a key are its hash.
#[derive(Default)]
struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    #[inline]
    fn write_u128(&mut self, key: u128) {
        self.0 = key as u64;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
