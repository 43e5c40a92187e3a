//! Which mods there are, and what each is called.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use gamerule_runtime::key;
use rayon::prelude::*;

use super::value::invalid_key;
use super::{ENGINE, Part, Report};
use crate::compilation::ModInfo;
use crate::diagnostic::quote;
use crate::load::ModSource;
use crate::source::Ownership;
use crate::syntax::{Document, Entry, Form};
use crate::{Code, Diagnostic, Field, Severity, Sources, Span};

/// A mod's place among the mods, which are sorted by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ModIndex(pub(super) usize);

pub(super) struct Mod<'s> {
    pub(super) id: &'s str,
    /// False for a mod that is known only by its folder's name.
    pub(super) has_namespace: bool,
    pub(super) ownership: Ownership,
    pub(super) manifest: Option<Entry<'s>>,
    /// An error has been reported that leaves its place in the order unknown.
    pub(super) is_adrift: bool,
    /// Only the engine's mod can have none.
    pub(super) source: Option<&'s ModSource>,
    documents: Vec<&'s Arc<Document>>,
    /// The mods that its manifest names, and in which field.
    listed: HashSet<(Field, &'s str)>,
}

pub(super) struct Mods<'s> {
    mods: Vec<Mod<'s>>,
    doubts: Doubts<'s>,
}

/// What files that could not be read may hold. An error has been reported for each such file, and
/// nothing that it might explain is reported as well.
#[derive(Default)]
struct Doubts<'s> {
    declaring: HashSet<&'s str>,
    /// A mod of unknown id could declare anything.
    any_declaration: bool,
    patched: HashSet<&'s str>,
}

impl<'s> Mods<'s> {
    pub(super) fn identify(
        sources: &'s Sources,
        builtin: &'s Arc<Document>,
        report: &mut Report<'s>,
    ) -> Self {
        let is_error = |problem: &Diagnostic, ownership| {
            report.levels.severity(problem.code, ownership) == Some(Severity::Error)
        };
        let any_declaration =
            sources.problems.iter().any(|(problem, ownership)| is_error(problem, *ownership));
        let mut doubts = Doubts { any_declaration, ..Doubts::default() };
        let mut by_id = BTreeMap::<&str, Mod>::new();
        let levels = report.levels;
        let identified = sources.mods.par_iter().map(|source| {
            let mut findings = Report::new(levels);
            let new = Mod::identify(source, &mut findings);
            (source, Doubts::about(&new, source, &findings), new, findings)
        });
        for (source, more_doubts, new, findings) in identified.collect::<Vec<_>>() {
            report.append(findings);
            doubts.declaring.extend(more_doubts.declaring);
            doubts.patched.extend(more_doubts.patched);
            doubts.any_declaration |= more_doubts.any_declaration;
            match by_id.get_mut(new.id) {
                Some(first)
                    if source.is_lone_file
                        && first.source.is_some_and(|first| first.is_lone_file) =>
                {
                    first.has_namespace |= new.has_namespace;
                    first.ownership = first.ownership.min(new.ownership);
                    first.documents.extend(new.documents);
                }
                // Its rules would only be reported as duplicates, one by one.
                Some(first) => {
                    report.error(duplicate(first, &new));
                    doubts.declaring.insert(new.id);
                }
                None => _ = by_id.insert(new.id, new),
            }
        }
        let engine = by_id.entry(ENGINE).or_insert(Mod {
            id: ENGINE,
            has_namespace: true,
            ownership: Ownership::Dependency,
            manifest: None,
            is_adrift: false,
            source: None,
            documents: Vec::new(),
            listed: HashSet::new(),
        });
        engine.documents.insert(0, builtin);
        Self { mods: by_id.into_values().collect(), doubts }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (ModIndex, &Mod<'s>)> + Clone {
        self.mods.iter().enumerate().map(|(index, one)| (ModIndex(index), one))
    }

    pub(super) fn find(&self, id: &str) -> Option<ModIndex> {
        self.mods.binary_search_by_key(&id, |one| one.id).ok().map(ModIndex)
    }

    /// Every entry of one form, in every mod.
    pub(super) fn parts(&self, form: Form) -> impl Iterator<Item = Part<'s>> {
        self.iter().flat_map(move |(author, _)| self.parts_of(author, form))
    }

    pub(super) fn parts_of(&self, author: ModIndex, form: Form) -> impl Iterator<Item = Part<'s>> {
        entries(&self[author].documents, form).map(move |entry| Part { entry, author })
    }

    /// Whether an unread file may declare something in this namespace.
    pub(super) fn may_hide(&self, namespace: &str) -> bool {
        self.doubts.any_declaration || self.doubts.declaring.contains(namespace)
    }

    /// Whether an unread file may patch this rule.
    pub(super) fn may_patch(&self, rule: &str) -> bool {
        !self.doubts.patched.is_empty() && self.doubts.patched.contains(rule)
    }
}

