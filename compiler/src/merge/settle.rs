//! Deciding one field among the patches that set it.

use std::collections::HashSet;

use gamerule_runtime::RuleValue;
use gamerule_runtime::writer::MapKey;

use super::Part;
use super::rule::Merge;
use crate::diagnostic::{list, quote};
use crate::source::Ownership;
use crate::syntax::Node;
use crate::{Code, Diagnostic, Field};

/// One entry's value for one field.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s> {
    pub(super) part: Part<'s>,
    pub(super) node: Node<'s>,
    pub(super) value: RuleValue<'s>,
}

/// What settings are about.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Field(Field),
    /// Whether an Enum has this option.
    Option(&'a str),
}

impl Setting<'_> {
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        MapKey::new(self.value) == MapKey::new(other.value)
    }
}

impl<'s> Merge<'_, 's> {
    /// The settings that no later mod overrides, of which the last wins. They come in the order applied.
    pub(super) fn settle(
        &mut self,
        subject: Subject,
        mut settings: Vec<Setting<'s>>,
    ) -> Vec<Setting<'s>> {
        if settings.len() < 2 {
            return settings;
        }
        settings.dedup_by(|second, first| {
            let is_same_mod = first.part.author == second.part.author;
            if is_same_mod && !first.agrees_with(second) {
                self.fail(self.contradiction(subject, first, second));
            } else if is_same_mod && second.part.entry.allows(Code::PatchConflict) {
                *first = *second;
            }
            is_same_mod
        });
        // The declaring mod's patches come before all others.
        if settings.len() > 1 && settings[0].part.author == self.declaration.author {
            settings.remove(0);
        }
        let latest = self.pack.order.latest(settings.iter().map(|setting| setting.part.author));
        settings.retain(|setting| latest.contains(&setting.part.author));
        settings.sort_by_key(|setting| setting.part.author);

        let insisting: Vec<_> = settings
            .iter()
            .filter(|setting| !setting.part.entry.allows(Code::PatchConflict))
            .copied()
            .collect();
        if insisting.iter().any(|setting| !setting.agrees_with(&insisting[0])) {
            let verb = |setting: &Setting| match (subject, setting.value) {
                (Subject::Option(_), RuleValue::Bool(true)) => "adds it".into(),
                (Subject::Option(_), _) => "removes it".into(),
                (Subject::Field(_), _) => {
                    format!("sets it to {}", quote(setting.node.span().text()))
                }
            };
            self.conflict(&insisting, &format!("disagree on {}", self.name(subject)), verb);
        }
        settings
    }

    /// A lock with no default of its own would freeze whatever a stranger happened to set.
    ///
    /// It takes every patched default in the order applied, and then those that survive.
    pub(super) fn check_locks(
        &mut self,
        locks: &[Setting<'s>],
        [patched, survivors]: [&[Setting<'s>]; 2],
        declared_default: RuleValue<'s>,
    ) {
        let Some(default) = survivors.last().filter(|_| !locks.is_empty()) else { return };
        let (order, declarer) = (self.pack.order, self.declaration.author);
        let knows = |lock: &Setting, default: &Setting| {
            let authors = [lock.part.author, default.part.author];
            authors.contains(&declarer) || order.are_ordered(authors[0], authors[1])
        };
        let meant_by = |lock: &Setting| {
            let is_earlier = |other: &&Setting| {
                let [theirs, ours] = [other, lock].map(|one| order.position(one.part.author));
                other.part.author == declarer || theirs < ours && knows(lock, other)
            };
            patched.iter().rfind(is_earlier).map_or(declared_default, |setting| setting.value)
        };
        let with_default: HashSet<_> = patched.iter().map(|setting| setting.part.author).collect();
        let allows = |setting: &Setting| setting.part.entry.allows(Code::PatchConflict);
        let blind = locks.iter().find(|lock| {
            lock.value == true.into()
                && !allows(lock)
                && !allows(default)
                && !with_default.contains(&lock.part.author)
                && !survivors.iter().any(|other| other.agrees_with(default) && knows(lock, other))
                && meant_by(lock) != default.value
        });
        if let Some(&lock) = blind {
            let verb = |setting: &Setting| match setting.part.author == lock.part.author {
                true => "locks it, and gives no default".into(),
                false => format!("changes the default to {}", quote(setting.node.span().text())),
            };
            self.conflict(
                &[*default, lock],
                &format!("disagree on the value that `{}` is locked to", self.id),
                verb,
            );
        }
    }

    fn conflict(
        &mut self,
        settings: &[Setting<'s>],
        about: &str,
        verb: impl Fn(&Setting) -> String,
    ) {
        let mods = self.pack.mods;
        let author = |setting: &Setting| &mods[setting.part.author];
        if settings.iter().any(|setting| author(setting).is_adrift) || mods.may_patch(self.id) {
            self.is_sound = false;
            return;
        }
        // The primary label is one that the user can do something about.
        let mut sides = settings.to_vec();
        sides.sort_by_key(|setting| author(setting).ownership);
        let ownership = sides.first().map_or(Ownership::Own, |setting| author(setting).ownership);
        self.is_sound &= !self.report.lint(Code::PatchConflict, ownership, || {
            let ids = || sides.iter().map(|setting| author(setting).id);
            let problem = Diagnostic::new(
                Code::PatchConflict,
                format!("the mods {} {about}", list(ids(), "and")),
            );
            let others: Vec<_> = ids().skip(1).take(14).map(|id| format!("{id:?}")).collect();
            let help = format!(
                "neither comes after the other. To let {} win, put `after: [{}]` \
                 in its `mod.ron`; or set this in a mod that comes after them all",
                quote(author(&sides[0]).id),
                others.join(", "),
            );
            sides.iter().fold(problem.help(help), |problem, setting| {
                problem.label(
                    setting.node.span(),
                    format!("{} {}", quote(author(setting).id), verb(setting)),
                )
            })
        });
    }

    fn contradiction(&self, subject: Subject, first: &Setting, second: &Setting) -> Diagnostic {
        let author = quote(self.pack.mods[first.part.author].id);
        Diagnostic::new(
            Code::DuplicateField,
            format!("the mod {author} contradicts itself on {}", self.name(subject)),
        )
        .label(second.node.span(), "")
        .label(first.node.span(), "it says otherwise here")
        .help("a mod's patches have no order among themselves, so keep one of these")
    }

    fn name(&self, subject: Subject) -> String {
        match subject {
            Subject::Field(field) => format!("the `{}` of `{}`", field.as_str(), self.id),
            Subject::Option(option) => format!("whether `{}` has the option `{option}`", self.id),
        }
    }
}
