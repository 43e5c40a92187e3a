//! A rule's kind as declared, and as patched.

use std::cmp::Ordering;

use gamerule_runtime::{KindName, Misfit, RuleKind, RuleValue, key};

use super::Part;
use super::declarations::Declared;
use super::rule::Merge;
use super::settle::{Setting, Subject};
use crate::diagnostic::quote;
use crate::{Code, Diagnostic, Field};

const DEFAULT_MAX_LEN: usize = 256;

/// The parameters that bound a number or a text.
const BOUNDS: [Field; 3] = [Field::Min, Field::Max, Field::MaxLen];

/// A valid kind, and the settings that made it so.
#[derive(Clone)]
pub(super) struct Merged<'s> {
    pub(super) kind: RuleKind<'s>,
    bounds: [Option<Setting<'s>>; BOUNDS.len()],
    /// The winning `add` (true) or `remove` (false) of each option that a patch names, by its name.
    pub(super) edits: Vec<(String, Setting<'s>)>,
}

impl<'s> Merged<'s> {
    pub(super) fn new(kind: RuleKind<'s>) -> Self {
        Self { kind, bounds: [None; _], edits: Vec::new() }
    }

    pub(super) fn resolve(&self, value: RuleValue<'s>) -> Result<RuleValue<'s>, Misfit> {
        self.kind.resolve(value)
    }

    /// The bounds that are set, each with a label.
    fn bounds(&self) -> impl Iterator<Item = (Field, (Setting<'s>, String))> {
        let label = |field: Field| format!("`{}` is set here", field.as_str());
        self.bounds
            .into_iter()
            .zip(BOUNDS)
            .filter_map(move |(setting, field)| Some((field, (setting?, label(field)))))
    }

    /// The settings that have a part in a value's not fitting, each with a label.
    pub(super) fn reasons(&self, value: RuleValue) -> Vec<(Setting<'s>, String)> {
        let bounds = self.bounds().filter_map(|(field, reason)| {
            let is_broken = match (field, value) {
                (Field::MaxLen, RuleValue::Text(text)) => text.len() as i64 > int(reason.0.value),
                _ => compare(value, reason.0.value) == beyond(field),
            };
            is_broken.then_some(reason)
        });
        let edits = self.edits_of(value).into_iter().map(|edit| {
            (*edit, if edit.value == true.into() { "added here" } else { "removed here" }.into())
        });
        bounds.chain(edits).collect()
    }

    pub(super) fn remover_of(&self, value: RuleValue) -> Option<&Setting<'s>> {
        self.edits_of(value).into_iter().find(|edit| edit.value == false.into())
    }

    fn edits_of(&self, value: RuleValue) -> Vec<&Setting<'s>> {
        let (RuleValue::Text(written) | RuleValue::Key(written)) = value else { return Vec::new() };
        let name = key::name(written);
        let from = self.edits.partition_point(|(option, _)| key::name(option) < name);
        let named = self.edits[from..].iter().take_while(|(option, _)| key::name(option) == name);
        named
            .filter(|(option, _)| option == written || name == written)
            .map(|(_, edit)| edit)
            .collect()
    }
}

impl<'s> Merge<'_, 's> {
    /// The declaration's kind, if it is valid alone.
    pub(super) fn declared_kind(
        &mut self,
        rule: &'s Declared<'s>,
        name: KindName,
    ) -> Option<Merged<'s>> {
        let entry = self.declaration.entry;
        let merged = match name {
            _ if entry.is_broken(Field::Kind) => None,
            KindName::Enum => self.declared_options(rule),
            KindName::Key => entry.get(Field::Registry).and_then(|registry| {
                let members = self.pack.registries.members(
                    self.pack.mods,
                    self.declaration,
                    registry,
                    self.report,
                )?;
                Some(Merged::new(RuleKind::Key(members)))
            }),
            _ => match BOUNDS.map(|field| self.bound(self.declaration, field)) {
                [Ok(min), Ok(max), Ok(max_len)] => self.bounded(name, [min, max, max_len]),
                _ => None,
            },
        };
        self.is_sound &= merged.is_some();
        merged
    }

    /// The kind with every patch applied, if that can be told and is valid.
    pub(super) fn patched_kind(
        &mut self,
        rule: &'s Declared<'s>,
        declared: &Merged<'s>,
    ) -> Option<Merged<'s>> {
        match declared.kind {
            _ if self.patches.iter().all(|patch| patch.entry.kind().is_none()) => {
                Some(declared.clone())
            }
            RuleKind::Enum(options) => self.patched_options(rule, options),
            RuleKind::Bool | RuleKind::Key(_) => Some(declared.clone()),
            kind => {
                let patches = self.patches.clone();
                let settings: Vec<_> = patches
                    .iter()
                    .map(|&patch| BOUNDS.map(|field| self.bound(patch, field).ok().flatten()))
                    .collect();
                self.lint_widening(declared, &settings);
                let bounds = std::array::from_fn(|nth| {
                    let settings = settings.iter().filter_map(|bounds| bounds[nth]).collect();
                    self.settle(Subject::Field(BOUNDS[nth]), settings)
                        .pop()
                        .or(declared.bounds[nth])
                });
                self.is_sound.then(|| self.bounded(kind.name(), bounds))?
            }
        }
    }

    /// One entry's setting of a bound. It is an error to write one that no rule could have.
    fn bound(&mut self, part: Part<'s>, field: Field) -> Result<Option<Setting<'s>>, ()> {
        let Some((node, value)) = part.entry.get(field).zip(part.entry.value(field)) else {
            return Ok(None);
        };
        let (message, help) = match (field, value) {
            (Field::MaxLen, RuleValue::Int(len))
                if !(0..=RuleKind::MAX_TEXT_LEN as i64).contains(&len) =>
            {
                ("must be from 0 to 4096", "a Text rule holds one short line")
            }
            (_, RuleValue::Float(x)) if !x.is_finite() => {
                ("must be a finite number", "leave it out to have no bound")
            }
            _ => return Ok(Some(Setting { part, node, value })),
        };
        self.fail(
            Diagnostic::new(Code::InvalidKind, format!("`{}` {message}", field.as_str()))
                .label(node.span(), "")
                .help(help),
        );
        Err(())
    }

    fn bounded(
        &mut self,
        name: KindName,
        bounds: [Option<Setting<'s>>; BOUNDS.len()],
    ) -> Option<Merged<'s>> {
        let [min, max, max_len] = bounds.map(|bound| bound.map(|bound| bound.value));
        let kind = match name {
            KindName::Int => {
                RuleKind::Int { min: min.map_or(i64::MIN, int), max: max.map_or(i64::MAX, int) }
            }
            KindName::Float => RuleKind::Float {
                min: min.map_or(f64::MIN, float),
                max: max.map_or(f64::MAX, float),
            },
            KindName::Text => {
                RuleKind::Text { max_len: max_len.map_or(DEFAULT_MAX_LEN, |len| int(len) as usize) }
            }
            _ => RuleKind::Bool,
        };
        let merged = Merged { kind, bounds, edits: Vec::new() };
        match min.zip(max).filter(|&(min, max)| compare(min, max) == Ordering::Greater) {
            None => Some(merged),
            Some((min, max)) => {
                let message = format!(
                    "no value fits `{}`: its `min`, {min}, is above its `max`, {max}",
                    self.id
                );
                self.fail(self.blame(
                    Diagnostic::new(Code::InvalidKind, message),
                    None,
                    &merged.bounds().map(|(_, reason)| reason).collect::<Vec<_>>(),
                ));
                None
            }
        }
    }

    fn lint_widening(
        &mut self,
        declared: &Merged<'s>,
        patches: &[[Option<Setting<'s>>; BOUNDS.len()]],
    ) {
        // What a mod is written for includes its own patches.
        let is_own = |setting: &Setting| setting.part.author == self.declaration.author;
        let meant: [_; BOUNDS.len()] = std::array::from_fn(|nth| {
            patches.iter().find_map(|bounds| bounds[nth].filter(is_own)).or(declared.bounds[nth])
        });
        let implied = [None, None, Some(RuleValue::Int(DEFAULT_MAX_LEN as i64))];
        for bounds in patches {
            let wider: Vec<_> = (0..BOUNDS.len())
                .filter_map(|nth| {
                    let (setting, limit) =
                        (bounds[nth]?, meant[nth].map(|meant| meant.value).or(implied[nth])?);
                    (!is_own(&setting) && compare(setting.value, limit) == beyond(BOUNDS[nth]))
                        .then_some((nth, setting, limit))
                })
                .collect();
            let Some(patch) = wider
                .first()
                .map(|(_, setting, _)| setting.part)
                .filter(|patch| !patch.entry.allows(Code::PatchWidensRange))
            else {
                continue;
            };
            let (id, entry, mods) = (self.id, self.declaration.entry, self.pack.mods);
            let declarer = quote(mods[self.declaration.author].id);
            let message =
                format!("this patch lets `{id}` take values that {declarer} was not written for");
            let help =
                r#"if you have tested that, add `allow: ["patch-widens-range"]` to the patch"#;
            self.report.lint(Code::PatchWidensRange, mods[patch.author].ownership, || {
                let problem = Diagnostic::new(Code::PatchWidensRange, message).help(help);
                wider.iter().fold(problem, |problem, &(nth, setting, limit)| {
                    let place = meant[nth].map_or(entry.id_node(), |meant| meant.node);
                    let declared = format!("declared with a `{}` of {limit}", BOUNDS[nth].as_str());
                    problem
                        .label(setting.node.span(), format!("beyond {limit}"))
                        .label(place.span(), declared)
                })
            });
        }
    }
}

/// How a value that a bound excludes compares with it.
fn beyond(bound: Field) -> Ordering {
    if bound == Field::Min { Ordering::Less } else { Ordering::Greater }
}

fn int(number: RuleValue) -> i64 {
    if let RuleValue::Int(number) = number { number } else { 0 }
}

fn float(number: RuleValue) -> f64 {
    if let RuleValue::Float(number) = number { number + 0.0 } else { int(number) as f64 }
}

fn compare(a: RuleValue, b: RuleValue) -> Ordering {
    match (a, b) {
        (RuleValue::Int(a), RuleValue::Int(b)) => a.cmp(&b),
        _ => float(a).total_cmp(&float(b)),
    }
}
