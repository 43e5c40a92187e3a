use core::fmt;

use super::storage::Layout;

/// The most that a [`GameRules`](crate::GameRules) may hold. Nothing grows past these.
///
/// ```
/// use gamerule_runtime::Limits;
///
/// const LIMITS: Limits = Limits { rules: 1000, spaces: 16, text_bytes: 16 << 10, dormant_bytes: 16 << 10 };
/// assert!(LIMITS.storage_size() <= 256 << 10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Declared rules.
    pub rules: usize,
    /// Spaces that hold an explicit or dormant value. Other spaces cost nothing.
    pub spaces: usize,
    /// The total length of the explicit values of Text rules.
    pub text_bytes: usize,
    /// The total length of dormant values and their keys, as rows encode them.
    pub dormant_bytes: usize,
}

impl Limits {
    /// Room for a large pack and a few hundred spaces.
    pub const DEFAULT: Self =
        Self { rules: 8192, spaces: 512, text_bytes: 1 << 20, dormant_bytes: 1 << 20 };

    /// The greatest limits that can be asked for.
    pub const MAX: Self =
        Self { rules: 1 << 20, spaces: 1 << 20, text_bytes: 1 << 29, dormant_bytes: 1 << 30 };

    /// The length of the buffer that [`GameRules::new_in`](crate::GameRules::new_in) and
    /// [`load_in`](crate::GameRules::load_in) need: about 8 bytes for each rule in each space.
    pub const fn storage_size(&self) -> usize {
        Layout::new(self).size.saturating_add(self.scratch_size())
    }

    /// Each limit of `self` or `other`, whichever is greater.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self {
            rules: self.rules.max(other.rules),
            spaces: self.spaces.max(other.spaces),
            text_bytes: self.text_bytes.max(other.text_bytes),
            dormant_bytes: self.dormant_bytes.max(other.dormant_bytes),
        }
    }

    /// Room for a load to index two rows.
    pub(crate) const fn scratch_size(&self) -> usize {
        self.rules.saturating_add(64).saturating_mul(8)
    }

    pub(crate) fn validate(self) -> Result<(), LimitsError> {
        Self::MAX.admit(self).map_err(|_| LimitsError::AboveMax)
    }

    /// Checks that `usage` fits. If not, returns the limits in which it would.
    pub(crate) fn admit(self, usage: Self) -> Result<(), Self> {
        if self.max(usage) == self { Ok(()) } else { Err(self.max(usage)) }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rules, spaces, text_bytes, dormant_bytes } = self;
        write!(f, "{rules} rules, {spaces} spaces, {text_bytes} bytes of text and ")?;
        write!(f, "{dormant_bytes} of dormant values")
    }
}

/// Why a [`GameRules`](crate::GameRules) could not be constructed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LimitsError {
    /// The declarations or the saved values do not fit.
    TooLow {
        /// The given limits, raised just enough.
        needed: Limits,
    },
    /// A limit is above [`Limits::MAX`].
    AboveMax,
    /// The caller's buffer is too short, or the allocator has no room.
    NoStorage {
        /// The number of bytes that it takes.
        needed: usize,
    },
}

impl fmt::Display for LimitsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLow { needed } => write!(f, "the game rules need higher limits: {needed}"),
            Self::AboveMax => write!(f, "the limits can be at most {}", Limits::MAX),
            Self::NoStorage { needed } => {
                write!(f, "the game rules need {needed} bytes of storage")
            }
        }
    }
}

impl core::error::Error for LimitsError {}
