//! Values in storage: explicit ones as cells and texts, dormant ones as encoded entries.

use super::storage::{Row, Storage};
use crate::decls::Run;
use crate::table::{index, stored};
use crate::wire::{Entries, RawValue};
use crate::{GameRuleDecls, KindName, RuleDecl, RuleScope, RuleValue};

/// Marks the `start` of a text that is in storage. Without it, the text is a default in the bundle.
const IN_STORAGE: usize = 1 << 31;

impl Storage<'_> {
    /// The value that a row resolves a rule to.
    #[inline(always)]
    pub(crate) fn value<'v>(&'v self, row: Row, rule: RuleDecl<'v>) -> RawValue<'v> {
        rule.decode(self.cell(row, rule.index), |run| {
            match index(run.start).checked_sub(IN_STORAGE) {
                Some(start) => self.layout.texts.part(self.bytes(), start, index(run.len)),
                None => rule.decls.text_bytes(run),
            }
        })
    }

    /// The value that is set in exactly this scope.
    #[inline]
    pub(crate) fn explicit<'v>(
        &'v self,
        scope: RuleScope,
        rule: RuleDecl<'v>,
    ) -> Option<RawValue<'v>> {
        let row = self.row(scope).filter(|&row| self.is_explicit(row, rule.index))?;
        Some(self.value(row, rule))
    }

    /// Sets a value that fits the rule and the limits.
    pub(crate) fn put(&mut self, scope: RuleScope, rule: RuleDecl, value: RuleValue) {
        let row = self.open_row(scope);
        self.release(row, rule);
        let cell = rule.kind().encode(value, |text| self.store_text(rule.decls, text));
        self.toggle_explicit(row, rule.index);
        self.write(row, rule.index, cell);
    }

    /// Clears an explicit value, and says whether there was one.
    pub(crate) fn remove(&mut self, scope: RuleScope, rule: RuleDecl) -> bool {
        let Some(row) = self.row(scope).filter(|&row| self.release(row, rule)) else {
            return false;
        };
        let inherited = match row {
            Row::WORLD => rule.default_cell(),
            _ => self.cell(Row::WORLD, rule.index),
        };
        self.write(row, rule.index, inherited);
        self.close_row_if_empty(row);
        true
    }

    /// Forgets an explicit value, leaving its cell for the caller to overwrite.
    fn release(&mut self, row: Row, rule: RuleDecl) -> bool {
        let was_explicit = self.is_explicit(row, rule.index);
        if was_explicit {
            self.usage.text_bytes -= self.value(row, rule).text_len();
            self.toggle_explicit(row, rule.index);
        }
        was_explicit
    }

    fn store_text(&mut self, decls: &GameRuleDecls, text: &str) -> Run {
        if self.free_text.len() < text.len() {
            self.pack_texts(decls);
        }
        let (start, run) = self.reserve_text(text.len());
        self.table_mut(self.layout.texts)[start..][..text.len()].copy_from_slice(text.as_bytes());
        self.usage.text_bytes += text.len();
        run
    }

    fn reserve_text(&mut self, len: usize) -> (usize, Run) {
        let start = self.free_text.start;
        self.free_text.start += len;
        (start, Run { start: stored(start + IN_STORAGE), len: stored(len) })
    }

    /// Moves the texts that are still in use to the other half, with no gaps.
    #[cold]
    fn pack_texts(&mut self, decls: &GameRuleDecls) {
        let half = self.layout.texts.len() / 2;
        self.free_text = if self.free_text.end == half { half..2 * half } else { 0..half };
        for nth in 0..=self.usage.spaces {
            let row = nth.checked_sub(1).map_or(Row::WORLD, |nth| self.nth_row(nth));
            let mut first = 0;
            let is_text = |&rule: &usize| decls.at(rule).kind_name() == KindName::Text;
            while let Some(rule) = self.explicit_rules(row, first).find(is_text) {
                let old = Run::from_cell(self.cell(row, rule));
                let (from, len) = (index(old.start) - IN_STORAGE, index(old.len));
                let (to, run) = self.reserve_text(len);
                self.table_mut(self.layout.texts).copy_within(from..from + len, to);
                self.write(row, rule, run.to_cell());
                first = rule + 1;
            }
        }
    }

    /// Whether a row holds no value, explicit or dormant.
    pub(crate) fn is_empty(&self, row: Row) -> bool {
        self.explicit_count(row) == 0 && self.dormant(row).is_empty()
    }

    /// A row's dormant entries.
    pub(crate) fn dormant(&self, row: Row) -> &[u8] {
        &self.layout.dormant.of(self.bytes())[self.header(row).dormant.range()]
    }

    /// Keeps an encoded entry. Only loading does this, a row at a time and in order of keys, so
    /// each row's entries lie together and freed room never has to be reused.
    pub(crate) fn keep_dormant(&mut self, scope: RuleScope, entry: &[u8]) {
        let (row, start) = (self.open_row(scope), self.dormant_end);
        self.table_mut(self.layout.dormant)[start..][..entry.len()].copy_from_slice(entry);
        self.dormant_end += entry.len();
        self.usage.dormant_bytes += entry.len();
        let len = self.dormant(row).len() + entry.len();
        self.header_mut(row).dormant =
            Run { start: stored(self.dormant_end - len), len: stored(len) };
    }

    /// Clears the dormant value under a key, or all of a scope's. Says whether there was any.
    pub(crate) fn remove_dormant(&mut self, scope: RuleScope, key: Option<&str>) -> bool {
        let Some(row) = self.row(scope) else { return false };
        let all = self.header(row).dormant.range();
        let mut doomed = all.clone();
        if let Some(key) = key {
            let mut entries = Entries(self.dormant(row));
            while entries.next().is_some_and(|(other, _)| other != key) {
                doomed.start = all.end - entries.0.len();
            }
            doomed.end = all.end - entries.0.len();
        }
        self.table_mut(self.layout.dormant).copy_within(doomed.end..all.end, doomed.start);
        self.header_mut(row).dormant.len = stored(all.len() - doomed.len());
        self.usage.dormant_bytes -= doomed.len();
        self.close_row_if_empty(row);
        !doomed.is_empty()
    }
}
