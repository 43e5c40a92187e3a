//! One buffer that holds every value.
//!
//! The world and each space that holds values have a *row*: one resolved eight-byte cell for each
//! rule, and a bitmap of the cells that are explicit. A read is therefore one load, and a write to
//! the world visits every row that inherits it.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::decls::Run;
use crate::table::{Plain, Planner, Table, U32, U64, U128};
use crate::{Limits, RuleScope};

/// The index of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row(pub(super) usize);

impl Row {
    pub(crate) const WORLD: Self = Self(0);
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct RowHeader {
    pub(super) space: U128,
    /// The next row in this space's hash chain; the world's row ends a chain.
    pub(super) next: U32,
    pub(super) explicit: U32,
    /// The row's dormant entries, sorted by key.
    pub(super) dormant: Run,
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    cells: Table<U64>,
    bitmaps: Table<U64>,
    pub(super) stamps: Table<U64>,
    pub(super) headers: Table<RowHeader>,
    pub(super) chains: Table<U32>,
    /// The rows in use, sorted by space, and then the free rows.
    pub(super) order: Table<U32>,
    /// Two halves. Texts are appended to one until it is full, then packed into the other. Each
    /// is half again the limit, so that even at the limit most writes need no packing.
    pub(super) texts: Table<u8>,
    pub(super) dormant: Table<u8>,
    pub(super) size: usize,
}

impl Layout {
    pub(super) const fn new(limits: &Limits) -> Self {
        let rows = limits.spaces.saturating_add(1);
        let mut plan = Planner { size: 0 };
        Self {
            cells: plan.table(rows.saturating_mul(limits.rules)),
            bitmaps: plan.table(rows.saturating_mul(limits.rules.div_ceil(64))),
            stamps: plan.table(limits.rules),
            headers: plan.table(rows),
            chains: plan.table(rows.saturating_mul(16)),
            order: plan.table(limits.spaces),
            texts: plan.table(limits.text_bytes.saturating_mul(3)),
            dormant: plan.table(limits.dormant_bytes),
            size: plan.size,
        }
    }
}

pub(crate) enum Buffer<'a> {
    Borrowed(&'a mut [u8]),
    #[cfg(feature = "alloc")]
    Owned(alloc::boxed::Box<[u8]>),
}

pub(crate) struct Storage<'a> {
    buffer: Buffer<'a>,
    pub(super) layout: Layout,
    /// What is in use. `rules` is the length of a row.
    pub(crate) usage: Limits,
    /// The free part of the text half that is being filled.
    pub(super) free_text: core::ops::Range<usize>,
    pub(super) dormant_end: usize,
}

impl<'a> Storage<'a> {
    /// The length of the buffer for limits whose `rules` is exact.
    #[cfg(feature = "alloc")]
    pub(crate) fn size(limits: &Limits) -> usize {
        Layout::new(limits).size
    }

    /// Holds only defaults, whatever was in the buffer. Space rows are left untouched until used.
    pub(crate) fn new(
        buffer: Buffer<'a>,
        limits: &Limits,
        defaults: impl Iterator<Item = u64>,
    ) -> Self {
        let layout = Layout::new(limits);
        let usage = Limits { rules: limits.rules, spaces: 0, text_bytes: 0, dormant_bytes: 0 };
        let mut storage =
            Self { buffer, layout, usage, free_text: 0..layout.texts.len() / 2, dormant_end: 0 };
        storage.table_mut(layout.stamps).fill(U64::ZERO);
        storage.init_spaces();
        storage.clear_row(Row::WORLD);
        let cells = storage.table_mut(layout.cells);
        cells.iter_mut().zip(defaults).for_each(|(cell, default)| cell.set(default));
        storage
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        match &self.buffer {
            Buffer::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Buffer::Owned(bytes) => bytes,
        }
    }

    #[inline]
    pub(super) fn table_mut<T: Plain>(&mut self, table: Table<T>) -> &mut [T] {
        table.of_mut(match &mut self.buffer {
            Buffer::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Buffer::Owned(bytes) => bytes,
        })
    }

