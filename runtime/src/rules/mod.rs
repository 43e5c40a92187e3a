//! One world's values.

mod handle;
mod limits;
mod read;
mod spaces;
mod storage;
mod values;
mod write;

use core::fmt;

pub use handle::{Key, Rule, RuleType, SpaceView, Text};
pub use limits::{Limits, LimitsError};
pub use read::Origin;
pub(crate) use storage::{Row, Storage};
pub use write::Revision;

use crate::GameRuleDecls;
use storage::Buffer;

/// The values that a world and its spaces set, over their declarations.
///
/// A space's value is its override, else the world's value, else the default. Nothing allocates
/// after construction. With owned declarations and storage it is `'static + Send + Sync`.
pub struct GameRules<'a> {
    pub(crate) decls: GameRuleDecls<'a>,
    pub(crate) storage: Storage<'a>,
    pub(crate) stats: Stats,
    limits: Limits,
    revision: Revision,
}

/// Counts of what has happened to a [`GameRules`] since its construction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Sets, resets and clears that changed something.
    pub writes: u64,
    /// Sets and resets that returned an error.
    pub refused_writes: u64,
    /// Writes and payloads that were refused because of the limits.
    pub overflows: u64,
    /// Snapshots and scope updates that returned an error.
    pub refused_payloads: u64,
    /// Saved rows that could not be read.
    pub skipped_rows: u64,
    /// Saved values that no longer fit their rule, or gave way to a value under its new id.
    pub dropped_values: u64,
}

impl<'a> GameRules<'a> {
    /// A world with nothing set, kept in the caller's buffer of [`Limits::storage_size`] bytes.
    pub fn new_in(
        storage: &'a mut [u8],
        decls: GameRuleDecls<'a>,
        limits: Limits,
    ) -> Result<Self, LimitsError> {
        Self::load_in(storage, decls, limits, [], |_| {})
    }

    /// A world with nothing set, kept in one allocation.
    #[cfg(feature = "alloc")]
    pub fn new(decls: GameRuleDecls<'a>, limits: Limits) -> Result<Self, LimitsError> {
        Self::load(decls, limits, [], |_| {})
    }

    /// The declarations.
    #[inline]
    pub fn decls(&self) -> &GameRuleDecls<'a> {
        &self.decls
    }

    /// The limits given at construction.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// How much of each limit is in use.
    pub fn usage(&self) -> Limits {
        self.storage.usage
    }

    /// The counters.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// For limits that admit the declarations, and a buffer that is long enough for them.
    pub(crate) fn borrowing(bytes: &'a mut [u8], decls: GameRuleDecls<'a>, limits: Limits) -> Self {
        Self::with_buffer(Buffer::Borrowed(bytes), decls, limits)
    }

    /// For limits that admit the declarations. Zeroed memory costs nothing until a space uses it.
    #[cfg(feature = "alloc")]
    pub(crate) fn owning(decls: GameRuleDecls<'a>, limits: Limits) -> Result<Self, LimitsError> {
        use zerocopy::FromZeros;
        let needed = Storage::size(&Limits { rules: decls.iter().len(), ..limits });
        let bytes =
            <[u8]>::new_box_zeroed_with_elems(needed).or(Err(LimitsError::NoStorage { needed }))?;
        Ok(Self::with_buffer(Buffer::Owned(bytes), decls, limits))
    }

    fn with_buffer(buffer: Buffer<'a>, decls: GameRuleDecls<'a>, limits: Limits) -> Self {
        let exact = Limits { rules: decls.iter().len(), ..limits };
        let storage = Storage::new(buffer, &exact, decls.iter().map(|rule| rule.default_cell()));
        Self { decls, storage, stats: Stats::default(), limits, revision: Revision::default() }
    }
}

impl fmt::Debug for GameRules<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameRules")
            .field("decls", &self.decls)
            .field("usage", &self.usage())
            .field("revision", &self.revision)
            .finish_non_exhaustive()
    }
}
