//! Reporting a value of the wrong type, with its repair where one is plain.

use gamerule_runtime::text::{Closest, closest};
use gamerule_runtime::{KindName, RuleValue};

use super::tree::Data;
use super::{Node, Type};
use crate::Certainty::{self, Certain, Guess};
use crate::diagnostic::quote;
use crate::{Code, Diagnostic};

pub(crate) fn wrong_type(subject: &str, wanted: Type, node: Node) -> Diagnostic {
    let expected = match wanted {
        Type::Bool => "true or false",
        Type::Int => "a whole number",
        Type::Number => "a number",
        Type::Text => "text in quotes",
        Type::Key => "a key in quotes",
        Type::Names | Type::Replaces => "a list in square brackets",
        Type::Value => "true, false, a number or text in quotes",
        Type::Role => "`Operator` or `Owner`",
        Type::Kind => "a kind, such as `Bool` or `Int(min: 0, max: 9)`",
        Type::Map => "a map, such as `{true: false, false: true}`",
    };
    let problem = Diagnostic::new(Code::WrongType, format!("{subject} must be {expected}"))
        .label(node.span(), format!("this is {}", describe(node)));
    match repair(wanted, node) {
        Some((text, certainty)) => {
            problem.help(format!("write {}", quote(&text))).replace(node.span(), text, certainty)
        }
        None => problem,
    }
}

pub(super) fn describe(node: Node) -> &'static str {
    match node.data() {
        Data::Bool(_) => "true or false",
        Data::Int(_) => "a whole number",
        Data::Float(_) => "a decimal number",
        Data::String { .. } | Data::Unescaped(_) => "text in quotes",
        Data::None | Data::Some(_) => "an optional value",
        Data::Other => "a character or bytes",
        Data::Unit if node.name().is_some() => "a word without quotes",
        _ if node.is_list() => "a list",
        _ if node.is_map() => "a map",
        _ if node.span().text().ends_with(')') => "a group in round brackets",
        _ => "a range",
    }
}

/// Whether what came out as a float was written as an integer that does not fit in 64 bits.
pub(crate) fn is_huge_integer(node: Node) -> bool {
    let (span, is_huge) =
        (node.span(), matches!(node.data(), Data::Float(x) if x.abs() >= i64::MAX as f64));
    let digits = span.text().trim_start_matches(['+', '-']);
    is_huge
        && (digits.starts_with("0x")
            || digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'))
}

/// Whether a word can only be a slip for the closest one. People rarely mistype a first letter, so
/// `blocked` and `Uint` are more likely other words.
pub(super) fn typo(typed: &str, near: Closest) -> Certainty {
    let starts_alike =
        typed.get(..1).is_some_and(|first| first.eq_ignore_ascii_case(&near.name[..1]));
    if starts_alike && !near.tied && near.slips <= 1 { Certain } else { Guess }
}

fn repair(wanted: Type, node: Node) -> Option<(String, Certainty)> {
    let span = node.span();
    let is_word = matches!(node.data(), Data::Unit) && node.name().is_some();
    let content = node.string().map_or(span.text(), str::trim);
    let certain = |text: String| Some((text, Certain));
    match (wanted, node.value()) {
        (Type::Bool, _) => match content.to_ascii_lowercase().as_str() {
            word @ ("true" | "false") => certain(word.into()),
            "1" | "yes" | "on" => Some(("true".into(), Guess)),
            "0" | "no" | "off" => Some(("false".into(), Guess)),
            _ => None,
        },
        // Going by the digits, since a float rounds `8.0000000000000001` to 8.
        (Type::Int, Some(_)) => {
            let whole =
                content.split_once('.').filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
            // In quotes, `1.000` is a thousand to many.
            let certainty =
                if whole.is_some() && node.string().is_some() { Guess } else { Certain };
            let number: i64 =
                whole.map_or(content, |(whole, _)| whole).replace('_', "").parse().ok()?;
            Some((number.to_string(), certainty))
        }
        (Type::Number, Some(RuleValue::Text(_))) => {
            let number = content.parse::<f64>().ok().filter(|x| x.is_finite())?;
            let may_be_thousands = number.abs() >= 1.0
                && content.split_once('.').is_some_and(|(_, rest)| rest.len() == 3);
            Some((content.into(), if may_be_thousands { Guess } else { Certain }))
        }
        (Type::Text | Type::Key, Some(_)) => certain(format!("\"{content}\"")),
        (Type::Text | Type::Key, None) if is_word => {
            Some((format!("\"{content}\""), if content == "null" { Guess } else { Certain }))
        }
        (Type::Names | Type::Replaces, Some(RuleValue::Text(text))) => {
            Some((format!("[{}]", span.text()), if text.contains(',') { Guess } else { Certain }))
        }
        (Type::Replaces, None) if node.is_struct() => certain(format!("[{}]", span.text())),
        (Type::Role, _) => closest(content, ["Operator", "Owner"])
            .map(|role| (role.name.into(), typo(content, role))),
        (Type::Kind, Some(RuleValue::Text(_))) => {
            closest(content, KindName::ALL.map(KindName::as_str))
                .filter(|kind| kind.slips == 0)
                .and_then(|kind| certain(kind.name.into()))
        }
        _ => None,
    }
}
