//! Checking written keys and values, and saying why one is refused.

use gamerule_runtime::key::{self, KeyError};
use gamerule_runtime::{KindName, Misfit, RuleKind, RuleValue};

use super::Report;
use crate::diagnostic::{list, quote};
use crate::syntax::{Node, Type, is_huge_integer, wrong_type};
use crate::{Certainty, Code, Diagnostic};

/// The key that a string stands for, where a bare name takes `namespace`.
pub(super) fn full_key(node: Node, namespace: Option<&str>) -> Result<String, Diagnostic> {
    let written = node.string().unwrap_or_default();
    let full = match namespace.filter(|_| !written.contains(':')) {
        Some(namespace) => [namespace, ":", written].concat(),
        None => written.to_owned(),
    };
    match key::check(&full) {
        Ok(()) => Ok(full),
        Err(KeyError::NoNamespace) => Err(invalid_key(node, KeyError::NoNamespace, None).help(
            "this mod has no namespace of its own: \
             write the key in full, or give the mod an `id` in a `mod.ron`",
        )),
        Err(error) => Err(invalid_key(node, error, None)),
    }
}

/// `namespace` is the one to suggest if the key has none.
pub(super) fn invalid_key(node: Node, error: KeyError, namespace: Option<&str>) -> Diagnostic {
    let (written, span) = (node.string().unwrap_or_default(), node.span());
    let what = if error == KeyError::BadModId && !written.contains(':') { "mod id" } else { "key" };
    let problem =
        Diagnostic::new(Code::InvalidKey, format!("{} is not a valid {what}", quote(written)))
            .label(span.clone(), error.to_string());
    let tidy = to_kebab_case(written);
    let (meant, is_valid) = match namespace.filter(|_| error == KeyError::NoNamespace) {
        Some(namespace) => {
            (format!("{namespace}:{tidy}"), key::check(&format!("{namespace}:{tidy}")).is_ok())
        }
        None if error == KeyError::NoNamespace => {
            return problem
                .help(format!("put the mod's id in front: {}", quote(&format!("my-mod:{tidy}"))));
        }
        None if tidy.contains(':') => (tidy.clone(), key::check(&tidy).is_ok()),
        None => (tidy.clone(), key::check_mod_id(&tidy).is_ok() && tidy != written),
    };
    // Worlds save a key for good, so only its author should pick a spelling.
    let certainty = if tidy == written { Certainty::Certain } else { Certainty::Guess };
    if is_valid {
        problem.help(format!("write `{meant}`")).replace(span, format!("\"{meant}\""), certainty)
    } else {
        problem
    }
}

fn to_kebab_case(written: &str) -> String {
    let (mut kebab, mut previous) = (String::new(), ' ');
    for c in written.trim().chars().take(2 * key::MAX_LEN) {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            kebab.push('-');
        }
        kebab.push(if c == ' ' { '-' } else { c.to_ascii_lowercase() });
        previous = c;
    }
    kebab
}

/// Where in a rule a value is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Default,
    MapTarget,
}

/// A value written for a rule.
#[derive(Clone, Copy)]
pub(super) struct Written<'s> {
    pub(super) rule: &'s str,
    pub(super) node: Node<'s>,
    pub(super) usage: Usage,
}

impl<'s> Written<'s> {
    /// The value, if it is of the kind's type. No patch can change that verdict.
    pub(super) fn typed(self, kind: KindName, report: &mut Report<'s>) -> Option<RuleValue<'s>> {
        let problem = match (kind, self.node.value()) {
            (KindName::Float, Some(RuleValue::Float(x))) if !x.is_finite() => {
                self.refusal(Misfit::NotFinite)
            }
            (KindName::Int, Some(RuleValue::Float(_))) if is_huge_integer(self.node) => {
                self.refusal(Misfit::IntOutOfRange(i64::MIN, i64::MAX))
            }
            (KindName::Bool, value @ Some(RuleValue::Bool(_)))
            | (KindName::Int | KindName::Float, value @ Some(RuleValue::Int(_)))
            | (KindName::Float, value @ Some(RuleValue::Float(_)))
            | (KindName::Text | KindName::Enum | KindName::Key, value @ Some(RuleValue::Text(_))) =>
            {
                return value;
            }
            _ => {
                let wanted =
                    [Type::Bool, Type::Int, Type::Number, Type::Text, Type::Key, Type::Key]
                        [kind as usize];
                match self.usage {
                    Usage::Default => {
                        wrong_type(&format!("the default of `{}`", self.rule), wanted, self.node)
                    }
                    Usage::MapTarget => {
                        let problem = wrong_type(
                            &format!("a new value for `{}`", self.rule),
                            wanted,
                            self.node,
                        );
                        Diagnostic { code: Code::InvalidMigration, ..problem }
                    }
                }
            }
        };
        report.error(problem);
        None
    }

    /// Says that the value does not fit, with the value as its one label.
    pub(super) fn refusal(self, misfit: Misfit) -> Diagnostic {
        let (span, length) = (self.node.span(), self.node.string().map_or(0, str::len));
        let (code, subject) = match self.usage {
            Usage::Default => (Code::InvalidDefault, "its default is"),
            Usage::MapTarget => (Code::InvalidMigration, "its map gives"),
        };
        let label = match misfit {
            Misfit::IntOutOfRange(..) | Misfit::FloatOutOfRange(..) => "out of range".into(),
            Misfit::TooLong(_) => format!("this is {length} bytes long in UTF-8"),
            Misfit::NotInEnum => "not an option".into(),
            Misfit::NotInRegistry => "not in the registry".into(),
            _ => String::new(),
        };
        let message = match misfit {
            Misfit::Ambiguous => format!(
                "several keys of `{}` are named {}",
                self.rule,
                quote(self.node.string().unwrap_or_default())
            ),
            _ => format!("`{}` {misfit}, but {subject} {}", self.rule, quote(span.text())),
        };
        Diagnostic::new(code, message).label(span, label)
    }

    /// Reports a [refusal](Self::refusal), with help on the keys that would do.
    pub(super) fn report(
        self,
        refusal: Diagnostic,
        kind: RuleKind<'s>,
        misfit: Misfit,
        report: &mut Report<'s>,
    ) {
        match (kind.keys().zip(self.node.string()), misfit) {
            (Some((keys, name)), Misfit::Ambiguous) => {
                report.error(refusal.help(format!(
                    "write it in full: {}",
                    list(keys.matching(name).take(14), "or")
                )));
            }
            (Some((keys, _)), _) if keys.is_empty() => {
                report.error(
                    refusal.help(
                        "the registry is empty: give it `keys`, or put entries in its `folder`",
                    ),
                );
            }
            (Some((keys, name)), _) => report.misspelled(
                refusal.help(format!("it takes {kind}")),
                self.node.span(),
                name,
                keys.iter(),
            ),
            (None, _) => report.error(refusal),
        }
    }
}
