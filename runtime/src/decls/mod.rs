//! The bundle: its layout, its verifier and writer, and the view that reads it in place.

mod hash;
mod key_set;
mod layout;
mod lookup;
mod replacement;
mod rule;
mod verify;
#[cfg(feature = "writer")]
pub mod writer;

use core::fmt;

pub use hash::DataHash;
pub use key_set::KeySet;
pub(crate) use layout::Run;
pub use replacement::Replacement;
pub use rule::{Role, RuleDecl};
pub use verify::BundleError;

use crate::table::index;
use crate::text::closest;
use crate::wire::verified_str;
use crate::{InlineKey, RuleError, RuleErrorKind, RuleValue};
use layout::{IDS, Layout, OLD_IDS, Slot};
use lookup::Probe;

/// The declared rules: a verified view of a compiled bundle. Clones share the bytes.
///
/// ```
/// use gamerule_runtime::{GameRuleDecls, RuleValue};
///
/// # let builtin = GameRuleDecls::builtin();
/// # let bundle = builtin.as_bytes();
/// let decls = GameRuleDecls::from_bytes(bundle)?;
/// assert_eq!(decls.parse("manifold:do-daylight-cycle", "False")?, RuleValue::Bool(false));
/// println!("{} rules, data hash {}", decls.iter().len(), decls.data_hash());
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct GameRuleDecls<'a> {
    bytes: Bytes<'a>,
    layout: Layout,
    seed: u64,
    data_hash: DataHash,
}

#[derive(Clone)]
enum Bytes<'a> {
    Borrowed(&'a [u8]),
    #[cfg(feature = "alloc")]
    Owned(alloc::sync::Arc<[u8]>),
}

impl GameRuleDecls<'static> {
    /// The engine's own rules, for a host that compiles no mods: `manifold:do-daylight-cycle`.
    pub fn builtin() -> Self {
        Self::from_bytes(include_bytes!("builtin.bundle")).expect("the built-in bundle is valid")
    }

    /// As [`from_bytes`](Self::from_bytes), keeping the bytes.
    #[cfg(feature = "alloc")]
    pub fn from_owned(bundle: impl Into<alloc::sync::Arc<[u8]>>) -> Result<Self, BundleError> {
        verify::verify(Bytes::Owned(bundle.into()))
    }
}

impl<'a> GameRuleDecls<'a> {
    /// The bytes that every bundle starts with.
    pub const MAGIC: [u8; 8] = layout::MAGIC;

    /// Verifies a bundle, at any alignment, so that no later call can fail on its content.
    pub fn from_bytes(bundle: &'a [u8]) -> Result<Self, BundleError> {
        verify::verify(Bytes::Borrowed(bundle))
    }

