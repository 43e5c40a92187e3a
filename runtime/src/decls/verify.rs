//! Checks a bundle once, in linear time, so that reading it later cannot go out of bounds.

use core::{fmt, str};

use zerocopy::FromBytes;

use super::layout::{
    About, CHECKSUM_LEN, Context, Header, IDS, Layout, Literal, MAGIC, OLD_IDS, Record, Run, Slot,
    VERSION,
};
use super::lookup::Probe;
use super::{Bytes, DataHash, GameRuleDecls};
use crate::table::index;
use crate::{KindName, RuleKind, RuleValue, key};

/// Why some bytes are not a usable bundle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BundleError {
    /// They do not start as a bundle does.
    NotABundle,
    /// The bundle has this format version, which this release does not read.
    UnsupportedVersion(u32),
    /// The bundle is shorter or longer than its header says.
    WrongLength,
    /// The bytes have changed since they were written.
    ChecksumMismatch,
    /// The checksum holds, but the content contradicts itself.
    Malformed,
}

pub(super) fn verify(owner: Bytes<'_>) -> Result<GameRuleDecls<'_>, BundleError> {
    let bytes = owner.get();
    let after_magic = bytes.strip_prefix(&MAGIC).ok_or(BundleError::NotABundle)?;
    let version = u32::from_le_bytes(*after_magic.first_chunk().ok_or(BundleError::WrongLength)?);
    if version != VERSION {
        return Err(BundleError::UnsupportedVersion(version));
    }
    let (header, _) = Header::read_from_prefix(bytes).map_err(|_| BundleError::WrongLength)?;
    let layout = Layout::new(&header);
    if layout.size != bytes.len() {
        return Err(BundleError::WrongLength);
    }
    let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_LEN);
    if blake3::hash(content) != *checksum {
        return Err(BundleError::ChecksumMismatch);
    }
    let (seed, data_hash) = (header.seed.get(), DataHash(header.data_hash));
    let decls = GameRuleDecls { bytes: owner, layout, seed, data_hash };
    if is_well_formed(&decls) { Ok(decls) } else { Err(BundleError::Malformed) }
}

fn is_well_formed(decls: &GameRuleDecls) -> bool {
    let (bytes, layout) = (decls.as_bytes(), &decls.layout);
    let Ok(texts) = str::from_utf8(layout.texts.of(bytes)) else { return false };
    let verifier = Verifier { decls, bytes, layout, texts };
    // Later checks read through what earlier ones have proved.
    texts.len() < 1 << 31
        && layout.keys.of(bytes).iter().fold(true, |all, &byte| all & key::is_key_byte(byte))
        && verifier.sets()
        && verifier.lookup()
        && layout.records.of(bytes).iter().enumerate().all(|(at, rule)| verifier.record(at, rule))
        && layout.abouts.of(bytes).iter().all(|about| verifier.about(about))
        && layout.contexts.of(bytes).iter().all(|context| verifier.context(context))
        && layout.mods.of(bytes).iter().all(|&name| verifier.text(name))
        && verifier.migrations()
}

struct Verifier<'a> {
    decls: &'a GameRuleDecls<'a>,
    bytes: &'a [u8],
    layout: &'a Layout,
    texts: &'a str,
}

