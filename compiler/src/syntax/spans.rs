//! Finds the span of every node, by retracing text that is known to parse along its tree.

use std::ops::Range;

use super::tokens::{skip_trivia, skip_value, word_at};
use super::tree::{Data, Node};

pub(super) fn locate(root: Node) -> Box<[Range<u32>]> {
    let mut walk = Walk { text: root.source(), at: 0, spans: vec![0..0; root.end() as usize] };
    walk.node(root);
    walk.spans.into()
}

struct Walk<'s> {
    text: &'s str,
    at: usize,
    spans: Vec<Range<u32>>,
}

impl Walk<'_> {
    fn node(&mut self, node: Node) {
        let mut start = skip_trivia(self.text, self.at);
        let word_end = word_at(self.text, start).map(|word| word.end);
        self.at = start;
        match node.data() {
            Data::FieldName { start: name, end } => {
                (start, self.at) = (name as usize, end as usize)
            }
            Data::Unit if word_end.is_some() => self.at = word_end.unwrap_or(start),
            Data::Some(_) | Data::Items(_) | Data::Pairs(_) => {
                self.at = word_end.unwrap_or(start);
                // A range has no brackets, nor has a struct in `Some` under `unwrap_variant_newtypes`.
                let has_brackets = self.eat(['(', '[', '{']);
                for child in node.children() {
                    self.node(child);
                    self.eat([':', ',']);
                }
                if has_brackets {
                    self.eat([')', ']', '}']);
                }
            }
            _ => self.at = skip_value(self.text, start).unwrap_or(start),
        }
        self.spans[node.index as usize] = start as u32..self.at.max(start) as u32;
    }

    fn eat<const N: usize>(&mut self, any_of: [char; N]) -> bool {
        let at = skip_trivia(self.text, self.at);
        let found = self.text[at..].starts_with(any_of);
        if found {
            self.at = at + 1;
        }
        found
    }
}
