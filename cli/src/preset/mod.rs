//! Reading presets, with every problem at its place.

mod schema;

use std::collections::HashSet;
use std::fmt;

use gamerule_runtime::text::{Escaped, closest};
use gamerule_runtime::{
    GameRuleDecls, GameRules, KindName, Misfit, RuleErrorKind, RuleScope, RuleValue, WorldSpaceId,
};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

pub use schema::schema;

/// A preset whose shape has been checked, but not yet its values.
pub struct Preset<'t> {
    text: &'t str,
    scopes: Vec<(RuleScope, Vec<Member<'t>>)>,
    /// Offsets and messages.
    problems: Vec<(usize, String)>,
}

/// A name and a value, as slices of the text, so that both know their places.
#[derive(Clone, Copy)]
struct Member<'t> {
    name: &'t RawValue,
    value: &'t RawValue,
}

/// It displays as `line:column: error: message`.
pub struct Problem {
    line: u32,
    column: u32,
    message: String,
}

/// Each search reads every rule's id, or every allowed key.
const MAX_SUGGESTIONS: usize = 100;

impl<'t> Preset<'t> {
    pub fn read(text: &'t str) -> Self {
        let mut preset = Self { text, scopes: Vec::new(), problems: Vec::new() };
        match serde_json::from_str(text) {
            Ok(root) => preset.read_root(root),
            Err(error) => {
                let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
                let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
                let at = text.floor_char_boundary(at);
                preset.problems.push((at, format!("this is not JSON: {}", slip(text, at, &error))));
            }
        }
        preset
    }

    pub fn space_count(&self) -> usize {
        self.scopes.len()
    }

