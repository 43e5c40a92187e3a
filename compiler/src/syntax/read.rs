//! Checks the names and types of each entry's fields.

use gamerule_runtime::text::closest;
use gamerule_runtime::{KindName, RuleValue};

use super::document::{Slot, Slots};
use super::field::Holder;
use super::mismatch::{describe, is_huge_integer, typo, wrong_type};
use super::tree::{Data, Tree};
use super::{Field, Form, Node, Type};
use crate::Certainty::{Certain, Guess};
use crate::diagnostic::{list, quote};
use crate::{Code, Diagnostic};

const MAX_TEXT_LEN: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) entries: Vec<Slots>,
    pub(super) problems: Vec<Diagnostic>,
    pub(super) is_partial: bool,
}

pub(super) fn entries(tree: &Tree, form: Form) -> Outcome {
    let mut reader = Reader { form, out: Outcome::default() };
    match tree.root().map(unwrap) {
        Some(list) if list.is_list() && form != Form::Manifest => {
            reader.out.entries.reserve_exact(list.children().count());
            // One JSON entry says enough about the rest.
            _ = list.children().map(unwrap).try_for_each(|entry| reader.entry(entry));
        }
        Some(entry) => {
            reader.out.entries.reserve_exact(1);
            _ = reader.entry(entry);
        }
        None if form == Form::Manifest => {
            let problem = Diagnostic::new(Code::MissingField, "this manifest has no `id`");
            reader.lose_entry(problem.label(tree.file.span(0..0), "").help(example(form)));
        }
        None => {}
    }
    reader.out
}

/// Looks through wrappers such as `Preset((…))`.
fn unwrap(node: Node) -> Node {
    let mut children = node.children();
    match (node.data(), children.next(), children.next()) {
        (Data::Items(_) | Data::Some(_), Some(only), None)
            if !node.is_list() && only.children().next().is_some() =>
        {
            unwrap(only)
        }
        _ => node,
    }
}

fn example(form: Form) -> &'static str {
    match form {
        Form::Declarations => {
            r#"a rule is written `(id: "my-mod:my-rule", kind: Bool, default: true)`"#
        }
        Form::Patches => r#"a patch is written `(id: "other-mod:its-rule", default: false)`"#,
        Form::Registries => {
            r#"a registry is written `(id: "my-mod:my-registry", folder: "my-things")`"#
        }
        Form::Members => r#"each entry of a registry has its key: `(id: "my-mod:my-thing", …)`"#,
        Form::Manifest => r#"a manifest is written `(id: "my-mod")`"#,
    }
}

struct Reader {
    form: Form,
    out: Outcome,
}

/// The rest of the file is not worth reading.
struct GiveUp;

impl Reader {
    fn entry(&mut self, node: Node) -> Result<(), GiveUp> {
        let mut slots = Slots::new(node);
        let holder = match self.form {
            Form::Declarations | Form::Patches => Holder::Rule,
            Form::Registries => Holder::Registry,
            Form::Manifest => Holder::Manifest,
            Form::Members => {
                if let Some(id) = node.field("id").filter(|id| id.string().is_some()) {
                    slots.fields[Field::Id as usize] = Slot(id.index);
                    self.out.entries.push(slots);
                } else {
                    let problem = Diagnostic::new(
                        Code::MissingField,
                        "this entry has no `id` that is a string",
                    );
                    self.lose_entry(
                        problem
                            .label(node.field("id").unwrap_or(node).span(), "")
                            .help(example(self.form)),
                    );
                }
                return Ok(());
            }
        };
        if !node.is_struct() {
            let is_json = node.pairs().next().is_some_and(|(key, _)| key.string().is_some());
            let (code, message) = match node.is_map() {
                true if is_json => (Code::Syntax, "this is JSON, not RON".into()),
                true => (Code::Syntax, "an entry goes in round brackets, not braces".into()),
                false => (
                    Code::WrongType,
                    format!("expected an entry with named fields, found {}", describe(node)),
                ),
            };
            self.lose_entry(
                Diagnostic::new(code, message).label(node.span(), "").help(example(self.form)),
            );
            return if node.is_map() { Err(GiveUp) } else { Ok(()) };
        }

        self.fields(node, holder, &mut slots);
        let is_declaration = self.form == Form::Declarations;
        let required: &[Field] =
            if is_declaration { &[Field::Id, Field::Kind, Field::Default] } else { &[Field::Id] };
        let looks_like_patch =
            is_declaration && slots.has(Field::Id) && slots.is_absent(Field::Kind);
        if let Some(problem) = missing(node, holder, required, &slots) {
            self.out.problems.push(problem.help(match looks_like_patch {
                true => {
                    "to change a rule that is declared elsewhere, \
                     put this in a file that ends in `.update.ron`"
                }
                false => example(self.form),
            }));
        }
        if slots.has(Field::Id) && !looks_like_patch {
            self.out.entries.push(slots);
        } else {
            self.out.is_partial = true;
        }
        Ok(())
    }

