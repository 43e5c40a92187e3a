//! The perfect hash from a rule's id to its index.
//!
//! An id's hash picks a pilot, and the two together pick a slot that no other id has, so a lookup
//! never probes. Bundles store the tables, which makes these functions part of the format.

use crate::table::{mix, reduce};

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The numbers of pilots and slots.
pub(super) fn table_sizes(rules: usize) -> (usize, usize) {
    (rules / 2 + 1, rules.saturating_add(rules / 4 + 1))
}

/// An id, in the form in which it is hashed and compared.
#[derive(Clone, Copy)]
pub(super) struct Probe<'k> {
    len: usize,
    /// All but the last 32 bytes. Few ids have any.
    head: &'k [u8],
    tail: [u64; 4],
}

impl<'k> Probe<'k> {
    #[inline(always)]
    pub(super) fn new(id: &'k [u8]) -> Self {
        let (head, tail) = id.split_at(id.len().saturating_sub(32));
        Self { len: id.len(), head, tail: words(tail) }
    }

    #[inline(always)]
    pub(super) fn hash(&self, seed: u64) -> u64 {
        let absorb = |state: u64, [a, b, c, d]: [u64; 4]| {
            mix(a ^ state, b ^ seed.rotate_left(16))
                .wrapping_add(mix(c ^ state.rotate_left(32), d ^ !seed))
        };
        let start = seed.wrapping_add(ODD.wrapping_mul(self.len as u64));
        absorb(self.head.chunks(32).map(words).fold(start, absorb), self.tail)
    }

    /// As `==`, but mostly without a call to `memcmp`.
    #[inline(always)]
    pub(super) fn matches(&self, id: &[u8]) -> bool {
        id.len() == self.len && {
            let Probe { head, tail, .. } = Probe::new(id);
            (0..4).fold(0, |bits, nth| bits | (tail[nth] ^ self.tail[nth])) == 0
                && (head.is_empty() || head == self.head)
        }
    }
}

/// Words that cover up to 32 bytes. They overlap, since branching on the length costs more.
#[inline(always)]
fn words(bytes: &[u8]) -> [u64; 4] {
    let Some(last) = bytes.len().checked_sub(8) else { return [short_word(bytes), 0, 0, 0] };
    let word = |at: usize| u64::from_le_bytes(bytes[at..][..8].try_into().expect("eight bytes"));
    [word(0), word(last.min(8)), word(last.min(16)), word(last)]
}

#[cold]
fn short_word(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[inline]
pub(super) fn bucket(hash: u64, pilots: usize) -> usize {
    reduce(hash, pilots)
}

#[inline]
pub(super) fn slot(hash: u64, pilot: u16, slots: usize) -> usize {
    reduce(hash.rotate_left(32).wrapping_mul(u64::from(pilot) + 1), slots)
}

#[cfg(feature = "writer")]
pub(super) use build::Tables;

#[cfg(feature = "writer")]
mod build {
    use alloc::{vec, vec::Vec};
    use core::cmp::Reverse;

    use super::{Probe, bucket, slot, table_sizes};
    use crate::table::{U16, U32, stored};

    pub(in crate::decls) struct Tables {
        pub(in crate::decls) pilots: Vec<U16>,
        /// The index of each slot's rule.
        pub(in crate::decls) slots: Vec<U32>,
    }

    impl Tables {
        /// Places distinct ids. It fails, very rarely, when the seed gives two of them one hash.
        pub(in crate::decls) fn build(seed: u64, ids: &[&str]) -> Option<Self> {
            let (pilots, slots) = table_sizes(ids.len());
            let hashes = ids.iter().map(|id| Probe::new(id.as_bytes()).hash(seed));
            let mut hashes: Vec<(u64, usize)> = hashes.zip(0..).collect();
            hashes.sort_unstable_by_key(|&(hash, _)| hash);
            let mut buckets: Vec<_> =
                hashes.chunk_by(|a, b| bucket(a.0, pilots) == bucket(b.0, pilots)).collect();
            // The fullest buckets go first, while most slots are free.
            buckets.sort_by_key(|bucket| Reverse(bucket.len()));

            let mut tables =
                Self { pilots: vec![U16::ZERO; pilots], slots: vec![U32::ZERO; slots] };
            let mut taken = vec![false; slots];
            for members in buckets {
                let pilot = (0..=u16::MAX).find(|&pilot| {
                    let places = members.iter().map(|&(hash, _)| slot(hash, pilot, slots));
                    places.clone().enumerate().all(|(nth, place)| {
                        !taken[place] && !places.clone().take(nth).any(|other| other == place)
                    })
                })?;
                tables.pilots[bucket(members[0].0, pilots)] = U16::new(pilot);
                for &(hash, rule) in members {
                    taken[slot(hash, pilot, slots)] = true;
                    tables.slots[slot(hash, pilot, slots)] = stored(rule);
                }
            }
            Some(tables)
        }
    }
}
