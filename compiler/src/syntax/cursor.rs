//! What can be written at a place in a file that need not parse yet.

use std::ops::Range;
use std::path::Path;

use gamerule_runtime::KindName;

use super::field::Holder;
use super::tokens::{is_word_char, tokens};
use super::{Field, Form};

/// A place in a file, as an editor needs to know it.
#[derive(Clone, Debug, PartialEq)]
pub struct Cursor {
    /// What belongs here.
    pub expected: Expected,
    /// The word or string that is here, quotes included. It is empty between tokens.
    pub token: Range<usize>,
    /// The `id` of the entry around it.
    pub id: Option<String>,
    /// The entry's kind, if it names one.
    pub kind: Option<KindName>,
    /// The entry's own `options` and `add`, as written.
    pub options: Vec<String>,
    /// The entry's `registry`.
    pub registry: Option<String>,
    /// Whether the entry is a patch.
    pub is_patch: bool,
    /// Whether the entry declares a registry.
    pub is_registry: bool,
}

/// What belongs at a [`Cursor`].
#[derive(Clone, Debug, PartialEq)]
pub enum Expected {
    /// The name of one of these fields, which are the ones not given yet.
    Name(Vec<Field>),
    /// A field's value, or an item of its list.
    Value(Field),
    /// Nothing that is ours to know.
    Nothing,
}

/// An open bracket.
#[derive(Clone)]
struct Frame<'t> {
    /// Which fields it takes, if it is a struct of ours.
    holder: Option<Holder>,
    /// The field whose value is being written in it, or whose list it is.
    field: Option<Field>,
    /// The name before the latest `:`, until the next comma.
    name: Option<&'t str>,
    given: Vec<&'t str>,
    is_struct: bool,
}

impl Cursor {
    /// Looks at a byte offset of some text. The path's name and folders say what sort of file it is.
    pub fn at(path: &Path, text: &str, offset: usize) -> Self {
        let form = Form::of(path);
        let mut cursor = Self {
            expected: Expected::Nothing,
            token: offset..offset,
            id: None,
            kind: None,
            options: Vec::new(),
            registry: None,
            is_patch: form == Form::Patches,
            is_registry: form == Form::Registries,
        };
        let (mut frames, mut previous, mut previous_end) = (Vec::<Frame>::new(), "", 0);
        // Once the place is reached: how many brackets are open there.
        let mut depth = None;
        for range in tokens(text).chain(std::iter::once(text.len()..text.len())) {
            let mut token = &text[range.clone()];
            let is_atom = token.starts_with(|c| c == '"' || is_word_char(c));
            let is_here = is_atom && (range.start..=range.end).contains(&offset);
            if depth.is_none() && (is_here || range.start >= offset) {
                depth = Some(frames.len());
                if is_here {
                    cursor.token = typed_part(text, range.clone(), offset);
                    token = &text[cursor.token.clone()];
                }
                if is_here || !is_in_comment(&text[previous_end..offset.max(previous_end)]) {
                    cursor.expected = frames.last().map_or(Expected::Nothing, Frame::expected);
                }
            }
            let was_in_entry = frames.iter().any(|frame| frame.is_struct);
            if matches!(token, ")" | "]" | "}") && depth == Some(frames.len()) {
                cursor.leave_out(frames.last(), &text[cursor.token.clone()]);
                depth = Some(usize::MAX);
            }
            cursor.step(&mut frames, form, previous, token);
            if was_in_entry && !frames.iter().any(|frame| frame.is_struct) {
                if depth.is_some() {
                    break;
                }
                (cursor.id, cursor.kind, cursor.registry, cursor.options) = Default::default();
            }
            (previous, previous_end) = (token, range.end);
        }
        cursor.leave_out(
            depth.and_then(|depth| frames.get(depth.checked_sub(1)?)),
            &text[cursor.token.clone()],
        );
        cursor
    }

    fn step<'t>(
        &mut self,
        frames: &mut Vec<Frame<'t>>,
        form: Form,
        previous: &'t str,
        token: &'t str,
    ) {
        let outer = frames.last().cloned();
        let (field, in_entry) = (
            outer.as_ref().and_then(|outer| outer.field),
            frames.iter().any(|frame| frame.is_struct),
        );
        let inherit =
            Frame { holder: None, field, name: None, given: Vec::new(), is_struct: false };
        match (token, frames.last_mut()) {
            ("(", _) if previous == "Some" => frames.push(inherit),
            ("(", _) => {
                let holder = match (field, form) {
                    (Some(Field::Kind), Form::Patches) => self.kind.map(Holder::PatchedKind),
                    (Some(Field::Kind), _) => self.kind.map(Holder::DeclaredKind),
                    (Some(Field::Replaces), _) => Some(Holder::Replacement),
                    _ if in_entry => None,
                    (_, Form::Declarations | Form::Patches) => Some(Holder::Rule),
                    (_, Form::Registries) => Some(Holder::Registry),
                    (_, Form::Manifest) => Some(Holder::Manifest),
                    (_, Form::Members) => None,
                };
                frames.push(Frame { holder, field: None, is_struct: true, ..inherit });
            }
            ("[" | "{", _) => frames.push(inherit),
            (")" | "]" | "}", _) => _ = frames.pop(),
            (":", Some(frame)) if frame.is_struct => {
                frame.field = frame.holder.and_then(|holder| holder.field(previous));
                frame.name = Some(previous);
                frame.given.push(previous);
            }
            (",", Some(frame)) if frame.is_struct => (frame.field, frame.name) = (None, None),
            (_, Some(frame)) => {
                let string =
                    token.strip_prefix('"').map(|rest| rest.trim_end_matches('"').to_owned());
                match field {
                    Some(Field::Id) if frame.holder != Some(Holder::Replacement) => {
                        self.id = string.or(self.id.take())
                    }
                    Some(Field::Kind) => {
                        self.kind = KindName::ALL.into_iter().find(|kind| kind.as_str() == token)
                    }
                    Some(Field::Registry) => self.registry = string,
                    Some(Field::Options | Field::Add) => self.options.extend(string),
                    _ => {}
                }
            }
            (_, None) => {}
        }
    }

    /// Drops the fields that the cursor's struct already has, but for the one under the cursor.
    fn leave_out(&mut self, frame: Option<&Frame>, here: &str) {
        if let (Expected::Name(fields), Some(frame)) = (&mut self.expected, frame) {
            fields.retain(|field| field.as_str() == here || !frame.given.contains(&field.as_str()));
        }
    }
}

impl Frame<'_> {
    fn expected(&self) -> Expected {
        match (self.field, self.holder, self.name) {
            // An old id is no rule to offer.
            (Some(Field::Id), Some(Holder::Replacement), _) => Expected::Value(Field::Replaces),
            (Some(field), ..) => Expected::Value(field),
            (None, Some(holder), None) => Expected::Name(holder.fields().to_vec()),
            _ => Expected::Nothing,
        }
    }
}

/// A string that is still being typed runs on to some later quote or to the end of its line.
/// Only the key before the cursor is part of it.
fn typed_part(text: &str, token: Range<usize>, offset: usize) -> Range<usize> {
    let Some(content) = text[token.clone()].strip_prefix('"') else { return token };
    let is_whole =
        content.strip_suffix('"').is_some_and(|inside| !inside.contains([',', '\n', ' ']));
    if is_whole { token } else { token.start..offset.max(token.start + 1) }
}

fn is_in_comment(trivia: &str) -> bool {
    let last_line = trivia.rsplit('\n').next().unwrap_or_default();
    last_line.contains("//") || trivia.matches("/*").count() > trivia.matches("*/").count()
}
