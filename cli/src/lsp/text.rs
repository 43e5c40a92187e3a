//! Between byte offsets and an editor's lines and UTF-16 columns.

use std::collections::HashMap;
use std::ops;
use std::path::Path;

use gamerule_compiler::Span;
use gen_lsp_types::{Location, Position, Range, TextDocumentContentChangeEvent as ContentChange};
use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use url::Url;

use super::workspace::Workspace;

const BOM: char = '\u{feff}';

/// A file that is open in the editor.
pub struct Document {
    /// As the editor spells it.
    pub uri: Url,
    pub version: i32,
    pub text: String,
}

impl Document {
    pub fn apply(&mut self, change: ContentChange) {
        match change {
            ContentChange::TextDocumentContentChangeWholeDocument(whole) => self.text = whole.text,
            ContentChange::TextDocumentContentChangePartial(part) => {
                let lines = Lines::new(&self.text);
                let (start, end) = (lines.offset(part.range.start), lines.offset(part.range.end));
                self.text.replace_range(start..end.max(start), &part.text);
            }
        }
    }
}

pub struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    /// A lone CR ends a line too.
    pub fn new(text: &'t str) -> Self {
        Self { text, index: LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.text.len() };
        let content = self.text[range].trim_end_matches(['\r', '\n']);
        let wide = WideLineCol { line, col: character.min(content.len() as u32) };
        let column = self
            .index
            .to_utf8(WideEncoding::Utf16, wide)
            .map_or(content.len(), |at| at.col as usize);
        usize::from(range.start()) + content.floor_char_boundary(column)
    }

    pub fn range(&self, range: ops::Range<usize>) -> Range {
        Range { start: self.position(range.start), end: self.position(range.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let at = self.index.try_line_col(TextSize::new(offset as u32));
        let at = at.and_then(|at| self.index.to_wide(WideEncoding::Utf16, at));
        at.map_or_else(Position::default, |at| Position { line: at.line, character: at.col })
    }
}

/// Places the compiler's spans, indexing each file once.
pub struct Locator<'w> {
    workspace: &'w Workspace,
    files: HashMap<&'w Path, Option<File<'w>>>,
}

struct File<'w> {
    uri: Url,
    lines: Lines<'w>,
    /// The compiler never sees a byte-order mark, but an editor that sent one counts it.
    skipped: usize,
}

impl<'w> Locator<'w> {
    pub fn new(workspace: &'w Workspace) -> Self {
        Self { workspace, files: HashMap::new() }
    }

    pub fn locate(&mut self, span: &'w Span) -> Option<Location> {
        let (path, text, range) = (span.file.path(), span.file.text(), &span.range);
        let file =
            self.files.entry(path).or_insert_with(|| match self.workspace.documents.get(path) {
                Some(Document { uri, text, .. }) => {
                    let skipped = if text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
                    Some(File { uri: uri.clone(), lines: Lines::new(text), skipped })
                }
                None => Some(File {
                    uri: Url::from_file_path(path).ok()?,
                    lines: Lines::new(text),
                    skipped: 0,
                }),
            });
        let File { uri, lines, skipped } = file.as_ref()?;
        Some(Location {
            uri: uri.clone(),
            range: lines.range(range.start + skipped..range.end + skipped),
        })
    }
}
