//! Kinds, and the one check that every value passes.

use core::fmt;
use core::num::IntErrorKind;

use crate::value::exact_float;
use crate::{KeySet, RuleValue};

/// What values a rule takes. A bound that the author left out holds its type's extreme.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuleKind<'a> {
    /// `true` or `false`.
    Bool,
    /// A whole number in an inclusive range.
    Int {
        /// The smallest value.
        min: i64,
        /// The largest value.
        max: i64,
    },
    /// A finite number in an inclusive range.
    Float {
        /// The smallest value.
        min: f64,
        /// The largest value.
        max: f64,
    },
    /// One line of text.
    Text {
        /// The greatest length, in UTF-8 bytes.
        max_len: usize,
    },
    /// One of the rule's own options.
    Enum(KeySet<'a>),
    /// One of a registry's members.
    Key(KeySet<'a>),
}

/// A kind without its parameters. The numbers are those of the bundle and the data hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the variants of `RuleKind`")]
pub enum KindName {
    Bool = 0,
    Int = 1,
    Float = 2,
    Text = 3,
    Enum = 4,
    Key = 5,
}

/// Why a value does not fit a kind. It displays as what the rule takes, after the rule's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// The value is not of this kind.
    WrongType(KindName),
    /// The value is outside this range of an Int rule.
    IntOutOfRange(i64, i64),
    /// The value is outside this range of a Float rule.
    FloatOutOfRange(f64, f64),
    /// The value is NaN or infinite.
    NotFinite,
    /// The value is an integer that no float equals.
    Inexact,
    /// The text is longer than this many bytes.
    TooLong(usize),
    /// The text holds a line break or another control character.
    NotOneLine,
    /// The key is not among an Enum rule's options.
    NotInEnum,
    /// The key is not in a Key rule's registry.
    NotInRegistry,
    /// Several allowed keys have this name after their colon.
    Ambiguous,
}

impl<'a> RuleKind<'a> {
    /// The greatest `max_len` that a Text rule can have.
    pub const MAX_TEXT_LEN: usize = 4096;

    /// The kind without its parameters.
    pub fn name(&self) -> KindName {
        match self {
            Self::Bool => KindName::Bool,
            Self::Int { .. } => KindName::Int,
            Self::Float { .. } => KindName::Float,
            Self::Text { .. } => KindName::Text,
            Self::Enum(_) => KindName::Enum,
            Self::Key(_) => KindName::Key,
        }
    }