    /// Returns how many values changed. After an `Err`, some have been set: do not save the rules.
    pub fn apply(mut self, rules: &mut GameRules) -> Result<usize, Vec<Problem>> {
        let (decls, mut changed) = (rules.decls().clone(), 0);
        for (scope, members) in std::mem::take(&mut self.scopes) {
            let mut seen = HashSet::new();
            for member in members {
                match self.set(rules, &decls, scope, member, &mut seen) {
                    Ok(is_change) => changed += usize::from(is_change),
                    Err((place, message)) => self.report(place, message),
                }
            }
        }
        if self.problems.is_empty() {
            return Ok(changed);
        }
        self.problems.sort();
        let (mut passed, mut line, mut column) = (0, 1, 1);
        let locate = |(offset, message)| {
            for c in self.text[std::mem::replace(&mut passed, offset)..offset].chars() {
                (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            Problem { line, column, message }
        };
        Err(self.problems.into_iter().map(locate).collect())
    }

    fn read_root(&mut self, root: &'t RawValue) {
        const PARTS: [&str; 3] = ["world", "spaces", "$schema"];
        let mut seen = HashSet::new();
        for member in
            self.members(root, r#"a preset, such as `{"world": {"my-mod:my-rule": true}}`"#)
        {
            let name = member.name();
            match name.as_str() {
                _ if !seen.insert(name.clone()) => {
                    self.report(member.name, format!("`{name}` is given twice"))
                }
                "world" => self.read_scope(RuleScope::World, member.value),
                "spaces" => self.read_spaces(member.value),
                "$schema" => {}
                _ => {
                    let hint = match closest(&name, PARTS) {
                        Some(part) => format!("did you mean `{}`?", part.name),
                        None => "values go inside `world` or `spaces`".into(),
                    };
                    self.report(member.name, format!("a preset has no `{name}`; {hint}"));
                }
            }
        }
    }

    fn read_spaces(&mut self, spaces: &'t RawValue) {
        let mut seen = HashSet::new();
        for member in self.members(spaces, "an object of hex ids") {
            match WorldSpaceId::from_hex(&member.name()) {
                Some(space) if seen.insert(space) => self.read_scope(space.into(), member.value),
                Some(space) => self.report(member.name, format!("space {space} is given twice")),
                None => self.report(
                    member.name,
                    format!("`{}` is not a space; give a hex id", member.name()),
                ),
            }
        }
    }

    fn read_scope(&mut self, scope: RuleScope, values: &'t RawValue) {
        let members = self.members(values, "an object of rules and their values");
        self.scopes.push((scope, members));
    }

    fn members(&mut self, object: &'t RawValue, wanted: &str) -> Vec<Member<'t>> {
        object.deserialize_map(Members).unwrap_or_else(|_| {
            self.report(object, format!("expected {wanted}"));
            Vec::new()
        })
    }

    fn set<'d>(
        &self,
        rules: &mut GameRules,
        decls: &'d GameRuleDecls,
        scope: RuleScope,
        member: Member<'t>,
        seen: &mut HashSet<&'d str>,
    ) -> Result<bool, (&'t RawValue, String)> {
        let name = member.name();
        let rule =
            decls.find(&name).map_err(|error| match self.problems.len() < MAX_SUGGESTIONS {
                true => (member.name, decls.explain(&name, error.kind).to_string()),
                false => (member.name, error.to_string()),
            })?;
        let (id, kind) = (rule.id(), rule.kind());
        if !seen.insert(id) {
            return Err((member.name, format!("`{id}` is given twice for {scope}")));
        }
        let written = serde_json::from_str(member.value.get()).unwrap_or(Value::Array(Vec::new()));
        let checked = plain(&written, kind.name()).ok_or(Misfit::WrongType(kind.name()));
        let outcome = match checked.and_then(|value| kind.resolve(value)) {
            _ if written.is_null() => rules.reset(scope, id).map_err(|error| error.kind),
            Ok(value) => rules.set(scope, id, value).map_err(|error| error.kind),
            Err(misfit) => Err(RuleErrorKind::Misfit(misfit)),
        };
        outcome.map_err(|error| match error {
            RuleErrorKind::Misfit(misfit) if self.problems.len() < MAX_SUGGESTIONS => {
                let shown = written
                    .as_str()
                    .filter(|_| kind.keys().is_some())
                    .unwrap_or(member.value.get());
                (member.value, rule.explain(shown, misfit).to_string())
            }
            _ => (member.name, format!("`{id}` {error}")),
        })
    }

    fn report(&mut self, place: &RawValue, message: String) {
        self.problems.push((place.get().as_ptr().addr() - self.text.as_ptr().addr(), message));
    }
}

/// What is wrong where parsing stopped.
fn slip(text: &str, at: usize, error: &serde_json::Error) -> String {
    match text[at..].chars().next() {
        None if text.trim().is_empty() => "the file is empty".into(),
        Some('/' | '#') => "JSON has no comments".into(),
        Some('`') => "remove the lines of backticks around it".into(),
        Some('}' | ']') if text[..at].trim_end().ends_with(',') => {
            "remove the comma before this bracket".into()
        }
        _ => error.to_string().split(" at line ").take(1).collect(),
    }
}

fn plain(written: &Value, kind: KindName) -> Option<RuleValue<'_>> {
    match written {
        &Value::Bool(value) => Some(value.into()),
        Value::String(text) => Some(RuleValue::Text(text)),
        _ => written.as_i64().map(RuleValue::Int).or_else(|| {
            // JSON has one type of number, so `8.0` is an integer, as it is to a JSON Schema.
            let is_int = |x: f64| kind == KindName::Int && x.fract() == 0.0 && x.abs() < 1e15;
            written.as_f64().map(|x| if is_int(x) { RuleValue::Int(x as i64) } else { x.into() })
        }),
    }
}

impl Member<'_> {
    fn name(self) -> String {
        serde_json::from_str(self.name.get()).unwrap_or_else(|_| self.name.get().into())
    }
}

/// Reads an object's members in order, repeats included.
struct Members;

impl<'t> Visitor<'t> for Members {
    type Value = Vec<Member<'t>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let entries = std::iter::from_fn(|| object.next_entry().transpose());
        entries.map(|entry| entry.map(|(name, value)| Member { name, value })).collect()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: error: {}", self.line, self.column, Escaped(&self.message))
    }
}
