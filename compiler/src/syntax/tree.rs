//! Any RON, as a flat list of nodes in source order.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use gamerule_runtime::RuleValue;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::tokens::{skip_trivia, word_at};
use super::{slips, spans};
use crate::{Diagnostic, SourceFile, Span};

pub(super) struct Tree {
    pub(super) file: Arc<SourceFile>,
    nodes: Vec<Data>,
    /// The strings that are not slices of the text, because they had escapes.
    unescaped: Vec<String>,
    spans: OnceLock<Box<[Range<u32>]>>,
}

/// A container is followed by its descendants, and holds the index after the last of them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Data {
    Bool(bool),
    Int(i64),
    Float(f64),
    String {
        start: u32,
        end: u32,
    },
    Unescaped(u32),
    FieldName {
        start: u32,
        end: u32,
    },
    /// A bare name, or `()`. serde does not pass names on, so they are read from the text.
    Unit,
    None,
    Some(u32),
    /// A list or a tuple.
    Items(u32),
    /// A struct or a map: names or keys, each followed by its value.
    Pairs(u32),
    /// A character or a byte string.
    Other,
}

/// One value in a file.
#[derive(Clone, Copy)]
pub(crate) struct Node<'s> {
    tree: &'s Tree,
    pub(super) index: u32,
}

impl Tree {
    pub(super) fn empty(file: Arc<SourceFile>) -> Self {
        Self { file, nodes: Vec::new(), unescaped: Vec::new(), spans: OnceLock::new() }
    }

    pub(super) fn parse(file: &Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let text = file.text();
        let mut parser = ron::Deserializer::from_str(text).map_err(|error| {
            let line = file.line(error.span.end.line);
            let column = text[line.clone()].char_indices().nth(error.span.end.col - 1);
            slips::explain(file, &error.code, column.map_or(line.end, |(at, _)| line.start + at))
        })?;
        let mut tree = Self::empty(file.clone());
        if !parser.remainder().is_empty() {
            tree.nodes.reserve(16);
            let parsed = Builder { text, tree: &mut tree }
                .deserialize(&mut parser)
                .and_then(|()| parser.end());
            parsed.map_err(|error| {
                slips::explain(file, &error, text.len() - parser.remainder().len())
            })?;
        }
        Ok(tree)
    }

    pub(super) fn root(&self) -> Option<Node<'_>> {
        (!self.nodes.is_empty()).then_some(self.node(0))
    }

    pub(super) fn node(&self, index: u32) -> Node<'_> {
        Node { tree: self, index }
    }
}

impl<'s> Node<'s> {
    pub(super) fn data(self) -> Data {
        self.tree.nodes[self.index as usize]
    }

    pub(super) fn source(self) -> &'s str {
        self.tree.file.text()
    }

    /// The index after its last descendant.
    pub(super) fn end(self) -> u32 {
        match self.data() {
            Data::Some(end) | Data::Items(end) | Data::Pairs(end) => end,
            _ => self.index + 1,
        }
    }

    pub(crate) fn descendant_count(self) -> usize {
        (self.end() - self.index - 1) as usize
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index| (index < self.end()).then(|| self.tree.node(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.end()))
    }

    /// The names and values of a struct, or the keys and values of a map.
    pub(crate) fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children();
        let is_pairs = matches!(self.data(), Data::Pairs(_));
        std::iter::from_fn(move || children.next().zip(children.next()).filter(|_| is_pairs))
    }

    /// The value of a struct's field, unless it is absent or `None`.
    pub(crate) fn field(self, name: &str) -> Option<Self> {
        self.pairs().find(|(key, _)| key.string() == Some(name))?.1.present()
    }

    /// The value inside any `Some(…)`, unless it is `None`.
    pub(crate) fn present(self) -> Option<Self> {
        match self.data() {
            Data::None => None,
            Data::Some(_) => self.children().next()?.present(),
            _ => Some(self),
        }
    }

    /// A string's content, or a field's name.
    pub(crate) fn string(self) -> Option<&'s str> {
        match self.data() {
            Data::String { start, end } | Data::FieldName { start, end } => {
                Some(&self.source()[start as usize..end as usize])
            }
            Data::Unescaped(index) => Some(&self.tree.unescaped[index as usize]),
            _ => None,
        }
    }

    /// A bool, a number, or a string as text.
    pub(crate) fn value(self) -> Option<RuleValue<'s>> {
        match self.data() {
            Data::Bool(value) => Some(value.into()),
            Data::Int(value) => Some(value.into()),
            Data::Float(value) => Some(value.into()),
            _ => self.string().map(RuleValue::Text),
        }
    }

    /// The name that a unit, tuple or struct starts with, such as a kind.
    pub(crate) fn name(self) -> Option<&'s str> {
        let can_have_one = matches!(self.data(), Data::Unit | Data::Items(_) | Data::Pairs(_));
        can_have_one
            .then(|| word_at(self.source(), self.start()))
            .flatten()
            .map(|word| &self.source()[word])
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self.data(), Data::Items(_)) && self.starts_with('[')
    }

    pub(super) fn is_map(self) -> bool {
        matches!(self.data(), Data::Pairs(_)) && self.starts_with('{')
    }

    /// Whether it is `(…)` with named fields or with nothing inside.
    pub(super) fn is_struct(self) -> bool {
        match (self.data(), self.children().next()) {
            (Data::Pairs(_), Some(first)) => matches!(first.data(), Data::FieldName { .. }),
            (Data::Items(_), None) => !self.is_list(),
            (Data::Unit, _) => self.starts_with('('),
            _ => false,
        }
    }

    pub(crate) fn span(self) -> Span {
        let spans = self.tree.spans.get_or_init(|| spans::locate(self.tree.node(0)));
        let Range { start, end } = spans[self.index as usize];
        self.tree.file.span(start as usize..end as usize)
    }

    /// The span of its [`name`](Self::name), or all of it.
    pub(crate) fn name_span(self) -> Span {
        let word = self.name().and_then(|_| word_at(self.source(), self.start()));
        word.map_or_else(|| self.span(), |word| self.tree.file.span(word))
    }

    fn starts_with(self, opener: char) -> bool {
        self.source()[self.start()..].starts_with(opener)
    }

    /// Its offset. For a field's value that takes only the offset of the name before it.
    fn start(self) -> usize {
        let text = self.source();
        match self.index.checked_sub(1).map(|before| self.tree.node(before).data()) {
            None => skip_trivia(text, 0),
            Some(Data::FieldName { end, .. }) => {
                skip_trivia(text, skip_trivia(text, end as usize) + ":".len())
            }
            Some(_) => self.span().range.start,
        }
    }
}