    /// The allowed keys of an Enum or Key rule.
    pub fn keys(&self) -> Option<KeySet<'a>> {
        match *self {
            Self::Enum(keys) | Self::Key(keys) => Some(keys),
            _ => None,
        }
    }

    /// The lower and upper bound of a number, each if it excludes anything.
    pub fn bounds(&self) -> [Option<RuleValue<'static>>; 2] {
        fn bound<T: PartialEq + Into<RuleValue<'static>>>(
            bound: T,
            extreme: T,
        ) -> Option<RuleValue<'static>> {
            (bound != extreme).then(|| bound.into())
        }
        match *self {
            Self::Int { min, max } => [bound(min, i64::MIN), bound(max, i64::MAX)],
            Self::Float { min, max } => [bound(min, f64::MIN), bound(max, f64::MAX)],
            _ => [None, None],
        }
    }

    /// Checks a value, and returns it as a rule of this kind holds it.
    ///
    /// ```
    /// use gamerule_runtime::{Misfit, RuleKind, RuleValue};
    ///
    /// let chance = RuleKind::Float { min: 0.0, max: 1.0 };
    /// assert_eq!(chance.check(RuleValue::Int(1)), Ok(RuleValue::Float(1.0)));
    /// assert_eq!(chance.check(RuleValue::Float(f64::NAN)), Err(Misfit::NotFinite));
    /// ```
    #[inline(always)]
    pub fn check<'v>(&self, value: RuleValue<'v>) -> Result<RuleValue<'v>, Misfit> {
        use RuleValue::{Bool, Float, Int, Key, Text};
        let breaks_line = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        let value = match (self, value) {
            (Self::Float { .. }, Int(n)) => Float(exact_float(n).ok_or(Misfit::Inexact)?),
            _ => value,
        };
        match (*self, value) {
            (Self::Int { min, max }, Int(n)) if n < min || n > max => {
                Err(Misfit::IntOutOfRange(min, max))
            }
            (Self::Float { .. }, Float(x)) if !x.is_finite() => Err(Misfit::NotFinite),
            (Self::Float { min, max }, Float(x)) if x < min || x > max => {
                Err(Misfit::FloatOutOfRange(min, max))
            }
            // Adding zero turns -0.0 into 0.0, so that equal values have equal bytes.
            (Self::Float { .. }, Float(x)) => Ok(Float(x + 0.0)),
            (Self::Text { max_len }, Text(text)) if text.len() > max_len => {
                Err(Misfit::TooLong(max_len))
            }
            (Self::Text { .. }, Text(text)) if text.contains(breaks_line) => {
                Err(Misfit::NotOneLine)
            }
            (Self::Enum(keys) | Self::Key(keys), Key(key)) if !keys.contains(key) => {
                Err(self.absent_key())
            }
            (Self::Bool, Bool(_))
            | (Self::Int { .. }, Int(_))
            | (Self::Text { .. }, Text(_))
            | (Self::Enum(_) | Self::Key(_), Key(_)) => Ok(value),
            _ => Err(Misfit::WrongType(self.name())),
        }
    }

    /// Checks a value as someone wrote it in a file, where a string can also stand for an allowed
    /// key: in full, or by the name after its colon if only one key has it.
    pub fn resolve<'v>(&self, written: RuleValue<'v>) -> Result<RuleValue<'v>, Misfit>
    where
        'a: 'v,
    {
        match (self.keys(), written) {
            (Some(keys), RuleValue::Text(name)) => self.only(keys.matching(name)),
            _ => self.check(written),
        }
    }

    fn only(&self, mut matches: impl Iterator<Item = &'a str>) -> Result<RuleValue<'a>, Misfit> {
        match (matches.next(), matches.next()) {
            (Some(key), None) => Ok(RuleValue::Key(key)),
            (Some(_), Some(_)) => Err(Misfit::Ambiguous),
            (None, _) => Err(self.absent_key()),
        }
    }

    fn absent_key(&self) -> Misfit {
        if matches!(self, Self::Enum(_)) { Misfit::NotInEnum } else { Misfit::NotInRegistry }
    }

    /// Reads and checks a value typed at the console, where letter case matters only in text.
    pub(crate) fn parse(&self, text: &'a str) -> Result<RuleValue<'a>, Misfit> {
        let wrong_type = Misfit::WrongType(self.name());
        let value = match *self {
            Self::Bool if text.eq_ignore_ascii_case("true") => RuleValue::Bool(true),
            Self::Bool if text.eq_ignore_ascii_case("false") => RuleValue::Bool(false),
            Self::Bool => return Err(wrong_type),
            Self::Int { min, max } => {
                RuleValue::Int(text.parse::<i64>().map_err(|error| match error.kind() {
                    IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                        Misfit::IntOutOfRange(min, max)
                    }
                    _ => wrong_type,
                })?)
            }
            Self::Float { .. } => RuleValue::Float(text.parse().map_err(|_| wrong_type)?),
            Self::Text { .. } => RuleValue::Text(text),
            Self::Enum(keys) | Self::Key(keys) => return self.only(keys.matching_any_case(text)),
        };
        self.check(value)
    }

    /// The value in range that is nearest to a number. A float never becomes an integer.
    pub(crate) fn clamp(&self, value: RuleValue<'_>) -> Option<RuleValue<'static>> {
        use RuleValue::{Float, Int};
        let clamped = match (*self, value) {
            (Self::Int { min, max }, Int(n)) => Int(n.max(min).min(max)),
            (Self::Float { min, max }, Int(n)) => Float((n as f64).max(min).min(max)),
            (Self::Float { min, max }, Float(x)) if x.is_finite() => Float(x.max(min).min(max)),
            _ => return None,
        };
        self.check(clamped).ok()
    }
}

/// Displays what the kind takes, such as `a whole number from 0 to 64`.
impl fmt::Display for RuleKind<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text { max_len } => write!(f, "text of at most {max_len} bytes"),
            Self::Enum(keys) | Self::Key(keys) => write!(f, "one of {keys}"),
            _ => {
                f.write_str(self.name().takes())?;
                match self.bounds() {
                    [Some(min), Some(max)] => write!(f, " from {min} to {max}"),
                    [Some(min), None] => write!(f, " of at least {min}"),
                    [None, Some(max)] => write!(f, " of at most {max}"),
                    [None, None] => Ok(()),
                }
            }
        }
    }
}

impl KindName {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 6] =
        [Self::Bool, Self::Int, Self::Float, Self::Text, Self::Enum, Self::Key];

    /// The name that authors write.
    pub fn as_str(self) -> &'static str {
        ["Bool", "Int", "Float", "Text", "Enum", "Key"][self as usize]
    }

    /// The type of the kind's values, in words.
    pub fn takes(self) -> &'static str {
        ["true or false", "a whole number", "a number", "text", "a key", "a key"][self as usize]
    }
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::WrongType(kind) => write!(f, "takes {}", kind.takes()),
            Self::IntOutOfRange(i64::MIN, i64::MAX) => f.write_str("takes a 64-bit whole number"),
            Self::IntOutOfRange(min, max) => write!(f, "takes {}", RuleKind::Int { min, max }),
            Self::FloatOutOfRange(min, max) => write!(f, "takes {}", RuleKind::Float { min, max }),
            Self::NotFinite => f.write_str("takes a finite number"),
            Self::Inexact => f.write_str("takes a number that a 64-bit float holds exactly"),
            Self::TooLong(max_len) => write!(f, "takes {}", RuleKind::Text { max_len }),
            Self::NotOneLine => f.write_str("takes one line of text, with no control characters"),
            Self::NotInEnum => f.write_str("takes one of its options"),
            Self::NotInRegistry => f.write_str("takes a key from its registry"),
            Self::Ambiguous => f.write_str("takes a full key here, since several have that name"),
        }
    }
}

impl core::error::Error for Misfit {}
