use core::fmt;

use super::layout::{About, Context, Item, Record, Run};
use super::{GameRuleDecls, Replacement};
use crate::table::index;
use crate::wire::{Bytes, RawValue, verified_str};
use crate::{KindName, RuleKind, RuleValue};

/// One rule as declared, with every patch applied.
#[derive(Clone, Copy)]
pub struct RuleDecl<'a> {
    pub(crate) decls: &'a GameRuleDecls<'a>,
    pub(crate) index: usize,
}

/// Who is at the console. Each role may do all that the ones before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Reads rules.
    Player,
    /// Changes rules, except those kept for the owner.
    Operator,
    /// Changes every rule.
    Owner,
}

impl<'a> RuleDecl<'a> {
    /// The rule's key.
    pub fn id(self) -> &'a str {
        verified_str(self.id_bytes())
    }

    /// What values it takes.
    #[inline(always)]
    pub fn kind(self) -> RuleKind<'a> {
        let (low, high) = (self.record().low.get(), self.record().high.get());
        match self.kind_name() {
            KindName::Bool => RuleKind::Bool,
            KindName::Int => RuleKind::Int { min: low as i64, max: high as i64 },
            KindName::Float => {
                RuleKind::Float { min: f64::from_bits(low), max: f64::from_bits(high) }
            }
            KindName::Text => RuleKind::Text { max_len: high as usize },
            KindName::Enum => RuleKind::Enum(self.decls.set(low as usize)),
            KindName::Key => RuleKind::Key(self.decls.set(low as usize)),
        }
    }

    /// The id of the registry that a Key rule draws from.
    pub fn registry(self) -> Option<&'a str> {
        (self.kind_name() == KindName::Key)
            .then(|| verified_str(self.decls.key_bytes(self.context().registry)))
    }

    /// Its value where nothing is set.
    pub fn default(self) -> RuleValue<'a> {
        self.decode(self.default_cell(), |run| self.decls.text_bytes(run)).verified()
    }

    /// Whether a space can override the world's value.
    #[inline]
    pub fn per_space(self) -> bool {
        self.flag(Record::PER_SPACE)
    }

    /// Whether it always has its default.
    #[inline]
    pub fn locked(self) -> bool {
        self.flag(Record::LOCKED)
    }

    /// Whether console listings and completion leave it out.
    pub fn hidden(self) -> bool {
        self.flag(Record::HIDDEN)
    }

    /// The lowest role that may change it at the console.
    pub fn permission(self) -> Role {
        if self.flag(Record::OWNER_ONLY) { Role::Owner } else { Role::Operator }
    }

    /// A short name for people.
    pub fn title(self) -> Option<&'a str> {
        self.optional_text(self.about().title)
    }

    /// What it does. This may have several lines.
    pub fn description(self) -> Option<&'a str> {
        self.optional_text(self.about().description)
    }

    /// The group that listings put it in.
    pub fn category(self) -> Option<&'a str> {
        self.optional_text(self.context().category)
    }

    /// The mod that declared it.
    pub fn declared_by(self) -> &'a str {
        self.decls.text(self.context().declared_by)
    }

    /// The mods that patched it, in the order applied.
    pub fn patched_by(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        let mods =
            &self.decls.layout.mods.of(self.decls.as_bytes())[self.context().patched_by.range()];
        mods.iter().map(move |&run| self.decls.text(run))
    }

    /// Whether a saved number outside its range is moved to the nearest bound.
    pub fn clamps(self) -> bool {
        self.flag(Record::CLAMP)
    }

    /// The ids whose saved values it takes over, in order of precedence.
    pub fn replaces(self) -> impl ExactSizeIterator<Item = Replacement<'a>> + Clone {
        self.items().iter().map(move |item| Replacement { decls: self.decls, item })
    }

    /// The item of [`replaces`](Self::replaces) that names this id.
    pub fn replacement(self, id: &str) -> Option<Replacement<'a>> {
        if id.as_bytes() == self.id_bytes() {
            return self.replaces().find(|item| item.id() == id);
        }
        self.decls.successor(id).filter(|(rule, _)| rule.index == self.index).map(|(_, item)| item)
    }

    /// The items of [`replaces`](Self::replaces) that take precedence over an old id.
    pub(crate) fn replaces_before(
        self,
        old_id: &str,
    ) -> impl DoubleEndedIterator<Item = Replacement<'a>> {
        let at = self.replacement(old_id).and_then(|own| self.items().element_offset(own.item));
        self.items()[..at.unwrap_or(0)]
            .iter()
            .map(move |item| Replacement { decls: self.decls, item })
    }

    pub(super) fn item(self, nth: usize) -> Option<Replacement<'a>> {
        Some(Replacement { decls: self.decls, item: self.items().get(nth)? })
    }

    fn items(self) -> &'a [Item] {
        &self.decls.layout.items.of(self.decls.as_bytes())[self.context().items.range()]
    }

    #[inline]
    pub(crate) fn id_bytes(self) -> &'a [u8] {
        // The set of ids comes first among the members.
        self.decls.key_bytes(self.decls.layout.members.at(self.decls.as_bytes(), self.index).key)
    }

    #[inline]
    pub(crate) fn kind_name(self) -> KindName {
        KindName::ALL[usize::from(self.record().kind)]
    }

    #[inline]
    pub(crate) fn default_cell(self) -> u64 {
        self.record().default.get()
    }

    /// The value in one of this rule's cells. A text's cell is a run that `text` can read.
    #[inline(always)]
    pub(crate) fn decode(self, cell: u64, text: impl FnOnce(Run) -> &'a [u8]) -> RawValue<'a> {
        match self.kind_name() {
            KindName::Bool => RawValue::Bool(cell != 0),
            KindName::Int => RawValue::Int(cell as i64),
            KindName::Float => RawValue::Float(f64::from_bits(cell)),
            KindName::Text => RawValue::Text(Bytes(text(Run::from_cell(cell)))),
            KindName::Enum | KindName::Key => {
                let (bytes, layout) = (self.decls.as_bytes(), &self.decls.layout);
                let set = layout.sets.at(bytes, self.record().low.get() as usize);
                let member = layout.members.at(bytes, index(set.members.start) + cell as usize);
                RawValue::Key(Bytes(self.decls.key_bytes(member.key)))
            }
        }
    }

    #[inline]
    fn record(self) -> &'a Record {
        self.decls.layout.records.at(self.decls.as_bytes(), self.index)
    }

    fn about(self) -> &'a About {
        self.decls.layout.abouts.at(self.decls.as_bytes(), self.index)
    }

    fn context(self) -> &'a Context {
        self.decls.layout.contexts.at(self.decls.as_bytes(), index(self.about().context))
    }

    #[inline]
    fn flag(self, flag: u8) -> bool {
        self.record().flags & flag != 0
    }

    fn optional_text(self, run: Run) -> Option<&'a str> {
        Some(self.decls.text(run)).filter(|text| !text.is_empty())
    }
}

impl RuleKind<'_> {
    /// The eight bytes that stand for a value which fits. `text` stores a text and says where.
    #[inline]
    pub(crate) fn encode(&self, value: RuleValue, text: impl FnOnce(&str) -> Run) -> u64 {
        match value {
            RuleValue::Bool(value) => value.into(),
            RuleValue::Int(value) => value as u64,
            RuleValue::Float(value) => value.to_bits(),
            RuleValue::Text(value) => text(value).to_cell(),
            RuleValue::Key(key) => {
                self.keys().and_then(|keys| keys.rank(key)).expect("the key was checked") as u64
            }
        }
    }
}

impl fmt::Debug for RuleDecl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RuleDecl({})", self.id())
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