struct Builder<'b, 'de> {
    text: &'de str,
    tree: &'b mut Tree,
}

impl<'de> Builder<'_, 'de> {
    fn leaf<E>(self, data: Data) -> Result<(), E> {
        self.tree.nodes.push(data);
        Ok(())
    }

    fn container<E>(
        mut self,
        data: fn(u32) -> Data,
        fill: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let at = self.tree.nodes.len();
        self.tree.nodes.push(Data::Other);
        fill(&mut self)?;
        self.tree.nodes[at] = data(self.tree.nodes.len() as u32);
        Ok(())
    }

    fn child(&mut self) -> Builder<'_, 'de> {
        Builder { text: self.text, tree: self.tree }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_, 'de> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.leaf(Data::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.leaf(Data::Int(value))
    }

    /// `ron` itself gives a float for an integer that is larger still.
    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.leaf(i64::try_from(value).map_or(Data::Float(value as f64), Data::Int))
    }

    fn visit_i128<E>(self, value: i128) -> Result<(), E> {
        self.leaf(i64::try_from(value).map_or(Data::Float(value as f64), Data::Int))
    }

    fn visit_u128<E>(self, value: u128) -> Result<(), E> {
        self.leaf(i64::try_from(value).map_or(Data::Float(value as f64), Data::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        self.leaf(Data::Float(value))
    }

    fn visit_char<E>(self, _: char) -> Result<(), E> {
        self.leaf(Data::Other)
    }

    fn visit_bytes<E>(self, _: &[u8]) -> Result<(), E> {
        self.leaf(Data::Other)
    }

    fn visit_borrowed_str<E>(self, slice: &'de str) -> Result<(), E> {
        let offset = slice.as_ptr().addr() - self.text.as_ptr().addr();
        let (start, end) = (offset as u32, (offset + slice.len()) as u32);
        let is_quoted = self.text.as_bytes()[..offset].ends_with(b"\"");
        self.leaf(if is_quoted {
            Data::String { start, end }
        } else {
            Data::FieldName { start, end }
        })
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let index = self.tree.unescaped.len() as u32;
        self.tree.unescaped.push(text.to_owned());
        self.leaf(Data::Unescaped(index))
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.leaf(Data::Unit)
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.leaf(Data::None)
    }

    fn visit_some<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        self.container(Data::Some, |this| this.child().deserialize(parser))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.container(Data::Items, |this| {
            while items.next_element_seed(this.child())?.is_some() {}
            Ok(())
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        self.container(Data::Pairs, |this| {
            while pairs.next_key_seed(this.child())?.is_some() {
                pairs.next_value_seed(this.child())?;
            }
            Ok(())
        })
    }
}
