//! Many short runs of bytes in one buffer.

/// The texts or the grids of a column, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slices {
    /// The slice that is being written follows the finished ones.
    pub bytes: Vec<u8>,
    pub ends: Vec<usize>,
}

impl Slices {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[u8] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, slice: &[u8]) {
        self.push_with(|bytes| bytes.extend_from_slice(slice));
    }

    /// Adds the slice that `write` appends.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.ends.push(self.bytes.len());
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}
