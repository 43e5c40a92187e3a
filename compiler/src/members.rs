//! A registry's members for an editor, which asks before any rule needs them.

use gamerule_runtime::key;

use crate::syntax::Node;
use crate::{Contribution, Field, Sources, Span};

/// One member of a registry.
pub struct Member<'s> {
    /// Its full key.
    pub key: String,
    node: Node<'s>,
}

impl Member<'_> {
    /// Where its key is written.
    pub fn span(&self) -> Span {
        self.node.span()
    }
}

impl Sources {
    /// The keys that a registry lists, and then the entries in its folders, valid or not.
    pub fn registry_members<'s>(&'s self, registry: &'s Contribution) -> Vec<Member<'s>> {
        let namespace = key::namespace(registry.id()).unwrap_or_default();
        let listed =
            registry.entry().names(Field::Keys).map(|(name, node)| match key::namespace(name) {
                Some(_) => Member { key: name.into(), node },
                None => Member { key: format!("{namespace}:{name}"), node },
            });
        let folder = registry.entry().get(Field::Folder).and_then(Node::string).unwrap_or_default();
        let documents = self.mods.iter().flat_map(|source| {
            let named = source.folders.iter().filter(move |(other, _)| other.name() == folder);
            named.flat_map(move |folder| self.members(source, folder))
        });
        let entries = documents.flat_map(|document| document.entries());
        listed
            .chain(entries.map(|entry| Member { key: entry.id().into(), node: entry.id_node() }))
            .collect()
    }
}
