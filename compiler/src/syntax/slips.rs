//! Turns a parse error into the slip that the author most likely made.

use std::ops::Range;
use std::sync::Arc;

use gamerule_runtime::key;
use gamerule_runtime::text::is_unprintable;
use ron::Error;

use super::tokens::{is_word_char, skip_trivia, tokens};
use crate::Certainty::{Certain, Guess};
use crate::diagnostic::quote;
use crate::{Code, Diagnostic, Edit, SourceFile, Span};

pub(super) fn explain(file: &Arc<SourceFile>, error: &Error, at: usize) -> Diagnostic {
    let text = file.text();
    let whole_file =
        |code, message| Diagnostic::new(code, message).label(Span::of_path(file.path()), "");
    if text.contains('\0') {
        return whole_file(
            Code::Encoding,
            "this file is not text, or is UTF-16 or UTF-32 that is not marked as such",
        )
        .help("save it as UTF-8");
    }
    let mut slip =
        Slip { file, text, error, next: text.len()..text.len(), previous: 0..0, open: Vec::new() };
    for token in tokens(text) {
        if token.end > at {
            slip.next = token;
            break;
        }
        match &text[token.clone()] {
            "(" | "[" | "{" => slip.open.push(token.start),
            ")" | "]" | "}" => _ = slip.open.pop(),
            _ => {}
        }
        slip.previous = token;
    }
    [
        Slip::named_by_ron,
        Slip::stray_character,
        Slip::unquoted_word,
        Slip::second_entry,
        Slip::brackets,
        Slip::punctuation,
    ]
    .into_iter()
    .find_map(|recognise| recognise(&slip))
    .unwrap_or_else(|| slip.unexpected())
}

/// The surroundings of a parse error.
struct Slip<'s> {
    file: &'s Arc<SourceFile>,
    text: &'s str,
    error: &'s Error,
    /// The token that parsing stopped at or in. It is empty at the end of the file.
    next: Range<usize>,
    previous: Range<usize>,
    /// The brackets that are open there.
    open: Vec<usize>,
}

/// Single quotes and double ones. Any can close the others of its set.
const QUOTES: [&str; 2] = ["'‘’", "\"“”„«»"];