    fn lose_entry(&mut self, problem: Diagnostic) {
        self.out.problems.push(problem);
        self.out.is_partial = true;
    }

    fn fields(&mut self, node: Node, holder: Holder, slots: &mut Slots) {
        let mut seen: [Option<Node>; Field::ALL.len()] = [None; _];
        let mut unknown = Vec::new();
        for (name, value) in node.pairs() {
            let Some(field) = name.string().and_then(|name| holder.field(name)) else {
                unknown.push((name, value));
                continue;
            };
            if let Some(first) = seen[field as usize] {
                let problem = Diagnostic::new(
                    Code::DuplicateField,
                    format!("`{}` is given twice", field.as_str()),
                );
                self.out.problems.push(
                    problem
                        .label(name.span(), "")
                        .label(first.span(), "first given here")
                        .help("keep one of them"),
                );
                continue;
            }
            seen[field as usize] = Some(name);
            if let Some(value) = value.present() {
                let is_sound = self.check(field, value, holder, slots);
                slots.fields[field as usize] =
                    if is_sound { Slot(value.index) } else { Slot::BROKEN };
            }
        }
        for (name, value) in unknown {
            let problem =
                unknown_field(name, value, holder, |field| seen[field as usize].is_some(), slots);
            self.out.problems.extend(problem);
        }
    }

    /// Says whether the value can be used.
    fn check(&mut self, field: Field, node: Node, holder: Holder, slots: &mut Slots) -> bool {
        let before = self.out.problems.len();
        let subject = || format!("`{}`", field.as_str());
        let wanted = match (field.holds(), holder) {
            (
                Type::Number,
                Holder::DeclaredKind(KindName::Int) | Holder::PatchedKind(KindName::Int),
            ) => Type::Int,
            (wanted, _) => wanted,
        };
        match (wanted, node.value()) {
            (Type::Kind, _) => return self.kind(node, slots),
            (Type::Text, Some(RuleValue::Text(text))) if text.len() > MAX_TEXT_LEN => {
                let problem = Diagnostic::new(
                    Code::LimitExceeded,
                    format!("{} is longer than 16 KiB", subject()),
                );
                self.out.problems.push(problem.label(node.span(), format!("{} bytes", text.len())));
            }
            (Type::Int, Some(RuleValue::Float(_))) if is_huge_integer(node) => {
                let problem = Diagnostic::new(
                    Code::InvalidKind,
                    format!("{} does not fit in 64 bits", subject()),
                );
                self.out
                    .problems
                    .push(problem.label(node.span(), "").help("leave it out to have no bound"));
            }
            (Type::Value, _)
            | (Type::Bool, Some(RuleValue::Bool(_)))
            | (Type::Int | Type::Number, Some(RuleValue::Int(_)))
            | (Type::Number, Some(RuleValue::Float(_)))
            | (Type::Text | Type::Key, Some(RuleValue::Text(_))) => {}
            (Type::Role, None)
                if matches!(node.name(), Some("Operator" | "Owner"))
                    && node.children().next().is_none() => {}
            (Type::Map, None) if node.is_map() => {}
            (Type::Names, None) if node.is_list() => {
                node.children().for_each(|item| self.name(field, item))
            }
            (Type::Replaces, None) if node.is_list() => {
                node.children().for_each(|item| self.replacement(item))
            }
            _ => self.out.problems.push(wrong_type(&subject(), wanted, node)),
        }
        self.out.problems.len() == before
    }

