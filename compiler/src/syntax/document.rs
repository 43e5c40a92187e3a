use std::path::{Path, PathBuf};
use std::sync::Arc;

use gamerule_runtime::{KindName, RuleValue};

use super::tree::Tree;
use super::{Field, Node, read};
use crate::source::Medium;
use crate::source::names::{DATA, MANIFEST, REGISTRIES, RULES, is_patch};
use crate::{Code, Diagnostic, SourceFile, Span};

/// What a file holds, which follows from where it is and how it is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Declarations,
    Patches,
    Registries,
    /// A registry's entries, of which only the ids are ours.
    Members,
    Manifest,
}

impl Form {
    /// What a file would hold, going by its path alone.
    pub(super) fn of(path: &Path) -> Self {
        let folders = || path.ancestors().skip(1).filter_map(Path::file_name);
        match folders().find(|&name| name == RULES || name == REGISTRIES) {
            Some(name) if name == REGISTRIES => Self::Registries,
            None if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(MANIFEST)) => {
                Self::Manifest
            }
            None if folders().any(|name| name == DATA) => Self::Members,
            _ => Self::of_rule_file(path),
        }
    }

    pub(crate) fn of_rule_file(path: &Path) -> Self {
        if is_patch(path) { Self::Patches } else { Self::Declarations }
    }
}

/// One file, read as far as it can be without the others.
pub(crate) struct Document {
    pub(crate) form: Form,
    pub(crate) problems: Vec<Diagnostic>,
    /// Whether the file may hold entries that could not be made out.
    pub(crate) is_partial: bool,
    tree: Tree,
    entries: Vec<Slots>,
}

/// Where an entry's fields are, those of its kind among them.
#[derive(Clone, Copy)]
pub(super) struct Slots {
    pub(super) node: u32,
    pub(super) fields: [Slot; Field::ALL.len()],
    pub(super) kind: Option<KindName>,
}

/// A node's index, or one of two indices that no field's value can have.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Slot(pub(super) u32);

impl Slot {
    pub(super) const ABSENT: Self = Self(0);
    /// The field was written, or meant to be, and a problem with it has been reported.
    pub(super) const BROKEN: Self = Self(1);
}

/// One declaration, patch, registry, member or manifest.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'s> {
    pub(crate) document: &'s Arc<Document>,
    pub(crate) index: usize,
}

impl Document {
    pub(crate) fn parse(file: Arc<SourceFile>, form: Form) -> Self {
        match Tree::parse(&file) {
            Ok(tree) => {
                let read::Outcome { entries, problems, is_partial } = read::entries(&tree, form);
                Self { form, problems, is_partial, tree, entries }
            }
            Err(problem) => Self::failed(file, form, problem),
        }
    }

    /// Stands for a file whose text could not be had.
    pub(crate) fn unreadable(form: Form, problem: Diagnostic) -> Self {
        Self::failed(
            problem.span().cloned().unwrap_or_else(|| Span::of_path("")).file,
            form,
            problem,
        )
    }

    /// Stands for a file that is never read. That is a lint, so it must not hold the others up.
    pub(crate) fn misplaced(problem: Diagnostic) -> Self {
        Self { is_partial: false, ..Self::unreadable(Form::Members, problem) }
    }

    /// The engine's own declarations.
    pub(crate) fn builtin(text: &str) -> Self {
        Self::parse(
            SourceFile::new(PathBuf::new(), text.into(), Medium::Builtin),
            Form::Declarations,
        )
    }

    fn failed(file: Arc<SourceFile>, form: Form, problem: Diagnostic) -> Self {
        Self {
            form,
            problems: vec![problem],
            is_partial: true,
            tree: Tree::empty(file),
            entries: Vec::new(),
        }
    }

    pub(crate) fn file(&self) -> &Arc<SourceFile> {
        &self.tree.file
    }

    pub(crate) fn entries(self: &Arc<Self>) -> impl ExactSizeIterator<Item = Entry<'_>> + Clone {
        (0..self.entries.len()).map(move |index| Entry { document: self, index })
    }
}

impl PartialEq for Entry<'_> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.document, other.document) && self.index == other.index
    }
}

impl<'s> Entry<'s> {
    /// The whole entry.
    pub(crate) fn node(self) -> Node<'s> {
        self.document.tree.node(self.slots().node)
    }

    /// A field that is there, and of the right type.
    pub(crate) fn get(self, field: Field) -> Option<Node<'s>> {
        let slot = self.slots().fields[field as usize];
        (slot != Slot::ABSENT && slot != Slot::BROKEN).then(|| self.document.tree.node(slot.0))
    }

    /// Whether a problem with the field has been reported, so that nothing should build on it.
    pub(crate) fn is_broken(self, field: Field) -> bool {
        self.slots().fields[field as usize] == Slot::BROKEN
    }

    /// Every entry has one: those without are not kept.
    pub(crate) fn id_node(self) -> Node<'s> {
        self.document.tree.node(self.slots().fields[Field::Id as usize].0)
    }

    pub(crate) fn id(self) -> &'s str {
        self.id_node().string().unwrap_or_default()
    }

    pub(crate) fn kind(self) -> Option<KindName> {
        self.slots().kind
    }

    /// A field that holds a bool, a number, a string or a role, which is given by its name.
    pub(crate) fn value(self, field: Field) -> Option<RuleValue<'s>> {
        let node = self.get(field)?;
        node.value()
            .or_else(|| node.name().filter(|_| field == Field::Permission).map(RuleValue::Text))
    }

    /// The strings of a field that holds a list of them.
    pub(crate) fn names(self, field: Field) -> impl Iterator<Item = (&'s str, Node<'s>)> + Clone {
        self.get(field)
            .into_iter()
            .flat_map(Node::children)
            .filter_map(|node| Some((node.string()?, node)))
    }

    pub(crate) fn allows(self, lint: Code) -> bool {
        lint.is_allowable() && self.names(Field::Allow).any(|(name, _)| name == lint.as_str())
    }

    fn slots(self) -> &'s Slots {
        &self.document.entries[self.index]
    }
}
