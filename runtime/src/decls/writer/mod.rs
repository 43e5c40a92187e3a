//! Writes bundles. This is for the compiler: hosts get bundles from `DataStage` or `gamerule build`.

mod data_hash;
mod key_set;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use zerocopy::IntoBytes;

pub use super::replacement::MapKey;
pub use key_set::OwnedKeySet;

use super::layout::{
    About, Context, Header, IDS, Item, Layout, Literal, MAGIC, Mapping, Member, Record, Run, Set,
    Slot, Successor, VERSION,
};
use super::{BundleError, GameRuleDecls, KeySet, Role, lookup};
use crate::table::{U32, U64, index, stored};
use crate::{DataHash, KindName, RuleKind, RuleValue};

/// A merged rule, ready to be written. Absent strings are empty.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the accessors of `RuleDecl`")]
pub struct RuleDraft<'a> {
    pub id: &'a str,
    pub kind: RuleKind<'a>,
    pub registry: &'a str,
    pub default: RuleValue<'a>,
    pub per_space: bool,
    pub locked: bool,
    pub hidden: bool,
    pub permission: Role,
    pub title: &'a str,
    pub description: &'a str,
    pub category: &'a str,
    pub declared_by: &'a str,
    pub patched_by: Vec<&'a str>,
    pub clamp: bool,
    pub replaces: Vec<ReplacementDraft<'a>>,
}

/// One item of a [`RuleDraft`]'s `replaces`.
#[derive(Clone, Debug, PartialEq)]
pub struct ReplacementDraft<'a> {
    /// The old id.
    pub id: &'a str,
    /// What each listed old value becomes.
    pub map: BTreeMap<MapKey<'a>, Option<RuleValue<'a>>>,
}

/// Writes and verifies a bundle from its two halves, which threads can make side by side.
///
/// Both are of the same rules, which are valid, sorted by id, and not none.
pub fn write_bundle(
    lookups: &Index,
    tables: Tables,
) -> Result<GameRuleDecls<'static>, BundleError> {
    GameRuleDecls::from_owned(tables.finish(lookups).ok_or(BundleError::Malformed)?)
}

/// The hashes, and what finds a rule by its id or its name.
pub struct Index {
    data_hash: DataHash,
    lookup: Option<(u64, lookup::Tables)>,
    ids: OwnedKeySet,
}

impl Index {
    /// Indexes some rules.
    pub fn new(rules: &[&RuleDraft]) -> Self {
        let (data_hash, ids) =
            (data_hash::data_hash(rules), Vec::from_iter(rules.iter().map(|rule| rule.id)));
        // Seeding from the content keeps builds reproducible, and ids cannot be chosen to collide.
        let mut seeds = (0..64).map(|attempt| data_hash.prefix().wrapping_add(attempt));
        let lookup = seeds.find_map(|seed| Some((seed, lookup::Tables::build(seed, &ids)?)));
        Self { data_hash, lookup, ids: OwnedKeySet::new(ids) }
    }
}

/// The rules themselves.
#[derive(Default)]
pub struct Tables<'a> {
    records: Vec<Record>,
    abouts: Vec<About>,
    contexts: Vec<Context>,
    sets: Vec<Set>,
    members: Vec<Member>,
    successors: Vec<Successor>,
    items: Vec<Item>,
    mappings: Vec<Mapping>,
    mods: Vec<Run>,
    keys: Vec<u8>,
    texts: Vec<u8>,
    set_by_digest: BTreeMap<&'a [u8; 32], usize>,
    /// Mod ids and categories, which many rules repeat.
    shared_texts: BTreeMap<&'a str, Run>,
}