    fn name(&mut self, field: Field, item: Node) {
        let lints =
            || Code::ALL.iter().filter(|code| code.is_allowable()).map(|code| code.as_str());
        match item.string() {
            None => self.out.problems.push(wrong_type(
                &format!("each item of `{}`", field.as_str()),
                Type::Key,
                item,
            )),
            Some(name) if field == Field::Allow && !lints().any(|lint| lint == name) => {
                let why = match Code::from_name(name) {
                    Some(Code::Policy) => "is set by the pack, and a mod cannot allow it",
                    Some(_) => "is always an error, and cannot be allowed",
                    None => "is not a lint",
                };
                let problem = Diagnostic::new(Code::WrongType, format!("{} {why}", quote(name)))
                    .label(item.span(), "");
                self.out.problems.push(match closest(name, lints()) {
                    Some(lint) => problem.help(format!("did you mean `{}`?", lint.name)).replace(
                        item.span(),
                        format!("\"{}\"", lint.name),
                        Guess,
                    ),
                    None => problem.help(format!("`allow` takes {}", list(lints(), "or"))),
                });
            }
            Some(_) => {}
        }
    }

    fn replacement(&mut self, item: Node) {
        if item.is_struct() {
            let mut slots = Slots::new(item);
            self.fields(item, Holder::Replacement, &mut slots);
            self.out.problems.extend(missing(item, Holder::Replacement, &[Field::Id], &slots));
        } else if item.string().is_none() {
            self.out.problems.push(wrong_type("each item of `replaces`", Type::Key, item));
        }
    }

    /// Says whether the kind and all its parameters can be used.
    fn kind(&mut self, node: Node, slots: &mut Slots) -> bool {
        let before = self.out.problems.len();
        let Some(name) = node.name() else {
            self.out.problems.push(wrong_type("`kind`", Type::Kind, node));
            return false;
        };
        slots.kind = KindName::ALL.into_iter().find(|kind| kind.as_str() == name);
        let Some(kind) = slots.kind else {
            self.out.problems.push(unknown_kind(name, node));
            return false;
        };
        let holder = if self.form == Form::Patches {
            Holder::PatchedKind(kind)
        } else {
            Holder::DeclaredKind(kind)
        };
        if node.children().next().is_some() && !node.is_struct() {
            let problem = Diagnostic::new(
                Code::InvalidKind,
                format!("the parameters of {kind} need their names"),
            );
            self.out.problems.push(problem.label(node.span(), "").help(known_fields(holder)));
            return false;
        }
        self.fields(node, holder, slots);
        if holder == Holder::DeclaredKind(KindName::Key) {
            self.out.problems.extend(missing(node, holder, &[Field::Registry], slots));
        }
        self.out.problems.len() == before
    }
}

impl Slots {
    fn new(node: Node) -> Self {
        Self { node: node.index, fields: [Slot::ABSENT; _], kind: None }
    }

    fn is_absent(&self, field: Field) -> bool {
        self.fields[field as usize] == Slot::ABSENT
    }

    fn has(&self, field: Field) -> bool {
        !self.is_absent(field) && self.fields[field as usize] != Slot::BROKEN
    }
}

