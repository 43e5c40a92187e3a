//! What becomes of a saved value when the declarations have changed.

use super::{Dormancy, Fate};
use crate::{GameRuleDecls, Misfit, Replacement, RuleDecl, RuleErrorKind, RuleScope, RuleValue};

/// How one saved value stands with the declarations, apart from any other value.
pub(super) enum Standing<'a> {
    Fits(RuleDecl<'a>, RuleValue<'a>),
    Dormant(Dormancy),
    /// It is migrated or dropped, on account of this rule.
    Changes(RuleDecl<'a>),
}

impl<'a> Standing<'a> {
    pub(super) fn of(
        decls: &'a GameRuleDecls,
        scope: RuleScope,
        key: &str,
        saved: RuleValue<'a>,
    ) -> Self {
        let declared = decls.get(key);
        let Some(rule) = declared.or_else(|| Some(decls.successor(key)?.0)) else {
            return Self::Dormant(Dormancy::Undeclared);
        };
        match rule.admit(scope, saved) {
            Err(RuleErrorKind::Locked) => Self::Dormant(Dormancy::Locked),
            Err(RuleErrorKind::WorldOnly) => Self::Dormant(Dormancy::WorldOnly),
            // An Int that fits a Float rule is a change: once saved as a float, it cannot go back.
            Ok(value) if declared.is_some() && value == saved => Self::Fits(rule, value),
            _ => Self::Changes(rule),
        }
    }
}

impl<'a> RuleDecl<'a> {
    /// The rule's value in a scope whose saved values are given by id. It is the first of: its own
    /// value if that fits, what its `replaces` items yield, and its own value clamped.
    pub fn migrate(self, saved: impl Fn(&str) -> Option<RuleValue<'a>>) -> Option<RuleValue<'a>> {
        self.migrate_over(saved(self.id()), saved)
    }

    /// What one value yields that is saved under the rule's own id or one that it replaces, or why
    /// loading drops it. For a dormant value, that is what happens once it applies again.
    pub fn take_over(
        self,
        id: &str,
        saved: RuleValue<'a>,
    ) -> Result<Option<RuleValue<'a>>, Misfit> {
        let own = self.kind().check(saved).ok().filter(|_| id == self.id());
        own.map_or_else(|| self.carry(self.replacement(id), saved), |own| Ok(Some(own)))
    }

    /// As [`migrate`](Self::migrate), where `old` may see through to the world's values.
    pub(super) fn migrate_over(
        self,
        own: Option<RuleValue<'a>>,
        old: impl Fn(&str) -> Option<RuleValue<'a>>,
    ) -> Option<RuleValue<'a>> {
        let carried = |item: Replacement<'a>| self.carry(Some(item), old(item.id())?).ok()?;
        own.and_then(|own| self.kind().check(own).ok())
            .or_else(|| self.replaces().find_map(carried))
            .or_else(|| self.carry(self.replacement(self.id()), own?).ok()?)
    }

    /// What one saved value yields: its target if the item maps it, else itself if it fits or can
    /// be clamped.
    fn carry(
        self,
        item: Option<Replacement<'a>>,
        saved: RuleValue<'a>,
    ) -> Result<Option<RuleValue<'a>>, Misfit> {
        let kind = self.kind();
        match item.and_then(|item| item.lookup(saved)) {
            Some(target) => target.map(|target| kind.check(target)).transpose(),
            None => kind
                .check(saved)
                .or_else(|misfit| kind.clamp(saved).filter(|_| self.clamps()).ok_or(misfit))
                .map(Some),
        }
    }

    /// The fate of a value that does not load as it is, given the value that the rule now has.
    pub(super) fn fate(
        self,
        item: Option<Replacement<'a>>,
        saved: RuleValue<'a>,
        now: Option<RuleValue<'a>>,
    ) -> Fate<'a> {
        match self.carry(item, saved) {
            Ok(_) => Fate::Migrated { rule: self.id(), now },
            Err(misfit) => Fate::Dropped { rule: self.id(), misfit },
        }
    }
}