impl Verifier<'_> {
    /// Sets follow one another among the members, and each is sorted.
    fn sets(&self) -> bool {
        let (sets, keys) = (self.layout.sets.of(self.bytes), self.layout.keys.of(self.bytes));
        let mut rest = self.layout.members.of(self.bytes);
        let all_sorted = sets.iter().all(|set| {
            let start = self.layout.members.len() - rest.len();
            let Some(members) = rest.split_off(..index(set.members.len)) else { return false };
            index(set.members.start) == if members.is_empty() { 0 } else { start }
                && members
                    .iter()
                    .all(|member| self.key(member.key) && index(member.by_name) < members.len())
                && members.is_sorted_by(|a, b| keys[a.key.range()] < keys[b.key.range()])
        });
        let len = |set: usize| sets.get(set).map(|set| index(set.members.len));
        all_sorted
            && len(IDS) == Some(self.layout.records.len())
            && len(OLD_IDS) == Some(self.layout.successors.len())
    }

    /// Each slot has a rule and its id, and every id leads to its own rule.
    fn lookup(&self) -> bool {
        let ids = self.decls.ids();
        let is_true =
            |slot: &Slot| ids.members.get(index(slot.rule)).is_some_and(|id| id.key == slot.id);
        self.layout.slots.of(self.bytes).iter().all(is_true)
            && (0..ids.len()).all(|rule| {
                index(self.decls.slot_of(&Probe::new(ids.get_bytes(rule))).rule) == rule
            })
    }

    /// The default fits the kind.
    fn record(&self, at: usize, record: &Record) -> bool {
        let (low, high, cell) = (record.low.get(), record.high.get(), record.default.get());
        let fits = |value| self.decls.at(at).kind().check(value).is_ok();
        record.flags & !Record::ALL_FLAGS == 0
            && match KindName::ALL.get(usize::from(record.kind)) {
                Some(KindName::Bool) => cell <= 1,
                Some(KindName::Int) => fits(RuleValue::Int(cell as i64)),
                Some(KindName::Float) => {
                    [low, high].into_iter().all(|bound| f64::from_bits(bound).is_finite())
                        && fits(RuleValue::Float(f64::from_bits(cell)))
                }
                Some(KindName::Text) => {
                    high <= RuleKind::MAX_TEXT_LEN as u64
                        && self
                            .texts
                            .get(Run::from_cell(cell).range())
                            .map(RuleValue::Text)
                            .is_some_and(fits)
                }
                Some(KindName::Enum | KindName::Key) => {
                    low < self.layout.sets.len() as u64
                        && cell
                            < self.layout.sets.at(self.bytes, low as usize).members.len.get().into()
                }
                None => false,
            }
    }

    fn about(&self, about: &About) -> bool {
        self.text(about.title)
            && self.text(about.description)
            && index(about.context) < self.layout.contexts.len()
    }

    fn context(&self, context: &Context) -> bool {
        self.text(context.category)
            && self.text(context.declared_by)
            && self.key(context.registry)
            && context.patched_by.range().end <= self.layout.mods.len()
            && context.items.range().end <= self.layout.items.len()
    }

    fn migrations(&self) -> bool {
        let Layout { successors, items, mappings, records, .. } = self.layout;
        successors.of(self.bytes).iter().all(|successor| index(successor.rule) < records.len())
            && items
                .of(self.bytes)
                .iter()
                .all(|item| self.key(item.id) && item.mappings.range().end <= mappings.len())
            && mappings.of(self.bytes).iter().all(|entry| {
                self.literal(entry.from)
                    && (entry.to.kind == Literal::NOTHING || self.literal(entry.to))
            })
    }

    fn literal(&self, literal: Literal) -> bool {
        match KindName::ALL.get(usize::from(literal.kind)) {
            Some(KindName::Bool | KindName::Int | KindName::Float) => true,
            Some(_) => self.text(Run::from_cell(literal.cell.get())),
            None => false,
        }
    }

    fn key(&self, run: Run) -> bool {
        index(run.len) <= key::MAX_LEN && run.range().end <= self.layout.keys.len()
    }

    fn text(&self, run: Run) -> bool {
        self.texts.get(run.range()).is_some()
    }
}

impl fmt::Display for BundleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotABundle => f.write_str("not a game-rule bundle"),
            Self::UnsupportedVersion(version) => write!(
                f,
                "the bundle has format version {version}, and this release reads version {VERSION}"
            ),
            Self::WrongLength => f.write_str("the bundle is cut short, or has bytes added"),
            Self::ChecksumMismatch => {
                f.write_str("the bundle is damaged: its checksum does not match")
            }
            Self::Malformed => {
                f.write_str("the bundle is damaged: its tables contradict each other")
            }
        }
    }
}

impl core::error::Error for BundleError {}
