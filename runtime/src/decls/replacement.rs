use core::fmt;

use super::GameRuleDecls;
use super::layout::{Item, Literal, Mapping, Run};
use crate::value::exact_float;
use crate::wire::verified_str;
use crate::{KindName, RuleValue, key};

/// One item of a rule's `replaces`: an old id, and what its saved values become.
#[derive(Clone, Copy)]
pub struct Replacement<'a> {
    pub(super) decls: &'a GameRuleDecls<'a>,
    pub(super) item: &'a Item,
}

impl<'a> Replacement<'a> {
    /// The old id, which may be the rule's own.
    pub fn id(self) -> &'a str {
        verified_str(self.decls.key_bytes(self.item.id))
    }

    /// The old values that are listed, each with its target; `None` is deliberately nothing.
    ///
    /// An old value that was written as a string is [`RuleValue::Text`], and also matches keys.
    pub fn map(self) -> impl ExactSizeIterator<Item = (RuleValue<'a>, Option<RuleValue<'a>>)> {
        self.mappings().iter().map(move |entry| (self.value(entry.from), self.target(entry)))
    }

    /// The target of a saved value, if the map lists it.
    pub fn lookup(self, saved: RuleValue) -> Option<Option<RuleValue<'a>>> {
        let find = |wanted: RuleValue| {
            let (mappings, wanted) = (self.mappings(), MapKey::new(wanted));
            let at =
                mappings.binary_search_by(|entry| MapKey::new(self.value(entry.from)).cmp(&wanted));
            at.ok().map(|at| self.target(&mappings[at]))
        };
        find(saved).or_else(|| match saved {
            RuleValue::Key(key) => find(RuleValue::Key(key::name(key))),
            _ => None,
        })
    }

    fn mappings(self) -> &'a [Mapping] {
        &self.decls.layout.mappings.of(self.decls.as_bytes())[self.item.mappings.range()]
    }

    fn target(self, entry: &Mapping) -> Option<RuleValue<'a>> {
        (entry.to.kind != Literal::NOTHING).then(|| self.value(entry.to))
    }

    fn value(self, literal: Literal) -> RuleValue<'a> {
        let cell = literal.cell.get();
        let text = || self.decls.text(Run::from_cell(cell));
        match KindName::ALL[usize::from(literal.kind)] {
            KindName::Bool => RuleValue::Bool(cell != 0),
            KindName::Int => RuleValue::Int(cell as i64),
            KindName::Float => RuleValue::Float(f64::from_bits(cell)),
            KindName::Text => RuleValue::Text(text()),
            KindName::Enum | KindName::Key => RuleValue::Key(text()),
        }
    }
}

/// An old value as a map compares it: `1` is `1.0`, and a text is the key that is spelled the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MapKey<'a>(Comparable<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Comparable<'a> {
    Bool(bool),
    Int(i64),
    FloatBits(u64),
    String(&'a str),
}

impl<'a> MapKey<'a> {
    /// Wraps an old value.
    pub fn new(value: RuleValue<'a>) -> Self {
        Self(match value {
            RuleValue::Bool(value) => Comparable::Bool(value),
            RuleValue::Int(value) => Comparable::Int(value),
            RuleValue::Float(x) if exact_float(x as i64) == Some(x) => Comparable::Int(x as i64),
            RuleValue::Float(x) => Comparable::FloatBits(x.to_bits()),
            RuleValue::Text(text) | RuleValue::Key(text) => Comparable::String(text),
        })
    }

    /// One of the values that compare as this does.
    #[cfg(feature = "writer")]
    pub fn value(self) -> RuleValue<'a> {
        match self.0 {
            Comparable::Bool(value) => RuleValue::Bool(value),
            Comparable::Int(value) => RuleValue::Int(value),
            Comparable::FloatBits(bits) => RuleValue::Float(f64::from_bits(bits)),
            Comparable::String(text) => RuleValue::Text(text),
        }
    }
}

impl fmt::Debug for Replacement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Replacement({})", self.id())
    }
}
