//! Finding a saved value that loading would drop, by asking the loader about the likeliest ones.

use std::collections::HashMap;

use gamerule_runtime::{
    Fate, GameRuleDecls, Misfit, Replacement, RuleDecl, RuleKind, RuleScope, RuleValue,
};

pub(super) struct Losses<'a> {
    new: &'a GameRuleDecls<'a>,
    /// For two sets of keys, those that the second lacks. Many rules can share one large registry.
    lost_keys: HashMap<[&'a [u8; 32]; 2], Vec<&'a str>>,
}

pub(super) struct Loss {
    /// As a rule file has it.
    pub(super) value: String,
    pub(super) misfit: Misfit,
}

impl<'a> Losses<'a> {
    pub(super) fn new(new: &'a GameRuleDecls) -> Self {
        Self { new, lost_keys: HashMap::new() }
    }

    /// A value that a world could have saved for `before`, and that `after` does not take over.
    pub(super) fn find(&mut self, before: RuleDecl<'a>, after: RuleDecl<'a>) -> Option<Loss> {
        let new = self.new;
        let test = |value: RuleValue| loss(new, before.id(), value);
        // What does not fit lies at the ends of a range, and a map can rescue only so many values.
        let tries = 2 + 2 * after.replacement(before.id()).map_or(0, |item| item.map().len());
        match before.kind() {
            RuleKind::Bool => [true, false].into_iter().find_map(|value| test(value.into())),
            RuleKind::Int { min, max } => {
                let mut ends = (min..=max).rev().take(tries).chain((min..=max).take(tries));
                ends.find_map(|value| test(value.into()))
            }
            RuleKind::Float { min, max } => {
                let inward = |from, step: fn(f64) -> f64| {
                    std::iter::successors(Some(from), move |&x| Some(step(x))).take(tries)
                };
                let ends = inward(max, f64::next_down).chain(inward(min, f64::next_up));
                ends.filter(|x| (min..=max).contains(x)).find_map(|value| test(value.into()))
            }
            RuleKind::Text { max_len } => (0..tries).find_map(|nth| {
                let text = format!("{nth:a>max_len$}");
                test(RuleValue::Text(&text[text.len() - max_len..]))
            }),
            RuleKind::Enum(keys) | RuleKind::Key(keys) => match after.kind().keys() {
                Some(kept) => (self.lost_keys.entry([keys.digest(), kept.digest()]))
                    .or_insert_with(|| keys.without(kept).collect())
                    .iter()
                    .find_map(|key| test(RuleValue::Key(key))),
                None => keys.iter().find_map(|key| test(RuleValue::Key(key))),
            },
        }
    }

    /// Whether the values that an old release's item migrated still have somewhere to go.
    pub(super) fn still_migrates(&self, before: RuleDecl, item: Replacement) -> bool {
        let Some(heir) = super::heir(self.new, item.id()) else { return false };
        let has_map = |item: Replacement| item.map().len() > 0;
        // They would carry over as they are, and mean something else.
        let lost_its_map = item.id() != before.id()
            && has_map(item)
            && heir.replacement(item.id()).is_some_and(|now| !has_map(now));
        let is_dropped = |value| loss(self.new, item.id(), value).is_some();
        let is_lost = |old| match old {
            // A string in a map stands for a text or a key; a world saved only one of them.
            RuleValue::Text(text) => is_dropped(old) && is_dropped(RuleValue::Key(text)),
            _ => is_dropped(old),
        };
        !lost_its_map && !item.map().any(|(old, _)| is_lost(old))
    }
}

fn loss(new: &GameRuleDecls, id: &str, value: RuleValue) -> Option<Loss> {
    match new.fate(RuleScope::World, id, value)? {
        Fate::Dropped { misfit, .. } => Some(Loss { value: source_form(value), misfit }),
        _ => None,
    }
}

/// A value as a rule file has it.
pub(super) fn source_form(value: RuleValue) -> String {
    match value {
        RuleValue::Key(key) => RuleValue::Text(key).to_string(),
        _ => value.to_string(),
    }
}