impl<'a> Tables<'a> {
    /// Lays out some rules.
    pub fn new(rules: &[&RuleDraft<'a>]) -> Self {
        let mut successors = BTreeMap::new();
        for (at, rule) in rules.iter().enumerate() {
            let items = rule.replaces.iter().enumerate().filter(|(_, item)| item.id != rule.id);
            let successor = |nth| Successor { rule: stored(at), item: stored(nth) };
            successors.extend(items.map(|(nth, item)| (item.id, successor(nth))));
        }
        let mut tables = Self::default();
        tables.texts.reserve(rules.iter().map(|rule| rule.description.len() + 16).sum());
        // The index has the ids' digest, and their order by name.
        tables.push_set(rules.iter().map(|rule| (rule.id.as_bytes(), U32::ZERO)), [0; _]);
        tables.push_keys(OwnedKeySet::new(successors.keys().copied()).view());
        tables.successors.extend(successors.values());
        for of_one_mod in rules.chunk_by(|a, b| a.declared_by == b.declared_by) {
            let declared_by = tables.shared_text(of_one_mod[0].declared_by);
            of_one_mod.iter().for_each(|rule| tables.push_rule(rule, declared_by));
        }
        tables
    }

    fn push_rule(&mut self, rule: &RuleDraft<'a>, declared_by: Run) {
        let (low, high) = match rule.kind {
            RuleKind::Bool => (0, 0),
            RuleKind::Int { min, max } => (min as u64, max as u64),
            RuleKind::Float { min, max } => (min.to_bits(), max.to_bits()),
            RuleKind::Text { max_len } => (0, max_len as u64),
            RuleKind::Enum(keys) | RuleKind::Key(keys) => (self.shared_set(keys) as u64, 0),
        };
        let flags = [
            (rule.per_space, Record::PER_SPACE),
            (rule.locked, Record::LOCKED),
            (rule.hidden, Record::HIDDEN),
            (rule.permission == Role::Owner, Record::OWNER_ONLY),
            (rule.clamp, Record::CLAMP),
        ];
        let default = rule.kind.encode(rule.default, |text| append(&mut self.texts, text.bytes()));
        self.records.push(Record {
            kind: rule.kind.name() as u8,
            flags: flags.iter().map(|&(on, flag)| u8::from(on) * flag).sum(),
            low: low.into(),
            high: high.into(),
            default: default.into(),
        });

        let mods: Vec<_> = rule.patched_by.iter().map(|name| self.shared_text(name)).collect();
        let items: Vec<_> = rule.replaces.iter().map(|item| self.item(item)).collect();
        let context = Context {
            category: self.shared_text(rule.category),
            registry: append(&mut self.keys, rule.registry.bytes()),
            declared_by,
            patched_by: append(&mut self.mods, mods),
            items: append(&mut self.items, items),
        };
        if self.contexts.last() != Some(&context) {
            self.contexts.push(context);
        }
        self.abouts.push(About {
            title: append(&mut self.texts, rule.title.bytes()),
            description: append(&mut self.texts, rule.description.bytes()),
            context: stored(self.contexts.len() - 1),
        });
    }

    fn item(&mut self, item: &ReplacementDraft) -> Item {
        let nothing = Literal { kind: Literal::NOTHING, cell: U64::ZERO };
        let mappings = item.map.iter().map(|(from, to)| Mapping {
            from: literal(&mut self.texts, from.value()),
            to: to.map_or(nothing, |to| literal(&mut self.texts, to)),
        });
        Item {
            mappings: append(&mut self.mappings, mappings),
            id: append(&mut self.keys, item.id.bytes()),
        }
    }

    fn shared_text(&mut self, text: &'a str) -> Run {
        // Most rules have no category, and `memcmp` is very slow on an empty string's pointer.
        if text.is_empty() {
            return Run::from_cell(0);
        }
        *self.shared_texts.entry(text).or_insert_with(|| append(&mut self.texts, text.bytes()))
    }

    fn shared_set(&mut self, set: KeySet<'a>) -> usize {
        let next = self.sets.len();
        let at = *self.set_by_digest.entry(set.digest).or_insert(next);
        if at == next {
            self.push_keys(set);
        }
        at
    }

    fn push_keys(&mut self, set: KeySet) {
        let members = set
            .members
            .iter()
            .enumerate()
            .map(|(rank, member)| (set.get_bytes(rank), member.by_name));
        self.push_set(members, *set.digest);
    }

    fn push_set<'k>(&mut self, members: impl Iterator<Item = (&'k [u8], U32)>, digest: [u8; 32]) {
        let members = members.map(|(key, by_name)| Member {
            key: append(&mut self.keys, key.iter().copied()),
            by_name,
        });
        self.sets.push(Set { members: append(&mut self.members, members), digest });
    }

    fn finish(mut self, Index { data_hash, lookup, ids }: &Index) -> Option<Vec<u8>> {
        let (&(seed, ref lookup), ids) = (lookup.as_ref()?, ids.view());
        self.sets[IDS].digest = *ids.digest;
        self.members
            .iter_mut()
            .zip(ids.members)
            .for_each(|(ours, indexed)| ours.by_name = indexed.by_name);
        let slot = |&rule| Some(Slot { id: self.members.get(index(rule))?.key, rule });
        let slots: Vec<_> = lookup.slots.iter().map(slot).collect::<Option<_>>()?;
        let header = Header {
            magic: MAGIC,
            version: VERSION.into(),
            data_hash: data_hash.0,
            seed: seed.into(),
            rules: stored(self.records.len()),
            contexts: stored(self.contexts.len()),
            sets: stored(self.sets.len()),
            members: stored(self.members.len()),
            successors: stored(self.successors.len()),
            items: stored(self.items.len()),
            mappings: stored(self.mappings.len()),
            mods: stored(self.mods.len()),
            keys: stored(self.keys.len()),
            texts: stored(self.texts.len()),
        };
        let mut bytes = Vec::with_capacity(Layout::new(&header).size);
        for table in [
            header.as_bytes(),
            lookup.pilots.as_bytes(),
            slots.as_bytes(),
            self.records.as_bytes(),
            self.abouts.as_bytes(),
            self.contexts.as_bytes(),
            self.sets.as_bytes(),
            self.members.as_bytes(),
            self.successors.as_bytes(),
            self.items.as_bytes(),
            self.mappings.as_bytes(),
            self.mods.as_bytes(),
            &self.keys,
            &self.texts,
        ] {
            bytes.extend_from_slice(table);
        }
        let checksum = blake3::hash(&bytes);
        bytes.extend_from_slice(checksum.as_bytes());
        Some(bytes)
    }
}

fn literal(texts: &mut Vec<u8>, value: RuleValue) -> Literal {
    let (kind, cell) = match value {
        RuleValue::Bool(value) => (KindName::Bool, value.into()),
        RuleValue::Int(value) => (KindName::Int, value as u64),
        RuleValue::Float(value) => (KindName::Float, value.to_bits()),
        RuleValue::Text(text) => (KindName::Text, append(texts, text.bytes()).to_cell()),
        RuleValue::Key(key) => (KindName::Key, append(texts, key.bytes()).to_cell()),
    };
    Literal { kind: kind as u8, cell: cell.into() }
}

/// Every empty run starts at zero, so that equal contexts have equal bytes.
fn append<T>(table: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Run {
    let start = table.len();
    table.extend(items);
    let len = table.len() - start;
    Run { start: stored(if len == 0 { 0 } else { start }), len: stored(len) }
}