impl Slip<'_> {
    fn named_by_ron(&self) -> Option<Diagnostic> {
        let next = self.next.clone();
        Some(match self.error {
            Error::ExceededRecursionLimit => {
                Diagnostic::new(Code::LimitExceeded, "this file is nested too deeply")
                    .label(self.file.span(next), "")
                    .help("brackets can be nested about 60 deep")
            }
            Error::UnclosedBlockComment => {
                let start = tokens(self.text).last().map_or(0, |last| last.start);
                self.error(
                    "this comment is never closed",
                    start..self.text.ceil_char_boundary(start + 2),
                    "",
                )
                .help("end it with `*/`")
            }
            Error::ExpectedStringEnd => {
                self.error("this text is never closed", next, "").help("end it with `\"`")
            }
            Error::InvalidEscape(_) | Error::Utf8Error(_) => {
                let string =
                    if self.next().starts_with('"') { next } else { self.previous.clone() };
                self.error("this text has a backslash that starts no escape", string, "").help(
                    r#"write `\\` for a backslash; other escapes are `\"`, `\n` and `\u{e9}`"#,
                )
            }
            Error::IntegerOutOfBounds => {
                self.error("this number is too large", self.previous.clone(), "")
            }
            Error::NoSuchExtension(name) => self
                .error(format!("RON has no extension {}", quote(name)), self.previous.clone(), "")
                .help("rule files need none, so the `#![enable(…)]` line can go"),
            _ => return None,
        })
    }

    fn stray_character(&self) -> Option<Diagnostic> {
        // `ron` has stepped past the character when it finds that it starts nothing.
        let stepped_past = matches!(self.error, Error::ExpectedAttribute | Error::ExpectedChar);
        let line = self.file.line(self.file.position(self.next.start).line);
        let at = match self.error {
            Error::ExpectedChar => self.text[..self.next.start].rfind('\'')?,
            _ if stepped_past => self.text[..self.next.start].rfind('#').unwrap_or(self.next.start),
            _ => self.next.start,
        };
        let stray = self.text[at..].chars().next()?;
        let here = at..at + stray.len_utf8();
        Some(match stray {
            _ if stray != '"'
                && let Some(quotes) = QUOTES.iter().find(|set| set.contains(stray)) =>
            {
                let which = if stray == '\'' { "single" } else { "curly" };
                let rest = &self.text[here.end..line.end.max(here.end)];
                let error = self
                    .error(format!("text is in {which} quotes"), here.clone(), "")
                    .help("use straight double quotes: `\"…\"`");
                let Some((len, close)) = rest.char_indices().find(|&(_, c)| quotes.contains(c))
                else {
                    return Some(error);
                };
                let after = here.end + len + close.len_utf8();
                let certainty = if self.ends_value(after) && !rest[..len].contains(['"', '\\']) {
                    Certain
                } else {
                    Guess
                };
                error.edits(
                    [here.clone(), here.end + len..after]
                        .map(|quote| self.edit(quote, "\""))
                        .into(),
                    certainty,
                )
            }
            '#' if !self.text[at..].starts_with("#!") => self
                .error("`#` does not start a comment", here.clone(), "")
                .help("comments start with `//`")
                .replace(self.file.span(here), "//", Guess),
            '<' | '=' | '>' if self.text[at..].starts_with(&stray.to_string().repeat(7)) => self
                .error("this file has an unfinished merge conflict", at..at + 7, "")
                .help("keep one side, and remove the marker lines"),
            _ if !stray.is_ascii() && !stray.is_alphanumeric() || is_unprintable(stray) => {
                let (what, plain) = match stray {
                    _ if stray.is_whitespace() => ("a special space", Some(" ")),
                    '\u{feff}' | '\u{200b}'..='\u{200d}' | '\u{2060}' => {
                        ("an invisible character", Some(""))
                    }
                    '，' => ("a full-width comma", Some(",")),
                    '：' => ("a full-width colon", Some(":")),
                    '（' => ("a full-width bracket", Some("(")),
                    '）' => ("a full-width bracket", Some(")")),
                    '−' | '–' => ("a typographic dash", Some("-")),
                    _ => ("a character that means nothing in RON", None),
                };
                let error = self.error(
                    format!("found {what} (U+{:04X})", u32::from(stray)),
                    here.clone(),
                    "",
                );
                match plain {
                    Some("") => error.help("remove it").replace(self.file.span(here), "", Certain),
                    Some(plain) => error.help(format!("write a plain `{plain}`")).replace(
                        self.file.span(here),
                        plain,
                        Certain,
                    ),
                    None => error.help("remove it, or put it inside quotes"),
                }
            }
            _ => return None,
        })
    }

    /// `id: my-mod:rule`, `per-space: true` and `title: Two words`.
    fn unquoted_word(&self) -> Option<Diagnostic> {
        let in_key = |c: char| is_word_char(c) || u8::try_from(c).is_ok_and(key::is_key_byte);
        let mut start = self.text[..self.next.start].trim_end_matches(in_key).len();
        let end = self.text.len() - self.text[self.next.start..].trim_start_matches(in_key).len();
        let starts_field =
            self.innermost() == Some("(") && !self.text[..start].trim_end().ends_with(':');
        if starts_field {
            let (name, value) = self.text[start..end].split_once(':')?;
            if name.contains('-') && name.starts_with(char::is_alphabetic) {
                let (span, right) = (start..start + name.len(), name.replace('-', "_"));
                let error = self.error("a field's name cannot have `-` in it", span.clone(), "");
                return Some(error.help(format!("write `{right}`")).replace(
                    self.file.span(span),
                    right,
                    Certain,
                ));
            }
            start = end - value.len();
        }
        let word = &self.text[start..end];
        let is_cut_by_error = start < self.next.start && self.next.start < end;
        let is_version =
            word.starts_with(|c: char| c.is_ascii_digit()) && word.matches('.').count() > 1;
        let is_name = is_cut_by_error && word.starts_with(char::is_alphabetic);
        if !(is_name || is_version) || self.open.is_empty() || word.ends_with(':') {
            return None;
        }
        let span = self.file.span(start..end);
        if let Some((_, last)) = word.rsplit_once("::") {
            let error = self.error("RON has no paths with `::`", start..end, "");
            return Some(error.help(format!("write only `{last}`")).replace(span, last, Guess));
        }
        let error = self.error(format!("{} needs quotes", quote(word)), start..end, "");
        Some(match self.ends_value(end) {
            true => error
                .help(format!("keys and text are written in double quotes: `\"{word}\"`"))
                .replace(span, format!("\"{word}\""), if is_name { Certain } else { Guess }),
            false => error.help("put the whole text between double quotes"),
        })
    }

    /// Whether what follows an offset reads as RON again, and not as more of a sentence.
    fn ends_value(&self, at: usize) -> bool {
        let rest = &self.text[skip_trivia(self.text, at)..];
        let is_on_new_line = self.text[at..self.text.len() - rest.len()].contains('\n');
        let Some(next) = rest.strip_prefix(',').or(is_on_new_line.then_some(rest)) else {
            return rest.starts_with([')', ']', '}', ':']);
        };
        let next = &next[skip_trivia(next, 0)..];
        let after_word = next.trim_start_matches(|c| is_word_char(c) || c == '-');
        after_word.len() == next.len() || after_word.trim_start().starts_with([':', '=', '('])
    }

    fn second_entry(&self) -> Option<Diagnostic> {
        if *self.error != Error::TrailingCharacters {
            return None;
        }
        let after_comma = skip_trivia(self.text, self.next.end);
        Some(match self.next() {
            ":" | "=" => self
                .error("these fields are not inside an entry", self.previous.clone(), "")
                .help("put them between `(` and `)`"),
            "," | ";" if after_comma == self.text.len() => {
                let error = self.error(
                    format!("a file does not end with `{}`", self.next()),
                    self.next.clone(),
                    "",
                );
                error.help("remove it").replace(self.file.span(self.next.clone()), "", Certain)
            }
            ")" | "]" | "}" => self
                .error(format!("this `{}` closes nothing", self.next()), self.next.clone(), "")
                .help("remove it"),
            next => {
                let start = if next == "," { after_comma } else { self.next.start };
                self.error(
                    "a second entry needs a list",
                    start..self.text.ceil_char_boundary(start + 1),
                    "the second entry starts here",
                )
                .help("put all the entries in one list, with commas between them: `[(…), (…)]`")
            }
        })
    }

    fn brackets(&self) -> Option<Diagnostic> {
        let (&open, opener) = self.open.last().zip(self.innermost())?;
        let closer =
            [("(", ")"), ("[", "]"), ("{", "}")].into_iter().find(|pair| pair.0 == opener)?.1;
        match self.next() {
            "" => Some(
                self.error(format!("this `{opener}` is never closed"), open..open + 1, "")
                    .help(format!("end it with `{closer}`")),
            ),
            next @ (")" | "]" | "}") if next != closer => Some(
                self.error(format!("expected `{closer}`, found `{next}`"), self.next.clone(), "")
                    .label(self.file.span(open..open + 1), "this is still open"),
            ),
            "{" | "[" if self.previous().starts_with(char::is_uppercase) => Some(
                self.error("parameters go in round brackets", self.next.clone(), "")
                    .help(format!("write `{}(…)`", self.previous())),
            ),
            _ => None,
        }
    }

    fn punctuation(&self) -> Option<Diagnostic> {
        let (next, previous, here) =
            (self.next(), self.previous(), self.file.span(self.next.clone()));
        let touching = self.previous.end == self.next.start;
        let is_digit = |c: char| c.is_ascii_digit();
        let after_value = matches!(self.error, Error::ExpectedComma | Error::ExpectedOptionEnd);
        let error = |message: &str| self.error(message, self.next.clone(), "");
        Some(match next {
            "=" => return self.assignment(),
            ";" if after_value => {
                error("expected a comma, found `;`").help("write `,`").replace(here, ",", Certain)
            }
            "," if previous == "," => {
                error("there are two commas here").help("remove one").replace(here, "", Certain)
            }
            ":" if previous.starts_with('"') && self.innermost() == Some("(") => {
                let (name, span) = (previous.trim_matches('"'), self.previous.clone());
                let certainty = if name.chars().all(is_word_char) { Certain } else { Guess };
                self.error("a field's name is in quotes, as in JSON", span.clone(), "")
                    .help("RON writes it bare: `id: \"…\"`")
                    .replace(self.file.span(span), name, certainty)
            }
            _ if previous == ","
                && touching
                && next.starts_with(is_digit)
                && self.text[..self.previous.start].ends_with(is_digit) =>
            {
                self.error("a number has a comma in it", self.previous.clone(), "")
                    .help("write `0.5` for a half, and `1_000` for a thousand")
            }
            _ if *self.error == Error::ExpectedMapColon => {
                error(&format!("expected `:` after {}", quote(previous)))
            }
            _ if !after_value
                || !next.starts_with(|c| {
                    is_word_char(c) || matches!(c, '"' | '(' | '[' | '{' | '-')
                }) =>
            {
                return None;
            }
            _ if previous.starts_with('"') && (touching || previous.contains('\n')) => self
                .error("this text does not end where it should", self.previous.clone(), "")
                .help(r#"a closing `"` is missing, or one inside the text needs to be `\"`"#),
            _ if touching && previous.starts_with(is_digit) => return None,
            _ => {
                let starts_field = self.text[self.next.end..].trim_start().starts_with(':');
                let starts_item =
                    self.innermost() == Some("[") && matches!(next.chars().next(), Some('(' | '"'));
                if !starts_field && !starts_item && previous.starts_with(char::is_alphabetic) {
                    let error = self.error(
                        format!("{} is followed by {}", quote(previous), quote(next)),
                        self.previous.start..self.next.end,
                        "",
                    );
                    return Some(error.help(
                        "text needs double quotes around it; \
                         fields need `:` after their name, and commas between them",
                    ));
                }
                let gap = self.previous.end..self.previous.end;
                self.error("a comma is missing", gap.clone(), "add `,` here").replace(
                    self.file.span(gap),
                    ",",
                    if starts_field || starts_item { Certain } else { Guess },
                )
            }
        })
    }

    /// `name = value`, and likewise with `==`, `:=` and `=>`.
    fn assignment(&self) -> Option<Diagnostic> {
        let start = self.text[..self.next.start].trim_end_matches(':').len();
        let end = self.text.len() - self.text[self.next.end..].trim_start_matches(['=', '>']).len();
        let before = self.text[..start].trim_end();
        let before_name = before.trim_end_matches(is_word_char);
        let follows_name = before_name.len() < before.len() || self.innermost() == Some("{");
        (follows_name && !before_name.trim_end().ends_with(':')).then(|| {
            self.error(format!("expected `:`, found `{}`", &self.text[start..end]), start..end, "")
                .help("fields are written `name: value`")
                .replace(self.file.span(start..end), ":", Certain)
        })
    }

    fn unexpected(&self) -> Diagnostic {
        let expected = match self.error {
            Error::ExpectedComma | Error::ExpectedOptionEnd => "a comma or a closing bracket",
            Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_) => "the name of a field",
            Error::ExpectedAttribute | Error::ExpectedAttributeEnd => "`#![enable(…)]`",
            Error::ExpectedInteger
            | Error::ExpectedFloat
            | Error::InvalidIntegerDigit { .. }
            | Error::FloatUnderscore => "a number",
            _ => "a value",
        };
        let found =
            if self.next.is_empty() { "the end of the file".into() } else { quote(self.next()) };
        self.error(format!("expected {expected}, found {found}"), self.next.clone(), "")
    }

    fn next(&self) -> &str {
        &self.text[self.next.clone()]
    }

    fn previous(&self) -> &str {
        &self.text[self.previous.clone()]
    }

    fn innermost(&self) -> Option<&str> {
        self.open.last().map(|&at| &self.text[at..=at])
    }

    fn error(&self, message: impl Into<String>, range: Range<usize>, label: &str) -> Diagnostic {
        Diagnostic::new(Code::Syntax, message).label(self.file.span(range), label)
    }

    fn edit(&self, range: Range<usize>, text: &str) -> Edit {
        Edit { span: self.file.span(range), text: text.into() }
    }
}
