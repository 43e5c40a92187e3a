use core::fmt;

use arrayvec::ArrayString;

use super::layout::Member;
use crate::key;
use crate::table::index;
use crate::wire::verified_str;

/// A sorted set of keys: an Enum's options, or a registry's members.
///
/// It displays as a list of its first few keys.
#[derive(Clone, Copy)]
pub struct KeySet<'a> {
    pub(super) members: &'a [Member],
    pub(super) bytes: &'a [u8],
    pub(super) digest: &'a [u8; 32],
}

impl<'a> KeySet<'a> {
    /// The number of keys.
    pub fn len(self) -> usize {
        self.members.len()
    }

    /// Whether there are no keys.
    pub fn is_empty(self) -> bool {
        self.members.is_empty()
    }

    /// The keys, in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |rank| self.get(rank))
    }

    /// Whether the set holds this full key.
    pub fn contains(self, key: &str) -> bool {
        self.rank(key).is_some()
    }

    /// The keys that `written` can stand for: itself if it is a full key, else all with that name.
    pub fn matching(self, written: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.matching_ranks(written).map(move |rank| self.get(rank))
    }

    /// As [`matching`](Self::matching), in any letter case.
    pub(crate) fn matching_any_case(
        self,
        typed: &str,
    ) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.matching(&lower_case(typed))
    }

    /// The BLAKE3 digest that stands for the set in the data hash. Equal sets have equal digests.
    pub fn digest(self) -> &'a [u8; 32] {
        self.digest
    }

    pub(crate) fn rank(self, key: &str) -> Option<usize> {
        self.members
            .binary_search_by(|member| self.bytes[member.key.range()].cmp(key.as_bytes()))
            .ok()
    }

    pub(crate) fn get(self, rank: usize) -> &'a str {
        verified_str(self.get_bytes(rank))
    }

    #[inline]
    pub(crate) fn get_bytes(self, rank: usize) -> &'a [u8] {
        &self.bytes[self.members[rank].key.range()]
    }

    pub(super) fn matching_ranks(
        self,
        written: &str,
    ) -> impl Iterator<Item = usize> + Clone + use<'a> {
        let name = |member: &Member| key::name_bytes(self.get_bytes(index(member.by_name)));
        let (exact, named) = if written.contains(':') {
            (self.rank(written), &[][..])
        } else {
            let from =
                &self.members[self.members.partition_point(|m| name(m) < written.as_bytes())..];
            (None, &from[..from.partition_point(|m| name(m) == written.as_bytes())])
        };
        exact.into_iter().chain(named.iter().map(|member| index(member.by_name)))
    }
}

/// Keys are lower case. Text too long to be one becomes empty, which matches nothing.
pub(super) fn lower_case(typed: &str) -> ArrayString<{ key::MAX_LEN }> {
    let mut lower = ArrayString::from(typed).unwrap_or_default();
    lower.make_ascii_lowercase();
    lower
}

impl PartialEq for KeySet<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl fmt::Display for KeySet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::text::Listed(self.iter()).fmt(f)
    }
}

impl fmt::Debug for KeySet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
