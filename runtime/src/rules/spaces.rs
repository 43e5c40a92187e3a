//! Which row belongs to which space: a hash table to find one, and a sorted list to visit all.

use super::storage::{Row, Storage};
use crate::table::{U32, index, mix, reduce, stored};
use crate::{RuleScope, WorldSpaceId};

impl Storage<'_> {
    pub(super) fn init_spaces(&mut self) {
        self.table_mut(self.layout.chains).fill(U32::ZERO);
        let order = self.table_mut(self.layout.order);
        order.iter_mut().zip(1..).for_each(|(free, row)| *free = stored(row));
    }

    /// The scope's own row. A space has one only while it holds values.
    #[inline]
    pub(crate) fn row(&self, scope: RuleScope) -> Option<Row> {
        let RuleScope::Space(space) = scope else { return Some(Row::WORLD) };
        let mut row = Row(index(*self.layout.chains.at(self.bytes(), self.chain_of(space))));
        while row != Row::WORLD {
            let header = self.header(row);
            if header.space.get() == space.0 {
                return Some(row);
            }
            row = Row(index(header.next));
        }
        None
    }

    /// The spaces that hold values, in order.
    pub(crate) fn spaces(&self) -> impl ExactSizeIterator<Item = (WorldSpaceId, Row)> + Clone {
        (0..self.usage.spaces).map(|nth| self.nth_row(nth)).map(|row| (self.space_of(row), row))
    }

    #[inline]
    pub(super) fn nth_row(&self, nth: usize) -> Row {
        Row(index(*self.layout.order.at(self.bytes(), nth)))
    }

    /// The scope's row, taking a free one if need be. The caller has checked that one is left.
    pub(crate) fn open_row(&mut self, scope: RuleScope) -> Row {
        let (None, RuleScope::Space(space)) = (self.row(scope), scope) else {
            return self.resolved_row(scope);
        };
        let (used, place) = (self.usage.spaces, self.place_of(space));
        let row = self.nth_row(used);
        self.table_mut(self.layout.order)[place..=used].rotate_right(1);
        self.usage.spaces += 1;

        self.clear_row(row);
        let chain = self.chain_of(space);
        let next =
            core::mem::replace(&mut self.table_mut(self.layout.chains)[chain], stored(row.0));
        let header = self.header_mut(row);
        (header.space, header.next) = (space.0.into(), next);
        row
    }

    /// Frees a space's row once nothing is left in it.
    pub(super) fn close_row_if_empty(&mut self, row: Row) {
        if row == Row::WORLD || !self.is_empty(row) {
            return;
        }
        let (space, next) = (self.space_of(row), self.header(row).next);
        let (used, place, chain) = (self.usage.spaces, self.place_of(space), self.chain_of(space));
        self.table_mut(self.layout.order)[place..used].rotate_left(1);
        self.usage.spaces -= 1;

        let mut link = &mut self.table_mut(self.layout.chains)[chain];
        while index(*link) != row.0 {
            let before = Row(index(*link));
            link = &mut self.header_mut(before).next;
        }
        *link = next;
    }

    /// The first space that holds values and is not below this one.
    pub(crate) fn space_from(&self, space: WorldSpaceId) -> Option<WorldSpaceId> {
        let place = self.place_of(space);
        (place < self.usage.spaces).then(|| self.space_of(self.nth_row(place)))
    }

    fn space_of(&self, row: Row) -> WorldSpaceId {
        WorldSpaceId(self.header(row).space.get())
    }

    fn place_of(&self, space: WorldSpaceId) -> usize {
        let used = self.layout.order.part(self.bytes(), 0, self.usage.spaces);
        used.partition_point(|&row| self.space_of(Row(index(row))) < space)
    }

    #[inline]
    fn chain_of(&self, space: WorldSpaceId) -> usize {
        let halves = mix(
            space.0 as u64 ^ 0x243f_6a88_85a3_08d3,
            (space.0 >> 64) as u64 ^ 0x9e37_79b9_7f4a_7c15,
        );
        reduce(halves, self.layout.chains.len())
    }
}
