//! Every field that authors can write, and where.

use gamerule_runtime::KindName;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Bool,
    Int,
    Number,
    Text,
    Key,
    /// A list of strings.
    Names,
    /// A value of the rule's kind, which only merging can check.
    Value,
    Role,
    Kind,
    Replaces,
    Map,
}

macro_rules! fields {
    ($($variant:ident $name:literal $type:ident $about:literal,)*) => {
        /// A field of a rule, a kind, a registry or a manifest.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $(#[doc = $about] $variant,)*
        }

        impl Field {
            /// Every field.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that authors write.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// The field with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            /// What it means, in a sentence.
            pub fn about(self) -> &'static str {
                match self { $(Self::$variant => $about),* }
            }

            pub(crate) fn holds(self) -> Type {
                match self { $(Self::$variant => Type::$type),* }
            }
        }
    };
}

fields! {
    Id "id" Key "What this entry declares, patches or replaces.",
    Kind "kind" Kind "What values the rule takes.",
    Default "default" Value "The value where a world sets none.",
    Title "title" Text "A short name for listings and editors.",
    Description "description" Text "What the rule does.",
    Category "category" Text "The group that listings put the rule in.",
    PerSpace "per_space" Bool "`false` gives the rule one value for the whole world.",
    Locked "locked" Bool "`true` fixes the rule at its default.",
    Permission "permission" Role "The lowest role that may change the rule: `Operator` or `Owner`.",
    Hidden "hidden" Bool "`true` leaves the rule out of console listings and completion.",
    Replaces "replaces" Replaces "Old ids whose saved values the rule takes over.",
    Clamp "clamp" Bool "`true` moves a saved number that is out of range to the nearest bound.",
    Allow "allow" Names "Lints to silence for this entry.",
    Min "min" Number "The smallest value.",
    Max "max" Number "The largest value.",
    MaxLen "max_len" Int "The greatest length in UTF-8 bytes: 256 if absent, at most 4096.",
    Options "options" Names "The keys to choose from. A bare name takes the mod's namespace.",
    Add "add" Names "Options to add. A bare name takes the mod's namespace.",
    Remove "remove" Names "Options to remove.",
    Registry "registry" Key "The id of the registry whose members are the values.",
    Map "map" Map "What each old value becomes; `None` is deliberately nothing.",
    Folder "folder" Text "The folder, in any mod's `data`, whose entries are members.",
    Keys "keys" Names "Members that have no entry of their own.",
    Version "version" Text "The mod's version, as free text.",
    Depends "depends" Names "Mods that must be present, and that come first.",
    After "after" Names "Mods that come first if they are present.",
}

/// The places that fields are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    Rule,
    DeclaredKind(KindName),
    PatchedKind(KindName),
    Replacement,
    Registry,
    Manifest,
}

impl Holder {
    pub(super) fn fields(self) -> &'static [Field] {
        use Field::*;
        match self {
            Self::Rule => &[
                Id,
                Kind,
                Default,
                Title,
                Description,
                Category,
                PerSpace,
                Locked,
                Permission,
                Hidden,
                Replaces,
                Clamp,
                Allow,
            ],
            Self::PatchedKind(KindName::Enum) => &[Add, Remove],
            Self::DeclaredKind(kind) | Self::PatchedKind(kind) => match kind {
                KindName::Bool => &[],
                KindName::Int | KindName::Float => &[Min, Max],
                KindName::Text => &[MaxLen],
                KindName::Enum => &[Options],
                KindName::Key => &[Registry],
            },
            Self::Replacement => &[Id, Map],
            Self::Registry => &[Id, Folder, Keys],
            Self::Manifest => &[Id, Version, Depends, After],
        }
    }

    pub(super) fn field(self, name: &str) -> Option<Field> {
        Field::from_name(name).filter(|field| self.fields().contains(field))
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Rule => "a rule",
            Self::PatchedKind(KindName::Enum) => "a patch's Enum",
            Self::DeclaredKind(kind) | Self::PatchedKind(kind) => kind.as_str(),
            Self::Replacement => "an item of `replaces`",
            Self::Registry => "a registry",
            Self::Manifest => "a manifest",
        }
    }
}
