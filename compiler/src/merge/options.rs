//! An Enum's options: those declared, and those that patches add and remove.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gamerule_runtime::writer::OwnedKeySet;
use gamerule_runtime::{KeySet, Misfit, RuleKind, RuleValue, key};

use super::MAX_KEYS;
use super::declarations::Declared;
use super::kind::Merged;
use super::rule::Merge;
use super::settle::{Setting, Subject};
use super::value::full_key;
use crate::diagnostic::{list, quote};
use crate::syntax::Node;
use crate::{Code, Diagnostic, Field};

impl<'s> Merge<'_, 's> {
    pub(super) fn declared_options(&mut self, rule: &'s Declared<'s>) -> Option<Merged<'s>> {
        let (entry, was_sound) =
            (self.declaration.entry, std::mem::replace(&mut self.is_sound, true));
        let options: Vec<_> = entry
            .names(Field::Options)
            .filter_map(|(_, node)| Some((self.key(node, key::namespace(self.id))?, node)))
            .collect();
        let set = rule.option_sets[0]
            .get_or_init(|| Box::new(OwnedKeySet::new(options.iter().map(|(key, _)| key.as_str()))))
            .view();
        if set.len() < options.len() {
            let mut seen = HashMap::new();
            for (option, node) in &options {
                if let Some(first) = seen.insert(option, node) {
                    let problem = Diagnostic::new(
                        Code::InvalidKind,
                        format!("`{}` has the option `{option}` twice", self.id),
                    );
                    self.fail(
                        problem
                            .label(node.span(), "")
                            .label(first.span(), "it is here already")
                            .help("remove one of them"),
                    );
                }
            }
        } else if set.is_empty() && self.is_sound {
            let place = entry.get(Field::Options).or(entry.get(Field::Kind))?;
            let problem =
                Diagnostic::new(Code::InvalidKind, format!("`{}` has no options", self.id));
            self.fail(
                problem
                    .label(place.span(), "")
                    .help(r#"list at least one: `Enum(options: ["easy", "hard"])`"#),
            );
        }
        let merged = self.within_limit(set);
        self.is_sound &= was_sound;
        merged
    }

    pub(super) fn patched_options(
        &mut self,
        rule: &'s Declared<'s>,
        declared: KeySet<'s>,
    ) -> Option<Merged<'s>> {
        let patches = self.patches.clone();
        let mut edits = BTreeMap::<String, Vec<(usize, Setting)>>::new();
        for (nth, &part) in patches.iter().enumerate() {
            for (_, node) in part.entry.names(Field::Add) {
                let Some(option) = self.key(node, self.pack.mods[part.author].namespace()) else {
                    continue;
                };
                edits
                    .entry(option)
                    .or_default()
                    .push((nth, Setting { part, node, value: true.into() }));
            }
        }
        let ever = OwnedKeySet::new(declared.iter().chain(edits.keys().map(String::as_str)));
        for (nth, &part) in patches.iter().enumerate() {
            for (name, node) in part.entry.names(Field::Remove) {
                let Some(option) = self.removed_option(name, node, declared, ever.view()) else {
                    continue;
                };
                edits
                    .entry(option)
                    .or_default()
                    .push((nth, Setting { part, node, value: false.into() }));
            }
        }

        let mut winners = Vec::new();
        for (option, mut settings) in edits {
            settings.sort_by_key(|&(nth, _)| nth);
            let winner = self
                .settle(
                    Subject::Option(&option),
                    settings.into_iter().map(|(_, setting)| setting).collect(),
                )
                .pop();
            winners.extend(winner.map(|winner| (option, winner)));
        }
        let removals = || winners.iter().filter(|(_, edit)| edit.value == false.into());
        let removed: BTreeSet<&str> = removals().map(|(option, _)| option.as_str()).collect();
        let kept = ever.view().iter().filter(|option| !removed.contains(option));
        let set = rule.option_sets[1].get_or_init(|| Box::new(OwnedKeySet::new(kept))).view();
        if set.is_empty() && self.is_sound {
            let reasons: Vec<_> =
                removals().map(|&(_, edit)| (edit, "removed here".into())).collect();
            self.fail(self.blame(
                Diagnostic::new(
                    Code::InvalidKind,
                    format!("patches leave `{}` with no options", self.id),
                ),
                None,
                &reasons,
            ));
        }
        let mut merged = self.within_limit(set)?;
        winners.sort_by(|(a, _), (b, _)| key::name(a).cmp(key::name(b)));
        merged.edits = winners;
        Some(merged)
    }

    fn key(&mut self, node: Node, namespace: Option<&str>) -> Option<String> {
        full_key(node, namespace).map_err(|problem| self.fail(problem)).ok()
    }

    /// The option that a name in `remove` stands for, among those that the rule ever has.
    fn removed_option(
        &mut self,
        name: &'s str,
        node: Node,
        declared: KeySet<'s>,
        ever: KeySet,
    ) -> Option<String> {
        match RuleKind::Enum(ever).resolve(name.into()) {
            Ok(RuleValue::Key(option)) => return Some(option.to_owned()),
            Err(Misfit::Ambiguous) => {
                let problem = Diagnostic::new(
                    Code::InvalidKind,
                    format!("several options of `{}` are named {}", self.id, quote(name)),
                );
                self.fail(problem.label(node.span(), "").help(format!(
                    "write it in full: {}",
                    list(ever.matching(name).take(14), "or")
                )));
            }
            _ if self.pack.mods.may_patch(self.id) => {}
            _ => {
                let problem = Diagnostic::new(
                    Code::InvalidKind,
                    format!("`{}` has no option {} to remove", self.id, quote(name)),
                );
                self.report.misspelled(
                    problem.label(node.span(), "").help(format!("it has {ever}")),
                    node.span(),
                    name,
                    declared.iter(),
                );
            }
        }
        self.is_sound = false;
        None
    }

    /// The kind, unless there are too many options or something else has gone wrong.
    fn within_limit(&mut self, options: KeySet<'s>) -> Option<Merged<'s>> {
        if options.len() > MAX_KEYS {
            let problem = Diagnostic::new(
                Code::LimitExceeded,
                format!("`{}` has more than 1,000,000 options", self.id),
            );
            self.fail(problem.label(self.declaration.entry.id_node().span(), ""));
        }
        self.is_sound.then(|| Merged::new(RuleKind::Enum(options)))
    }
}
