//! Finding the rule that each patch changes.

use std::collections::HashSet;

use gamerule_runtime::key;
use rayon::prelude::*;

use super::declarations::{self, Declared};
use super::migration::Claims;
use super::value::invalid_key;
use super::{ENGINE, Mods, Order, Part, Report};
use crate::syntax::Form;
use crate::{Certainty, Code, Diagnostic, Field};

pub(super) struct Patches<'s> {
    /// By rule, and for each rule in the order applied.
    parts: Vec<Part<'s>>,
    /// The index of each part's rule.
    targets: Vec<usize>,
    pub(super) skipped: usize,
}

impl<'s> Patches<'s> {
    pub(super) fn attach(
        mods: &'s Mods<'s>,
        order: &Order,
        rules: &'s [Declared<'s>],
        report: &mut Report<'s>,
    ) -> Self {
        let (mut attached, mut strays) = (Vec::new(), Vec::new());
        for part in mods.parts(Form::Patches) {
            match declarations::find(rules, part.entry.id()) {
                Some(rule) => attached.push((rule, part)),
                None => strays.push(part),
            }
        }

        let mut claims = Claims::default();
        let declarations = rules.par_iter().map(|rule| rule.part).enumerate().with_min_len(1024);
        let replacing = declarations.filter(|(_, part)| part.entry.get(Field::Replaces).is_some());
        (replacing.collect::<Vec<_>>().into_iter())
            .chain(attached.iter().copied())
            .for_each(|(rule, part)| claims.add(rules, rule, part, report));
        let namespaces = match strays.is_empty() {
            true => HashSet::new(),
            false => rules.iter().filter_map(|rule| key::namespace(rule.id)).collect(),
        };
        let mut skipped = 0;
        for part in strays {
            match (Stray { mods, rules, part }).resolve(&claims, &namespaces, report) {
                Resolution::Renamed(rule) => {
                    claims.add(rules, rule, part, report);
                    attached.push((rule, part));
                }
                Resolution::Skipped => skipped += 1,
                Resolution::Failed => {}
            }
        }

        attached.sort_by_key(|&(rule, part)| {
            (rule, part.author != rules[rule].part.author, order.position(part.author))
        });
        let (targets, parts) = attached.into_iter().unzip();
        Self { parts, targets, skipped }
    }

    pub(super) fn of(&self, rule: usize) -> &[Part<'s>] {
        let start = self.targets.partition_point(|&target| target < rule);
        &self.parts[start..]
            [..self.targets[start..].iter().take_while(|&&target| target == rule).count()]
    }

    pub(super) fn all(&self) -> &[Part<'s>] {
        &self.parts
    }
}

/// A patch whose id is not that of a declared rule.
struct Stray<'s> {
    mods: &'s Mods<'s>,
    rules: &'s [Declared<'s>],
    part: Part<'s>,
}

enum Resolution {
    Renamed(usize),
    Skipped,
    Failed,
}

impl<'s> Stray<'s> {
    fn resolve(
        &self,
        claims: &Claims,
        namespaces: &HashSet<&str>,
        report: &mut Report<'s>,
    ) -> Resolution {
        let (entry, author) = (self.part.entry, &self.mods[self.part.author]);
        let (id, span) = (entry.id(), entry.id_node().span());
        let misspelled = |problem, report: &mut Report<'s>| {
            report.misspelled(problem, span.clone(), id, self.rules.iter().map(|rule| rule.id));
            Resolution::Failed
        };
        let namespace = match key::check(id) {
            Ok(()) => key::namespace(id).unwrap_or_default(),
            Err(error) => return misspelled(invalid_key(entry.id_node(), error, None), report),
        };

        if let Some(claim) = claims.get(id) {
            let new = self.rules[claim.rule].id;
            if claim.has_map {
                report.error(
                    Diagnostic::new(Code::UnknownRule, format!("`{id}` was replaced by `{new}`"))
                        .label(span, "")
                        .label(claim.node.span(), "its values are mapped to others here")
                        .help(format!(
                            "patch `{new}` instead, with values as that rule means them"
                        )),
                );
                return Resolution::Failed;
            } else if !entry.allows(Code::OldName) {
                report.lint(Code::OldName, author.ownership, || {
                    Diagnostic::new(Code::OldName, format!("`{id}` is now called `{new}`"))
                        .label(span.clone(), "")
                        .label(claim.node.span(), "renamed here")
                        .help(format!("write `{new}`"))
                        .replace(span.clone(), format!("\"{new}\""), Certainty::Certain)
                });
            }
            return Resolution::Renamed(claim.rule);
        }

        let is_present = self.mods.find(namespace).is_some() || namespaces.contains(namespace);
        if self.mods.may_hide(namespace) {
            Resolution::Failed
        } else if is_present {
            let help = match namespace {
                ENGINE => {
                    "if the game declares it, give the game's exported mod with `--with PATH`"
                }
                _ if namespace == author.id && entry.kind().is_some() => {
                    "to declare a new rule, put it in a file \
                     that ends in `.ron` but not in `.update.ron`"
                }
                _ => "`gamerule list` shows the rules that a mod declares",
            };
            let problem =
                Diagnostic::new(Code::UnknownRule, format!("there is no rule `{id}` to patch"));
            misspelled(problem.label(span.clone(), "").help(help), report)
        } else if author.is_adrift || author.lists(Field::Depends, namespace) {
            Resolution::Failed
        } else if author.lists(Field::After, namespace) {
            if !entry.allows(Code::SkippedPatch) {
                report.lint(Code::SkippedPatch, author.ownership, || {
                    Diagnostic::new(
                        Code::SkippedPatch,
                        format!("this patch is skipped, since the mod `{namespace}` is not here"),
                    )
                    .label(span.clone(), "")
                    .help("to check it, add that mod with `--with PATH`")
                });
            }
            Resolution::Skipped
        } else {
            let problem = Diagnostic::new(
                Code::MissingMod,
                format!("this patch needs the mod `{namespace}`, which is not here"),
            )
            .label(span.clone(), "")
            .help(format!(
                "add that mod with `--with PATH`, \
                 or make it optional with `after: [\"{namespace}\"]` in `mod.ron`"
            ));
            misspelled(problem, report)
        }
    }
}
