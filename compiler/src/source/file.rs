use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gamerule_runtime::text::Escaped;

/// The text of one file. A place that is not a readable file has a path and no text.
pub struct SourceFile {
    path: PathBuf,
    text: String,
    medium: Medium,
    index: OnceLock<Box<Index>>,
}

/// Where a file lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    /// On disk, in one of the user's own mods.
    Editable,
    /// In an archive, in memory, in a dependency or in another encoding.
    ReadOnly,
    /// Nowhere that could be read, so there is only a path.
    Absent,
    /// Inside the compiler, so no label may point there.
    Builtin,
}

/// A stretch of a file.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file.
    pub file: Arc<SourceFile>,
    /// Byte offsets into its [text](SourceFile::text).
    pub range: Range<usize>,
}

/// A line and a column, both counted from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "described above")]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Makes finding a position independent of the lengths of the file and the line.
struct Index {
    line_starts: Vec<usize>,
    /// The number of characters before each block of bytes.
    chars_before: Vec<usize>,
}

const BLOCK: usize = 256;

impl SourceFile {
    /// `ron` does not end a comment at a lone CR, so those become LF. No offset moves.
    pub(crate) fn new(path: PathBuf, mut text: String, medium: Medium) -> Arc<Self> {
        if text.contains('\r') {
            text = text
                .split("\r\n")
                .map(|part| part.replace('\r', "\n"))
                .collect::<Vec<_>>()
                .join("\r\n");
        }
        Arc::new(Self { path, text, medium, index: OnceLock::new() })
    }

    /// The path as reached from the arguments. In an archive it goes on past the archive's name.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path as reports show it, with `/` on every system.
    pub fn name(&self) -> Cow<'_, str> {
        match self.path.to_string_lossy() {
            name if name.is_empty() => ".".into(),
            name if MAIN_SEPARATOR == '/' => name,
            name => name.replace(MAIN_SEPARATOR, "/").into(),
        }
    }

    /// The decoded text, with no byte-order mark, and with LF for each lone CR.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether a tool may rewrite it: it is UTF-8, on disk, and in one of the user's own mods.
    pub fn is_editable(&self) -> bool {
        self.medium == Medium::Editable
    }

    /// The same file with other text.
    pub(crate) fn with_text(&self, text: &str) -> Arc<Self> {
        Self::new(self.path.clone(), text.into(), self.medium)
    }

    /// The position of a byte offset.
    pub fn position(&self, offset: usize) -> Position {
        let index = self.index();
        let chars_before = |offset: usize| {
            index.chars_before[offset / BLOCK]
                + count_chars(&self.text.as_bytes()[offset / BLOCK * BLOCK..offset])
        };
        let line = index.line_starts.partition_point(|&start| start <= offset);
        Position {
            line,
            column: 1 + chars_before(offset) - chars_before(index.line_starts[line - 1]),
        }
    }

    /// The byte offsets of a line, counted from 1, without its ending.
    pub fn line(&self, line: usize) -> Range<usize> {
        let starts = &self.index().line_starts;
        let (start, end) = (starts[line - 1], starts.get(line).copied().unwrap_or(self.text.len()));
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    pub(crate) fn medium(&self) -> Medium {
        self.medium
    }

    pub(crate) fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        Span { file: self.clone(), range }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let line_starts = self.text.match_indices('\n').map(|(at, _)| at + 1);
            let totals = self.text.as_bytes().chunks(BLOCK).scan(0, |total, block| {
                *total += count_chars(block);
                Some(*total)
            });
            Box::new(Index {
                line_starts: [0].into_iter().chain(line_starts).collect(),
                chars_before: [0].into_iter().chain(totals).collect(),
            })
        })
    }
}

/// Counts the bytes that start a character.
fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Span {
    /// The start of a file or folder whose content is not shown.
    pub(crate) fn of_path(path: impl Into<PathBuf>) -> Self {
        SourceFile::new(path.into(), String::new(), Medium::Absent).span(0..0)
    }

    /// The text that it covers.
    pub fn text(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    /// Where it starts.
    pub fn start(&self) -> Position {
        self.file.position(self.range.start)
    }

    /// Just after where it ends.
    pub fn end(&self) -> Position {
        self.file.position(self.range.end)
    }
}

/// Displays `file:line:column`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(f, "{}:{line}:{column}", Escaped(self.file.name()))
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
