//! Reading without a lookup: typed handles, and views of one scope.

use core::fmt;
use core::marker::PhantomData;

use super::storage::Row;
use crate::table::U64;
use crate::{GameRuleDecls, GameRules, KindName, Misfit, RuleError, RuleScope, RuleValue};

/// A handle to a rule whose values are of type `T`, from [`GameRuleDecls::rule`].
///
/// It borrows nothing, and works with every bundle that has the same data hash.
pub struct Rule<T> {
    /// The rule's index, xor the start of the data hash. A view xors its own hash back out, so
    /// another bundle's handle comes out as a huge index, and one bounds check catches both.
    tagged_index: u64,
    value: PhantomData<fn() -> T>,
}

/// The `T` of a handle to a Text rule.
#[derive(Debug)]
pub enum Text {}

/// The `T` of a handle to an Enum or Key rule.
#[derive(Debug)]
pub enum Key {}

/// The types of handles: `bool`, `i64`, `f64`, [`Text`] and [`Key`].
pub trait RuleType: Sized + sealed::Sealed {
    /// What a read returns.
    type Value<'v>;

    #[doc(hidden)]
    fn matches(kind: KindName) -> bool;

    #[doc(hidden)]
    fn read<'v>(cell: u64, full: impl FnOnce() -> RuleValue<'v>) -> Self::Value<'v>;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! rule_type {
    ($type:ty => $value:ty, $kinds:pat, |$cell:pat_param, $full:pat_param| $read:expr) => {
        impl sealed::Sealed for $type {}

        impl RuleType for $type {
            type Value<'v> = $value;

            #[inline]
            fn matches(kind: KindName) -> bool {
                matches!(kind, $kinds)
            }

            #[inline]
            fn read<'v>($cell: u64, $full: impl FnOnce() -> RuleValue<'v>) -> Self::Value<'v> {
                $read
            }
        }
    };
}

rule_type!(bool => bool, KindName::Bool, |cell, _| cell != 0);
rule_type!(i64 => i64, KindName::Int, |cell, _| cell as i64);
rule_type!(f64 => f64, KindName::Float, |cell, _| f64::from_bits(cell));
rule_type!(Text => &'v str, KindName::Text, |_, full| string(full()));
rule_type!(Key => &'v str, KindName::Enum | KindName::Key, |_, full| string(full()));

fn string(value: RuleValue<'_>) -> &str {
    match value {
        RuleValue::Text(text) | RuleValue::Key(text) => text,
        _ => unreachable!("the rule's kind was checked"),
    }
}

impl GameRuleDecls<'_> {
    /// A typed handle to the rule with this id. Take it once, at boot.
    pub fn rule<T: RuleType>(&self, id: &str) -> Result<Rule<T>, RuleError> {
        let rule = self.require(id)?;
        if !T::matches(rule.kind_name()) {
            return Err(RuleError::misfit(id, Misfit::WrongType(rule.kind_name())));
        }
        Ok(Rule { tagged_index: rule.index as u64 ^ self.data_hash().prefix(), value: PhantomData })
    }
}

/// The resolved values of one scope, from [`GameRules::space`]. Take it once a tick.
#[derive(Clone, Copy)]
pub struct SpaceView<'r> {
    cells: &'r [U64],
    tag: u64,
    rules: &'r GameRules<'r>,
    row: Row,
}

impl<'r> SpaceView<'r> {
    /// The rule's value here: one indexed load.
    ///
    /// # Panics
    ///
    /// If the handle comes from a bundle with another data hash. Take new handles after a reload.
    #[inline]
    pub fn get<T: RuleType>(&self, rule: Rule<T>) -> T::Value<'r> {
        let index = usize::try_from(rule.tagged_index ^ self.tag).unwrap_or(usize::MAX);
        let cell = self.cells.get(index).expect("the rule handle comes from another bundle");
        T::read(cell.get(), || self.rules.value_at(self.row, self.rules.decls.at(index)))
    }
}

impl GameRules<'_> {
    /// A view of the values that a space, or the world itself, resolves to.
    #[inline]
    pub fn space(&self, scope: impl Into<RuleScope>) -> SpaceView<'_> {
        let row = self.storage.resolved_row(scope.into());
        SpaceView {
            cells: self.storage.cells(row),
            tag: self.decls.data_hash().prefix(),
            rules: self,
            row,
        }
    }
}

impl<T> Clone for Rule<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Rule<T> {}

impl<T> fmt::Debug for Rule<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule<{}>({:#x})", core::any::type_name::<T>(), self.tagged_index)
    }
}

impl fmt::Debug for SpaceView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpaceView").finish_non_exhaustive()
    }
}