impl<'s> Mod<'s> {
    fn identify(source: &'s ModSource, report: &mut Report) -> Self {
        let documents: Vec<_> = source.documents.iter().collect();
        let manifest = entries(&documents, Form::Manifest).next();
        let stated = manifest.map(Entry::id).filter(|id| {
            let verdict = key::check_mod_id(id);
            manifest
                .zip(verdict.err())
                .map(|(entry, error)| report.error(invalid_key(entry.id_node(), error, None)))
                .is_none()
        });
        let namespace = stated.or_else(|| {
            [Form::Declarations, Form::Registries]
                .into_iter()
                .find_map(|form| most_used_namespace(&documents, form))
        });
        let is_adrift = documents
            .iter()
            .any(|document| document.form == Form::Manifest && !document.problems.is_empty());
        let (id, has_namespace) = (namespace.unwrap_or(&source.name), namespace.is_some());
        let names = |field| {
            manifest
                .into_iter()
                .flat_map(move |entry| entry.names(field))
                .map(move |(name, _)| (field, name))
        };
        Self {
            listed: [Field::Depends, Field::After].into_iter().flat_map(names).collect(),
            id,
            has_namespace,
            ownership: source.ownership,
            manifest,
            is_adrift,
            source: Some(source),
            documents,
        }
    }

    /// The namespace that its bare names take.
    pub(super) fn namespace(&self) -> Option<&'s str> {
        self.has_namespace.then_some(self.id)
    }

    /// Whether its manifest names a mod in `depends` or in `after`.
    pub(super) fn lists(&self, field: Field, id: &str) -> bool {
        self.listed.contains(&(field, id))
    }

    pub(super) fn info(&self) -> ModInfo {
        let place = self.manifest.map(|manifest| manifest.document.file().span(0..0));
        let place = place.or_else(|| Some(Span::of_path(&self.source?.place.path)));
        ModInfo { id: self.id.into(), ownership: self.ownership, place }
    }

    /// What gives the mod its id.
    pub(super) fn id_span(&self) -> Span {
        let declared = || {
            entries(&self.documents, Form::Declarations)
                .find(|entry| key::namespace(entry.id()) == Some(self.id))
        };
        match (self.manifest.or_else(declared), self.source) {
            (Some(entry), _) => entry.id_node().span(),
            (None, source) => {
                Span::of_path(source.map(|source| source.place.path.clone()).unwrap_or_default())
            }
        }
    }
}

impl<'s> Doubts<'s> {
    fn about(one: &Mod<'s>, source: &'s ModSource, report: &Report) -> Self {
        let mut doubts = Self::default();
        let is_misplaced = (!source.misplaced.is_empty()
            || source.folders.iter().any(|(folder, _)| folder.is_misspelled_rules()))
            && report.levels.severity(Code::MisplacedFile, one.ownership) == Some(Severity::Error);
        let has_stated_id = one.manifest.is_some_and(|manifest| manifest.id() == one.id);
        let mut may_declare = is_misplaced;
        doubts.any_declaration |= is_misplaced && !one.has_namespace;
        for document in &source.documents {
            let has_bad_id = || document.entries().any(|entry| key::check(entry.id()).is_err());
            let mentioned =
                || document.file().text().split('"').filter(|text| key::check(text).is_ok());
            match document.form {
                Form::Patches if document.is_partial => doubts.patched.extend(mentioned()),
                Form::Manifest if !has_stated_id => {
                    doubts.declaring.extend(document.file().text().split('"'));
                }
                Form::Declarations | Form::Registries if document.is_partial || has_bad_id() => {
                    may_declare = true;
                    if !one.has_namespace {
                        doubts.declaring.extend(mentioned().filter_map(key::namespace));
                        doubts.any_declaration |= mentioned().next().is_none();
                    }
                }
                _ => {}
            }
        }
        if may_declare {
            doubts.declaring.insert(one.id);
        }
        doubts
    }
}

impl<'s> std::ops::Index<ModIndex> for Mods<'s> {
    type Output = Mod<'s>;

    fn index(&self, index: ModIndex) -> &Mod<'s> {
        &self.mods[index.0]
    }
}

impl std::ops::IndexMut<ModIndex> for Mods<'_> {
    fn index_mut(&mut self, index: ModIndex) -> &mut Self::Output {
        &mut self.mods[index.0]
    }
}

fn entries<'d, 's>(
    documents: &'d [&'s Arc<Document>],
    form: Form,
) -> impl Iterator<Item = Entry<'s>> + use<'d, 's> {
    documents
        .iter()
        .filter(move |document| document.form == form)
        .flat_map(|document| document.entries())
}

/// The smallest on a tie. The engine's counts only if there is no other.
fn most_used_namespace<'s>(documents: &[&'s Arc<Document>], form: Form) -> Option<&'s str> {
    let mut uses = BTreeMap::<&str, usize>::new();
    for namespace in entries(documents, form).filter_map(|entry| key::namespace(entry.id())) {
        *uses.entry(namespace).or_default() += 1;
    }
    uses.retain(|namespace, _| key::check_mod_id(namespace).is_ok());
    uses.into_iter()
        .max_by_key(|&(namespace, uses)| (namespace != ENGINE, uses, Reverse(namespace)))
        .map(|(namespace, _)| namespace)
}

fn duplicate(first: &Mod, second: &Mod) -> Diagnostic {
    let why = |one: &Mod| match (one.manifest, one.has_namespace) {
        (Some(_), _) => "this mod has that id",
        (None, true) => "with no `mod.ron`, this gives its mod that id",
        (None, false) => "with no `mod.ron`, this mod is known by its name",
    };
    Diagnostic::new(Code::DuplicateId, format!("two mods have the id {}", quote(first.id)))
        .label(second.id_span(), why(second))
        .label(first.id_span(), why(first))
        .help(
            "remove one copy or, if they are different mods, give each its own `id` in a `mod.ron`",
        )
}
