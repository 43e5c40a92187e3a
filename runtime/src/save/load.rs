//! Constructing a [`GameRules`] from rows.
//!
//! The rows are read twice by the same code: once to measure them, so that a load which does not
//! fit fails before anything is reported, and once to store them.

use zerocopy::FromBytes;

use super::index::RowIndex;
use super::migrate::Standing;
use super::{Fate, LoadWarning, RowError, SavedRow};
use crate::table::U32;
use crate::wire::RawValue;
use crate::{
    GameRuleDecls, GameRules, Limits, LimitsError, Replacement, RuleDecl, RuleScope, RuleValue,
};

impl<'a> GameRules<'a> {
    /// Loads saved (key, bytes) rows, in any order, into the caller's buffer of
    /// [`Limits::storage_size`] bytes. `warn` hears of everything that does not load as it was.
    ///
    /// To reload after the mods have changed, pass the old instance's rows and the new declarations.
    /// Keep any row that does not [load unchanged](SavedRow::loads_unchanged), as
    /// `gamerule_store::reload_game_rules` does.
    ///
    /// ```
    /// # use gamerule_runtime::{GameRuleDecls, GameRules, Limits, RuleScope};
    /// # const LIMITS: Limits = Limits { rules: 1, spaces: 0, text_bytes: 0, dormant_bytes: 0 };
    /// # let mut storage = [0; LIMITS.storage_size()];
    /// let rows = [("world", &b"\x01\x01\x1amanifold:do-daylight-cycle\x00\x00"[..])];
    /// let decls = GameRuleDecls::builtin();
    /// let rules = GameRules::load_in(&mut storage, decls, LIMITS, rows, |warning| eprintln!("{warning}"))?;
    /// assert!(!rules.get_bool(RuleScope::World, "manifold:do-daylight-cycle")?);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn load_in<'r>(
        storage: &'a mut [u8],
        decls: GameRuleDecls<'a>,
        limits: Limits,
        rows: impl IntoIterator<Item = (&'r str, &'r [u8]), IntoIter: Clone>,
        warn: impl FnMut(LoadWarning),
    ) -> Result<Self, LimitsError> {
        limits.validate()?;
        let needed = limits.storage_size();
        let storage = storage.get_mut(..needed).ok_or(LimitsError::NoStorage { needed })?;
        let (storage, scratch) = storage.split_at_mut(needed - limits.scratch_size());
        let rows = rows.into_iter();
        measure(&decls, limits, rows.clone(), scratch)?;
        Ok(Self::borrowing(storage, decls, limits).fill(rows, scratch, warn))
    }

    /// As [`load_in`](Self::load_in), into one allocation.
    #[cfg(feature = "alloc")]
    pub fn load<'r>(
        decls: GameRuleDecls<'a>,
        limits: Limits,
        rows: impl IntoIterator<Item = (&'r str, &'r [u8]), IntoIter: Clone>,
        warn: impl FnMut(LoadWarning),
    ) -> Result<Self, LimitsError> {
        limits.validate()?;
        let rows = rows.into_iter();
        // An entry takes at least three bytes, so this can index every one.
        let entries = rows.clone().map(|(_, bytes)| bytes.len() / 3).max().unwrap_or(0);
        let scratch = &mut alloc::vec![0; Limits { rules: entries, ..limits }.scratch_size()];
        measure(&decls, limits, rows.clone(), scratch)?;
        Ok(Self::owning(decls, limits)?.fill(rows, scratch, warn))
    }

    fn fill<'r>(
        mut self,
        rows: impl Iterator<Item = (&'r str, &'r [u8])> + Clone,
        scratch: &mut [u8],
        mut warn: impl FnMut(LoadWarning),
    ) -> Self {
        let Self { decls, storage, stats, .. } = &mut self;
        read_rows(decls, rows, scratch, &mut |event| match event {
            Event::Row(scope, is_repeat) => {
                *is_repeat = storage.row(scope).is_some_and(|row| !storage.is_empty(row));
            }
            Event::Value(scope, rule, value) => storage.put(scope, rule, value),
            Event::Dormant(scope, entry) => storage.keep_dormant(scope, entry),
            Event::Warning(warning) => {
                match warning {
                    LoadWarning::Row { .. } => stats.skipped_rows += 1,
                    LoadWarning::Value {
                        fate: Fate::Dropped { .. } | Fate::Superseded { .. },
                        ..
                    } => {
                        stats.dropped_values += 1;
                    }
                    LoadWarning::Value { .. } => {}
                }
                warn(warning);
            }
        });
        self
    }
}

fn measure<'r>(
    decls: &GameRuleDecls,
    limits: Limits,
    rows: impl Iterator<Item = (&'r str, &'r [u8])> + Clone,
    scratch: &mut [u8],
) -> Result<(), LimitsError> {
    let mut usage =
        Limits { rules: decls.iter().len(), spaces: 0, text_bytes: 0, dormant_bytes: 0 };
    let mut counted = RuleScope::World;
    read_rows(decls, rows, scratch, &mut |event| {
        let (scope, total, bytes) = match event {
            Event::Value(scope, _, value) => {
                (scope, &mut usage.text_bytes, RawValue::from(value).text_len())
            }
            Event::Dormant(scope, entry) => (scope, &mut usage.dormant_bytes, entry.len()),
            Event::Row(..) | Event::Warning(_) => return,
        };
        *total = total.saturating_add(bytes);
        usage.spaces += usize::from(core::mem::replace(&mut counted, scope) != scope);
    });
    limits.admit(usage).map_err(|needed| LimitsError::TooLow { needed })
}

