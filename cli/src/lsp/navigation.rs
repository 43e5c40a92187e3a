//! Hover, definition and references.

use gamerule_compiler::{Contribution, Expected, Field, Span};
use gamerule_runtime::key;
use gen_lsp_types::{
    Contents, Hover, Location, MarkupContent, MarkupKind, ReferenceParams,
    TextDocumentPositionParams,
};

use super::text::Locator;
use super::workspace::{Place, Workspace};
use crate::markdown;

/// A hover lists no more patches than this.
const MAX_PATCHES: usize = 20;

pub fn hover(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Hover> {
    let place = workspace.place(at).filter(|place| !place.cursor.token.is_empty())?;
    let value = match &place.cursor.expected {
        Expected::Name(fields) => {
            fields.iter().find(|field| field.as_str() == place.word())?.about().into()
        }
        _ => {
            let rule = workspace.compilation.draft().get(rule_id(workspace, &place)?)?;
            let patches = workspace.compilation.history(rule.id()).iter().skip(1).take(MAX_PATCHES);
            markdown::rule(rule) + &patches.filter_map(patch_line).collect::<String>()
        }
    };
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
    Some(Hover { contents, range: Some(place.lines.range(place.cursor.token.clone())) })
}

/// Such as "hard-mode (tuning.update.ron:3) sets default: 16".
fn patch_line(patch: &Contribution) -> Option<String> {
    let fields = Field::ALL.iter().filter(|&&field| !matches!(field, Field::Id | Field::Kind));
    let set = fields
        .filter_map(|&field| Some(format!("{}: {}", field.as_str(), patch.field(field)?.text())));
    let (span, set) = (patch.span()?, set.collect::<Vec<_>>().join(", "));
    let file = span.file.path().file_name()?.display();
    Some(format!(
        "  - {}\n",
        markdown::text(&format!("{} ({file}:{}) sets {set}", patch.mod_id(), span.start().line))
    ))
}

pub fn definition(workspace: &Workspace, at: &TextDocumentPositionParams) -> Option<Location> {
    let (place, compilation) = (workspace.place(at)?, &workspace.compilation);
    let declaration = || compilation.history(rule_id(workspace, &place)?).first();
    let span = match registry_id(&place) {
        Some(id) => compilation.registry(id)?.field(Field::Id),
        None => member(workspace, &place).or_else(|| declaration()?.field(Field::Id)),
    }?;
    Locator::new(workspace).locate(&span)
}

pub fn references(workspace: &Workspace, params: &ReferenceParams) -> Option<Vec<Location>> {
    let (place, compilation) =
        (workspace.place(&params.text_document_position_params)?, &workspace.compilation);
    let (declaration, uses): (_, Vec<_>) = match registry_id(&place) {
        Some(id) => {
            let users = compilation.draft().iter().filter(|rule| rule.registry() == Some(id));
            (
                compilation.registry(id)?,
                users
                    .filter_map(|rule| compilation.place_of(rule.id(), Some(Field::Registry)))
                    .collect(),
            )
        }
        None => {
            let (declaration, patches) =
                compilation.history(rule_id(workspace, &place)?).split_first()?;
            (declaration, patches.iter().filter_map(|patch| patch.field(Field::Id)).collect())
        }
    };
    let declaration = declaration.field(Field::Id).filter(|_| params.context.include_declaration);
    let mut locator = Locator::new(workspace);
    Some(declaration.iter().chain(&uses).filter_map(|span| locator.locate(span)).collect())
}

/// The rule that the entry around the cursor declares or patches, by today's id.
fn rule_id<'w>(workspace: &'w Workspace, place: &'w Place) -> Option<&'w str> {
    let id = place.cursor.id.as_deref()?;
    Some(workspace.compilation.draft().successor(id).map_or(id, |(rule, _)| rule.id()))
}

/// The registry that the cursor is on, in a rule or in its own declaration.
fn registry_id<'p>(place: &'p Place) -> Option<&'p str> {
    match place.cursor.expected {
        Expected::Value(Field::Registry) => Some(place.word()),
        _ => place.cursor.id.as_deref().filter(|_| place.cursor.is_registry),
    }
}

/// Where the registry member that a Key rule's default names is defined.
fn member(workspace: &Workspace, place: &Place) -> Option<Span> {
    let is_default = place.cursor.expected == Expected::Value(Field::Default);
    let rule =
        workspace.compilation.draft().get(rule_id(workspace, place).filter(|_| is_default)?)?;
    let members =
        workspace.sources.registry_members(workspace.compilation.registry(rule.registry()?)?);
    let member = members
        .iter()
        .find(|member| [&member.key, key::name(&member.key)].contains(&place.word()))?;
    Some(member.span())
}
