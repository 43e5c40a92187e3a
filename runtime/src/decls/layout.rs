//! The bundle's bytes: a header, the tables of [`Layout`] in order, then a checksum of all that.

use core::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::table::{Planner, Table, U16, U32, U64, index};

pub(super) const MAGIC: [u8; 8] = *b"GAMERULE";
pub(super) const VERSION: u32 = 1;
pub(super) const CHECKSUM_LEN: usize = blake3::OUT_LEN;

/// The set that holds the rules' ids. A rule's rank in it is its index in `records` and `abouts`.
pub(super) const IDS: usize = 0;
/// The set that holds replaced ids. An id's rank in it is its index in `successors`.
pub(super) const OLD_IDS: usize = 1;

macro_rules! stored {
    ($($(#[$doc:meta])* struct $name:ident { $($(#[$about:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
        #[repr(C)]
        pub(crate) struct $name { $($(#[$about])* pub(crate) $field: $type),* }
    )*};
}

stored! {
    struct Header {
        magic: [u8; 8],
        version: U32,
        data_hash: [u8; 32],
        seed: U64,
        rules: U32,
        contexts: U32,
        sets: U32,
        members: U32,
        successors: U32,
        items: U32,
        mappings: U32,
        mods: U32,
        keys: U32,
        texts: U32,
    }

    /// A stretch of another table.
    struct Run { start: U32, len: U32 }

    /// A place in the perfect hash. One that no id leads to repeats the first rule.
    struct Slot { id: Run, rule: U32 }

    /// What reads and writes need of a rule.
    struct Record {
        kind: u8,
        flags: u8,
        /// The lower bound, or for Enum and Key the index of the set.
        low: U64,
        /// The upper bound, or for Text the greatest length.
        high: U64,
        /// The default, as a cell.
        default: U64,
    }

    /// The rest of a rule.
    struct About { title: Run, description: Run, context: U32 }

    /// What neighbouring rules mostly share. `registry` is in `keys`, and other strings in `texts`.
    struct Context { category: Run, registry: Run, declared_by: Run, patched_by: Run, items: Run }

    struct Set { members: Run, digest: [u8; 32] }

    /// The `n`th member of a set holds the `n`th key, and the rank of the `n`th key by name.
    struct Member { key: Run, by_name: U32 }

    /// Who takes over an old id: a rule, and one of that rule's items.
    struct Successor { rule: U32, item: U32 }

    /// One item of `replaces`.
    struct Item { id: Run, mappings: Run }

    /// One entry of a `map`. An item's entries are sorted by `from`.
    struct Mapping { from: Literal, to: Literal }

    /// A value that carries its type: the number of a kind and a cell, with any string in `texts`.
    struct Literal { kind: u8, cell: U64 }
}

impl Record {
    pub(super) const PER_SPACE: u8 = 1;
    pub(super) const LOCKED: u8 = 2;
    pub(super) const HIDDEN: u8 = 4;
    pub(super) const OWNER_ONLY: u8 = 8;
    pub(super) const CLAMP: u8 = 16;
    pub(super) const ALL_FLAGS: u8 = 31;
}

impl Literal {
    /// The `kind` of a map's `None`.
    pub(super) const NOTHING: u8 = 255;
}

impl Run {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        index(self.start)..index(self.start).saturating_add(index(self.len))
    }

    #[inline]
    pub(crate) fn from_cell(cell: u64) -> Self {
        zerocopy::transmute!(U64::new(cell))
    }

    #[inline]
    pub(crate) fn to_cell(self) -> u64 {
        u64::from_le_bytes(zerocopy::transmute!(self))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) pilots: Table<U16>,
    pub(super) slots: Table<Slot>,
    pub(super) records: Table<Record>,
    pub(super) abouts: Table<About>,
    pub(super) contexts: Table<Context>,
    pub(super) sets: Table<Set>,
    pub(super) members: Table<Member>,
    pub(super) successors: Table<Successor>,
    pub(super) items: Table<Item>,
    pub(super) mappings: Table<Mapping>,
    pub(super) mods: Table<Run>,
    pub(super) keys: Table<u8>,
    pub(super) texts: Table<u8>,
    /// The length of the whole bundle.
    pub(super) size: usize,
}

impl Layout {
    pub(super) fn new(header: &Header) -> Self {
        let rules = index(header.rules);
        let (pilots, slots) = super::lookup::table_sizes(rules);
        let mut plan = Planner { size: size_of::<Header>() };
        Self {
            pilots: plan.table(pilots),
            slots: plan.table(slots),
            records: plan.table(rules),
            abouts: plan.table(rules),
            contexts: plan.table(index(header.contexts)),
            sets: plan.table(index(header.sets)),
            members: plan.table(index(header.members)),
            successors: plan.table(index(header.successors)),
            items: plan.table(index(header.items)),
            mappings: plan.table(index(header.mappings)),
            mods: plan.table(index(header.mods)),
            keys: plan.table(index(header.keys)),
            texts: plan.table(index(header.texts)),
            size: plan.size.saturating_add(CHECKSUM_LEN),
        }
    }
}