/// What reading rows comes upon.
enum Event<'e> {
    /// A row is next. The listener says whether its scope was loaded already.
    Row(RuleScope, &'e mut bool),
    Value(RuleScope, RuleDecl<'e>, RuleValue<'e>),
    Dormant(RuleScope, &'e [u8]),
    Warning(LoadWarning<'e>),
}

type Listener<'l> = &'l mut dyn FnMut(Event);

fn read_rows<'r>(
    decls: &GameRuleDecls,
    rows: impl Iterator<Item = (&'r str, &'r [u8])> + Clone,
    scratch: &mut [u8],
    listener: Listener,
) {
    let scratch = <[U32]>::mut_from_bytes(scratch).expect("scratch holds whole offsets");
    let (world_scratch, scratch) = scratch.split_at_mut(scratch.len() / 2);
    // Spaces migrate over the world's old values, so the world goes first.
    let is_world = |&(key, _): &(&str, &[u8])| key == "world";
    let saved_world =
        rows.clone().filter(is_world).find_map(|(key, bytes)| SavedRow::decode(key, bytes).ok());
    let world = saved_world.map(|row| RowIndex::new(&row, world_scratch)).unwrap_or_default();
    for (key, bytes) in rows.clone().filter(is_world).chain(rows.filter(|row| !is_world(row))) {
        let row = SavedRow::decode(key, bytes).and_then(|row| {
            let mut is_repeat = false;
            listener(Event::Row(row.scope, &mut is_repeat));
            if is_repeat { Err(RowError::Repeated) } else { Ok(row) }
        });
        match row {
            Ok(row) => read_row(decls, &row, world, scratch, listener),
            Err(error) => listener(Event::Warning(LoadWarning::Row { key, error })),
        }
    }
}

fn read_row(
    decls: &GameRuleDecls,
    row: &SavedRow,
    world: RowIndex,
    scratch: &mut [U32],
    listener: Listener,
) {
    let (scope, saved) = (row.scope, RowIndex::new(row, scratch));
    let mut entries = row.entries;
    while let (before, Some((key, value))) = (entries.0, entries.next()) {
        match Standing::of(decls, scope, key, value) {
            Standing::Fits(rule, value) => listener(Event::Value(scope, rule, value)),
            Standing::Dormant(reason) => {
                listener(Event::Dormant(scope, &before[..before.len() - entries.0.len()]));
                listener(Event::Warning(LoadWarning::Value {
                    scope,
                    key,
                    value,
                    fate: Fate::Dormant(reason),
                }));
            }
            Standing::Changes(rule) => Migration { scope, rule, saved, world }.run(key, listener),
        }
    }
}

/// The saved values of one scope that bear on one rule, of which at least one does not load as it is.
struct Migration<'s, 'a> {
    scope: RuleScope,
    rule: RuleDecl<'a>,
    saved: RowIndex<'s, 'a>,
    world: RowIndex<'s, 'a>,
}

impl<'a> Migration<'_, 'a> {
    /// Called with the key of each such value, and does its work for the first in precedence.
    fn run(&self, key: &str, listener: Listener) {
        let Self { scope, rule, saved, world } = *self;
        let own = saved.get(rule.id());
        let own_fits = own.is_some_and(|own| rule.kind().check(own).is_ok());
        let own_stays = own.is_some_and(|own| rule.kind().check(own) == Ok(own));
        let own_changing = own.filter(|_| !own_stays);
        let other = |item: Replacement<'a>| {
            let value = saved.get(item.id()).filter(|_| item.id() != rule.id())?;
            Some((item.id(), Some(item), value))
        };
        // Looking back only to the nearest saved value passes each item once, over all the calls.
        let is_outranked = || rule.replaces_before(key).rev().find_map(other).is_some();
        if key != rule.id() && (own_changing.is_some() || is_outranked()) {
            return;
        }

        // A space keeps behaving as it did: it migrates its own old values over the world's.
        let inherits =
            scope != RuleScope::World && rule.replaces().any(|item| saved.get(item.id()).is_some());
        let old = |id: &str| saved.get(id).or_else(|| world.get(id).filter(|_| inherits));
        let now = rule.migrate_over(own, old).or_else(|| {
            (inherits && rule.migrate(|id| world.get(id)).is_some()).then(|| rule.default())
        });
        if let Some(now) = now.filter(|_| !own_stays) {
            listener(Event::Value(scope, rule, now));
        }
        let own_changing = own_changing.map(|own| (rule.id(), rule.replacement(rule.id()), own));
        for (key, item, value) in own_changing.into_iter().chain(rule.replaces().filter_map(other))
        {
            let fate = match own_fits && key != rule.id() {
                true => Fate::Superseded { rule: rule.id() },
                false => rule.fate(item, value, now),
            };
            listener(Event::Warning(LoadWarning::Value { scope, key, value, fate }));
        }
    }
}