    /// The bundle, to write to a file or to send to a peer whose data hash differs.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        self.bytes.get()
    }

    /// The value that servers and clients compare at the handshake.
    #[inline]
    pub fn data_hash(&self) -> DataHash {
        self.data_hash
    }

    /// Every rule, sorted by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = RuleDecl<'_>> + Clone {
        (0..self.layout.records.len()).map(|index| self.at(index))
    }

    /// Every rule's id.
    pub fn ids(&self) -> KeySet<'_> {
        self.set(IDS)
    }

    /// The rule with exactly this id.
    #[inline(always)]
    pub fn get(&self, id: &str) -> Option<RuleDecl<'_>> {
        self.get_by_bytes(id.as_bytes())
    }

    /// The rule that a person means: by its id or, if no other rule has it, the name after the
    /// colon, in any letter case. Failing those, an old id works if it was replaced with no `map`.
    ///
    /// It does not search for the closest key; [`explain`](Self::explain) adds that.
    pub fn find(&self, typed: &str) -> Result<RuleDecl<'_>, RuleError> {
        let name = key_set::lower_case(typed);
        let only = |set: KeySet| {
            let mut ranks = set.matching_ranks(&name);
            match (ranks.next(), ranks.next()) {
                (rank, None) => Ok(rank),
                _ => Err(RuleError::new(typed, RuleErrorKind::Ambiguous)),
            }
        };
        if let Some(rank) = only(self.ids())? {
            return Ok(self.at(rank));
        }
        let old_ids = self.set(OLD_IDS);
        match only(old_ids)?.and_then(|rank| self.successor(old_ids.get(rank))) {
            Some((rule, item)) if item.map().len() == 0 => Ok(rule),
            Some((rule, _)) => Err(replaced(typed, rule)),
            None => Err(RuleError::unknown(typed)),
        }
    }

    /// The ids that a name which [`find`](Self::find) calls ambiguous can stand for.
    pub(crate) fn candidates(&self, typed: &str) -> impl Iterator<Item = &str> + Clone {
        let live = self.ids().matching_any_case(typed);
        let set = if live.clone().next().is_some() { IDS } else { OLD_IDS };
        self.set(set).matching_any_case(typed)
    }

    /// The declared id that is most like `typed`, ignoring case and separators. It reads every id.
    pub(crate) fn suggest(&self, typed: &str) -> Option<&str> {
        closest(typed, self.ids().iter()).map(|closest| closest.name)
    }

    /// Reads console text by the kind of the rule with this id, and checks the value.
    pub fn parse<'v>(&'v self, id: &str, text: &'v str) -> Result<RuleValue<'v>, RuleError> {
        self.require(id)?.kind().parse(text).map_err(|misfit| RuleError::misfit(id, misfit))
    }

    /// The rule that replaces an id which is no longer declared, and the item that says so.
    pub fn successor(&self, old_id: &str) -> Option<(RuleDecl<'_>, Replacement<'_>)> {
        let rank = self.set(OLD_IDS).rank(old_id)?;
        let successor = self.layout.successors.at(self.as_bytes(), rank);
        let rule = self.at(index(successor.rule));
        Some((rule, rule.item(index(successor.item))?))
    }

    /// As [`get`](Self::get), with an error that says which id to use instead.
    #[inline]
    pub(crate) fn require(&self, id: &str) -> Result<RuleDecl<'_>, RuleError> {
        self.get(id).ok_or_else(|| self.explain_unknown(id))
    }

    #[cold]
    fn explain_unknown(&self, id: &str) -> RuleError {
        if let Some((rule, _)) = self.successor(id) {
            return replaced(id, rule);
        }
        RuleError::new(id, RuleErrorKind::Unknown { closest: self.suggest(id).map(InlineKey::new) })
    }

    #[inline(always)]
    pub(crate) fn get_by_bytes(&self, id: &[u8]) -> Option<RuleDecl<'_>> {
        let probe = Probe::new(id);
        let slot = self.slot_of(&probe);
        probe.matches(self.key_bytes(slot.id)).then(|| self.at(index(slot.rule)))
    }

    /// The only slot that can have this id.
    #[inline(always)]
    fn slot_of(&self, id: &Probe) -> &Slot {
        let (bytes, Layout { pilots, slots, .. }) = (self.as_bytes(), &self.layout);
        let hash = id.hash(self.seed);
        let pilot = pilots.at(bytes, lookup::bucket(hash, pilots.len())).get();
        slots.at(bytes, lookup::slot(hash, pilot, slots.len()))
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> RuleDecl<'_> {
        RuleDecl { decls: self, index }
    }

    #[inline]
    fn set(&self, index: usize) -> KeySet<'_> {
        let bytes = self.as_bytes();
        let set = self.layout.sets.at(bytes, index);
        let members = &self.layout.members.of(bytes)[set.members.range()];
        KeySet { members, bytes: self.layout.keys.of(bytes), digest: &set.digest }
    }

    #[inline]
    fn key_bytes(&self, run: Run) -> &[u8] {
        self.layout.keys.part(self.as_bytes(), index(run.start), index(run.len))
    }

    #[inline]
    pub(crate) fn text_bytes(&self, run: Run) -> &[u8] {
        self.layout.texts.part(self.as_bytes(), index(run.start), index(run.len))
    }

    fn text(&self, run: Run) -> &str {
        verified_str(self.text_bytes(run))
    }
}

fn replaced(old_id: &str, rule: RuleDecl) -> RuleError {
    RuleError::new(old_id, RuleErrorKind::Replaced { by: InlineKey::new(rule.id()) })
}

impl Bytes<'_> {
    #[inline]
    fn get(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            #[cfg(feature = "alloc")]
            Self::Owned(bytes) => bytes,
        }
    }
}

impl fmt::Debug for GameRuleDecls<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GameRuleDecls({} rules, {})", self.iter().len(), self.data_hash)
    }
}
