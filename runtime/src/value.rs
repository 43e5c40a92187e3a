use core::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use crate::text::Escaped;

/// The value of a rule.
///
/// It displays as the console reads it: text in quotes, a float with its point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum RuleValue<'a> {
    /// Of a Bool rule.
    Bool(bool),
    /// Of an Int rule. A Float rule takes one too, if it converts exactly.
    Int(i64),
    /// Of a Float rule.
    Float(f64),
    /// Of a Text rule.
    Text(&'a str),
    /// Of an Enum or Key rule: a full key.
    Key(&'a str),
}

impl From<bool> for RuleValue<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for RuleValue<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<f64> for RuleValue<'_> {
    fn from(value: f64) -> Self {
        Self::Float(value)
    }
}

impl<'a> From<&'a str> for RuleValue<'a> {
    fn from(value: &'a str) -> Self {
        Self::Text(value)
    }
}

impl fmt::Display for RuleValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Key(key) => write!(f, "{}", Escaped(key)),
            Self::Text(text) => {
                f.write_char('"')?;
                for c in text.chars() {
                    let slash = if matches!(c, '"' | '\\') { "\\" } else { "" };
                    write!(f, "{slash}{}", Escaped(c))?;
                }
                f.write_char('"')
            }
        }
    }
}

/// The float that equals an integer, if there is one.
pub(crate) fn exact_float(int: i64) -> Option<f64> {
    (int as f64 as i128 == i128::from(int)).then_some(int as f64)
}