    #[inline]
    pub(super) fn header(&self, row: Row) -> &RowHeader {
        self.layout.headers.at(self.bytes(), row.0)
    }

    #[inline]
    pub(super) fn header_mut(&mut self, row: Row) -> &mut RowHeader {
        &mut self.table_mut(self.layout.headers)[row.0]
    }

    /// The row whose cells a scope reads: its own, or else the world's.
    #[inline]
    pub(crate) fn resolved_row(&self, scope: RuleScope) -> Row {
        self.row(scope).unwrap_or(Row::WORLD)
    }

    #[inline]
    pub(crate) fn cells(&self, row: Row) -> &[U64] {
        self.layout.cells.part(self.bytes(), row.0 * self.usage.rules, self.usage.rules)
    }

    #[inline]
    pub(crate) fn cell(&self, row: Row, rule: usize) -> u64 {
        self.layout.cells.at(self.bytes(), row.0 * self.usage.rules + rule).get()
    }

    #[inline]
    fn bitmap(&self, row: Row) -> &[U64] {
        let words = self.usage.rules.div_ceil(64);
        self.layout.bitmaps.part(self.bytes(), row.0 * words, words)
    }

    fn bitmap_mut(&mut self, row: Row) -> &mut [U64] {
        let words = self.usage.rules.div_ceil(64);
        &mut self.table_mut(self.layout.bitmaps)[row.0 * words..][..words]
    }

    #[inline]
    pub(crate) fn is_explicit(&self, row: Row, rule: usize) -> bool {
        self.bitmap(row)[rule / 64].get() >> (rule % 64) & 1 == 1
    }

    pub(crate) fn explicit_count(&self, row: Row) -> usize {
        crate::table::index(self.header(row).explicit)
    }

    /// The rules that are explicit in a row, from `first` on.
    #[inline]
    pub(crate) fn explicit_rules(&self, row: Row, first: usize) -> SetBits<'_> {
        let (words, at) = (self.bitmap(row), first / 64);
        let word = words.get(at).map_or(0, |word| word.get() & (u64::MAX << (first % 64)));
        SetBits { words, at, word }
    }

    /// Writes a cell, and passes a world's cell on to the spaces that do not override it.
    pub(super) fn write(&mut self, row: Row, rule: usize, cell: u64) {
        let (cells, rules) = (self.layout.cells, self.usage.rules);
        self.table_mut(cells)[row.0 * rules + rule].set(cell);
        for nth in 0..if row == Row::WORLD { self.usage.spaces } else { 0 } {
            let heir = self.nth_row(nth);
            if !self.is_explicit(heir, rule) {
                self.table_mut(cells)[heir.0 * rules + rule].set(cell);
            }
        }
    }

    /// Turns an inherited cell into an explicit one, or back.
    pub(super) fn toggle_explicit(&mut self, row: Row, rule: usize) {
        self.bitmap_mut(row)[rule / 64] ^= 1 << (rule % 64);
        if self.is_explicit(row, rule) {
            self.header_mut(row).explicit += 1;
        } else {
            self.header_mut(row).explicit -= 1;
        }
    }

    /// Makes a row inherit everything from the world.
    pub(super) fn clear_row(&mut self, row: Row) {
        let rules = self.usage.rules;
        self.table_mut(self.layout.cells).copy_within(..rules, row.0 * rules);
        self.bitmap_mut(row).fill(U64::ZERO);
        self.header_mut(row).as_mut_bytes().fill(0);
    }
}

/// The indices of a bitmap's set bits.
#[derive(Clone, Default)]
pub(crate) struct SetBits<'a> {
    words: &'a [U64],
    at: usize,
    word: u64,
}

impl Iterator for SetBits<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            self.word = self.words.get(self.at + 1)?.get();
            self.at += 1;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(self.at * 64 + bit)
    }
}
