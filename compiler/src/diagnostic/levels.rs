use std::collections::BTreeMap;

use super::{Code, Severity};
use crate::source::Ownership;

/// What a lint does when it finds something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Nothing.
    Allow,
    /// It reports a warning.
    Warn,
    /// It reports an error.
    Deny,
}

/// The level of every lint.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    lints: BTreeMap<Code, Level>,
    warnings: Option<Level>,
}

impl Levels {
    /// Sets a lint's level. Codes that are not lints stay errors.
    pub fn set(&mut self, lint: Code, level: Level) {
        self.lints.insert(lint, level);
    }

    /// Sets the level of every lint that would otherwise warn.
    pub fn set_warnings(&mut self, level: Level) {
        self.warnings = Some(level);
    }

    /// A lint's own level, as set or by default.
    pub fn get(&self, lint: Code) -> Option<Level> {
        lint.lint_level().map(|default| *self.lints.get(&lint).unwrap_or(&default))
    }

    /// How a finding is reported, if at all. In a dependency, only what would fail that mod's own
    /// build by default is.
    pub(crate) fn severity(&self, code: Code, ownership: Ownership) -> Option<Severity> {
        let Some((default, level)) = code.lint_level().zip(self.get(code)) else {
            return Some(Severity::Error);
        };
        if ownership == Ownership::Dependency && (default, level) != (Level::Deny, Level::Deny) {
            return None;
        }
        match self.warnings.filter(|_| level == Level::Warn).unwrap_or(level) {
            Level::Allow => None,
            Level::Warn => Some(Severity::Warning),
            Level::Deny => Some(Severity::Error),
        }
    }
}
