//! Loading a world's rules at boot.

use std::fmt;

use gamerule_runtime::text::Escaped;
use gamerule_runtime::{
    GameRuleDecls, GameRules, Limits, LimitsError, LoadWarning, RowKey, RuleScope,
};

use crate::seam::borrowed;
use crate::{SaveStore, Table, legacy};

/// Loads a world's rules, from its rows or, if it has none, from its legacy blob. It writes
/// nothing. `warn` hears of everything that does not load as it was saved.
pub fn seed_game_rules<'a, S: SaveStore>(
    store: &S,
    decls: GameRuleDecls<'a>,
    limits: Limits,
    mut warn: impl FnMut(SeedWarning),
) -> Result<GameRules<'a>, SeedError<S::Error>> {
    let mut rows = store.rows(Table::Rules).map_err(SeedError::Store)?;
    if rows.is_empty()
        && let Some(blob) = store.legacy_blob().map_err(SeedError::Store)?
    {
        rows.insert(
            RowKey::new(RuleScope::World).to_string(),
            legacy::import(&blob, &decls, &mut warn),
        );
    }
    Ok(GameRules::load(decls, limits, borrowed(&rows), |warning| warn(SeedWarning::Load(warning)))?)
}

/// Why a world's rules could not be loaded. Do not run or save the world without them.
#[derive(Debug, thiserror::Error)]
pub enum SeedError<E> {
    /// The database failed.
    #[error("cannot load the game rules: {0}")]
    Store(E),
    /// They do not fit the limits.
    #[error(transparent)]
    Limits(#[from] LimitsError),
}

/// Something saved that did not load just as it was. It displays as one line for an admin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SeedWarning<'a> {
    /// About a row, or a value.
    Load(LoadWarning<'a>),
    /// The legacy blob cannot be read, for this reason, so nothing is imported.
    LegacyBlob(&'a str),
    /// No rule is declared for this name in the legacy blob.
    LegacyName(&'a str),
    /// This name in the legacy blob has something that no rule takes, such as a list.
    LegacyValue(&'a str),
}

impl fmt::Display for SeedWarning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load(warning) => warning.fmt(f),
            Self::LegacyBlob(why) => {
                write!(f, "the legacy rules are not imported: {}", Escaped(why))
            }
            Self::LegacyName(name) => {
                write!(f, "the legacy rule `{}` is dropped: no mod declares it", Escaped(name))
            }
            Self::LegacyValue(name) => {
                write!(
                    f,
                    "the legacy rule `{}` is dropped: its value cannot be read",
                    Escaped(name)
                )
            }
        }
    }
}