fn missing(node: Node, holder: Holder, required: &[Field], slots: &Slots) -> Option<Diagnostic> {
    let mut missing = required
        .iter()
        .filter(|&&field| slots.is_absent(field))
        .map(|field| field.as_str())
        .peekable();
    missing.peek()?;
    Some(
        Diagnostic::new(
            Code::MissingField,
            format!("{} needs {}", holder.noun(), list(missing, "and")),
        )
        .label(node.span(), ""),
    )
}

/// Also marks the field that was meant as broken, so that it is not reported as missing.
fn unknown_field(
    node: Node,
    value: Node,
    holder: Holder,
    is_given: impl Fn(Field) -> bool,
    slots: &mut Slots,
) -> Option<Diagnostic> {
    let name = node.string()?;
    let problem = |help: &str| {
        Diagnostic::new(
            Code::UnknownField,
            format!("{} has no field {}", holder.noun(), quote(name)),
        )
        .label(node.span(), "")
        .help(help)
    };
    if let Some(near) = closest(name, holder.fields().iter().map(|field| field.as_str())) {
        let meant = holder.field(near.name)?;
        let problem = problem(&format!("did you mean `{}`?", near.name));
        if is_given(meant) {
            return Some(problem);
        }
        let is_first_claim =
            std::mem::replace(&mut slots.fields[meant as usize], Slot::BROKEN) == Slot::ABSENT;
        let may_be_the_hosts =
            holder == Holder::Manifest && value.is_list() != matches!(meant.holds(), Type::Names);
        let certainty = if is_first_claim && !may_be_the_hosts { typo(name, near) } else { Guess };
        return Some(problem.replace(node.span(), near.name, certainty));
    }
    Some(match (holder, name) {
        // Its other fields belong to the host.
        (Holder::Manifest, _) => return None,
        (Holder::PatchedKind(KindName::Enum), "options") => Diagnostic::new(
            Code::InvalidKind,
            "a patch cannot replace an Enum's `options`",
        )
        .label(node.span(), "")
        .help(r#"write `Enum(add: ["…"], remove: ["…"])`, which leaves other mods' options alone"#),
        (Holder::DeclaredKind(KindName::Enum), "add" | "remove") => problem(
            "a declaration lists `options`; \
             `add` and `remove` are for patches, in `.update.ron` files",
        ),
        (Holder::Rule, "min" | "max" | "max_len" | "options" | "add" | "remove" | "registry") => {
            problem(&format!(
                "it goes inside the kind: `kind: {}({name}: …)`",
                slots.kind.map_or("…", KindName::as_str)
            ))
        }
        _ => problem(&known_fields(holder)),
    })
}

fn known_fields(holder: Holder) -> String {
    match holder.fields() {
        [] => format!("{} has no parameters", holder.noun()),
        fields => format!(
            "{} has {}",
            holder.noun(),
            list(fields.iter().map(|field| field.as_str()), "and")
        ),
    }
}

fn unknown_kind(name: &str, node: Node) -> Diagnostic {
    let kinds = KindName::ALL.map(KindName::as_str);
    let meant = match name.to_ascii_lowercase().as_str() {
        "boolean" => Some(("Bool", Certain)),
        "integer" | "i64" => Some(("Int", Certain)),
        "long" | "i32" | "u8" | "u16" | "u32" | "u64" | "uint" | "usize" => Some(("Int", Guess)),
        "double" | "f32" | "f64" | "real" => Some(("Float", Certain)),
        "number" | "num" | "decimal" => Some(("Float", Guess)),
        "string" | "str" => Some(("Text", Certain)),
        "choice" | "select" => Some(("Enum", Guess)),
        _ => closest(name, kinds).map(|near| (near.name, typo(name, near))),
    };
    let problem = Diagnostic::new(Code::UnknownKind, format!("there is no kind {}", quote(name)))
        .label(node.name_span(), "");
    match meant {
        Some((kind, certainty)) => problem.help(format!("did you mean `{kind}`?")).replace(
            node.name_span(),
            kind,
            certainty,
        ),
        None => problem.help(format!("the kinds are {}", list(kinds, "and"))),
    }
}
