//! Packs change, and worlds survive.

use gamerule_compiler::Code;
use gamerule_runtime::{Fate, GameRuleDecls, GameRules, Limits, LoadWarning, RuleKind, RuleValue};
use gamerule_tests::{compile, decls};
use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{explicit, load, rows, sandbox, seeded, world};

const OLD: &str = r#"[
    (id: "m:burns", kind: Bool, default: true),
    (id: "m:far", kind: Bool, default: false),
    (id: "m:no-raids", kind: Bool, default: false),
    (id: "m:snow", kind: Int, default: 1),
    (id: "m:mode", kind: Enum(options: ["calm", "wild"]), default: "calm"),
]"#;
const NEW: &str = r#"[
    (id: "m:radius", kind: Int(min: -1), default: 128, replaces: [
        (id: "m:burns", map: {false: 0, true: None}),
        (id: "m:far", map: {true: -1, false: None}),
    ]),
    (id: "m:raids", kind: Bool, default: true, replaces: [(id: "m:no-raids", map: {true: false, false: true})]),
    (id: "m:depth", kind: Float(min: 0, max: 8), default: 1, clamp: true, replaces: ["m:snow"]),
    (id: "m:mode", kind: Enum(options: ["calm", "fierce"]), default: "calm", replaces: [(id: "m:mode", map: {"wild": "fierce"})]),
]"#;

fn migrated(commands: &[&str]) -> String {
    let (rules, _) = load(&decls(NEW), &rows(&world(&decls(OLD), commands)));
    assert_eq!(load(&decls(NEW), &rows(&rules)).1, [""; 0], "old values are consumed");
    explicit(&rules)
}

#[test]
fn values_are_renamed_inverted_clamped_and_mapped() {
    assert_eq!(
        migrated(&["no-raids true", "snow 50", "snow 3 in 1", "mode wild"]),
        "m:depth=8.0, m:mode=m:fierce, m:raids=false, 1 m:depth=3.0"
    );
}

#[test]
fn each_space_keeps_behaving_as_it_did_when_rules_merge() {
    assert_eq!(migrated(&["burns true"]), "");
    let spaces = [
        "burns false",
        "far true",
        "burns true in 1",
        "burns true in 2",
        "far false in 2",
        "far false in 3",
    ];
    assert_eq!(migrated(&spaces), "m:radius=0, 1 m:radius=-1, 2 m:radius=128, 3 m:radius=0");
}

/// This would not end in any useful time if each value searched `replaces` from its start.
#[test]
fn a_rule_can_take_over_very_many_ids_of_which_only_the_last_are_saved() {
    let ids = Vec::from_iter((0..100_000).map(|nth| format!("m:r{nth}")));
    let declare = |id| format!("(id: {id:?}, kind: Int, default: 0),");
    let old = decls(&format!("[{}]", ids.iter().map(declare).collect::<String>()));
    let new = decls(&format!(r#"(id: "m:all", kind: Int, default: 0, replaces: {ids:?})"#));
    let limits = Limits { rules: ids.len() + 1, spaces: 0, ..Limits::DEFAULT };
    let mut saved = GameRules::new(old, limits).unwrap();
    for (nth, id) in (0..).zip(&ids).skip(50_000) {
        saved.set(gamerule_runtime::RuleScope::World, id, nth).unwrap();
    }
    let (rules, warnings) = load(&new, &rows(&saved));
    assert_eq!((explicit(&rules).as_str(), warnings.len()), ("m:all=50000", 50_000));
}

#[test]
fn old_values_wait_while_their_new_rule_is_locked() {
    let locked = decls(&NEW.replace("default: true,", "default: true, locked: true,"));
    let (waiting, _) = load(&locked, &rows(&world(&decls(OLD), &["no-raids true"])));
    assert_eq!(
        (explicit(&waiting), explicit(&load(&decls(NEW), &rows(&waiting)).0)),
        (String::new(), "m:raids=false".into())
    );
}

#[test]
fn each_breaking_change_comes_with_its_repair() {
    let (sandbox, mut reports) = (sandbox(""), String::new());
    sandbox.write("old.ron", OLD);
    sandbox.write("new.ron", NEW);
    sandbox.run(0, "check new.ron --against old.ron -D warnings");
    sandbox.run(0, "build new.ron -o new.bundle");
    for (against, from, to) in [
        ("old.ron", "clamp: true, ", ""),
        ("old.ron", r#", replaces: ["m:snow"]"#, ""),
        ("old.ron", r#", replaces: [(id: "m:mode", map: {"wild": "fierce"})]"#, ""),
        ("new.bundle", r#"(id: "m:far", map: {true: -1, false: None}),"#, ""),
        ("new.bundle", "clamp: true, ", ""),
        ("new.bundle", "kind: Int(min: -1)", "kind: Int(min: -1, max: 500)"),
    ] {
        sandbox.write("next.ron", NEW.replace(from, to));
        reports += &sandbox.run(1, &format!("check next.ron --against {against}")).stdout;
    }
    assert_snapshot!(reports);
}

#[test]
fn the_gate_looks_ahead_to_unlocking_and_back_to_earlier_releases() {
    let is_breaking = |old: &str, new: &str| {
        let mut compilation = release(new);
        assert!(compilation.decls().is_some(), "{new}");
        compilation.check_against(&decls(old));
        compilation.diagnostics().iter().any(|problem| problem.code == Code::BreakingChange)
    };
    let int = |rest: &str| format!(r#"(id: "m:d", default: 1, kind: Int{rest})"#);
    assert!(is_breaking(&int("(max: 99)"), &int("(max: 8), locked: true")));
    assert!(!is_breaking(&int("(max: 99)"), &int("(max: 8), locked: true, clamp: true")));

    let switch = |id: &str, items: &str| {
        format!(r#"(id: "m:{id}", kind: Bool, default: true, replaces: [{items}])"#)
    };
    let inverted = |id: &str| format!(r#"(id: "m:{id}", map: {{true: false, false: true}})"#);
    let raids = switch("raids", &inverted("no-raids"));
    for (new, breaks) in [
        (format!("[{}, {}]", switch("raids", ""), switch("no-raids", "")), true),
        (switch("raids", r#"(id: "m:no-raids", map: {false: true})"#), true),
        (switch("raids", r#""m:no-raids""#), true),
        (switch("no-raids", &inverted("raids")), false),
        (switch("peace", &format!(r#"{}, "m:no-raids""#, inverted("raids"))), false),
    ] {
        assert_eq!(is_breaking(&raids, &new), breaks, "{new}");
    }
}

#[test]
fn diff_explains_every_field() {
    let sandbox = sandbox("");
    sandbox.write("old.ron", r#"[(id: "m:a", kind: Int(max: 5), default: 1), (id: "m:b", kind: Text, default: "x"), (id: "m:c", kind: Bool, default: true), (id: "m:d", kind: Enum(options: ["x", "y"]), default: "x"), (id: "m:e", kind: Bool, default: true)]"#);
    sandbox.write("new/m/game-rules/a.ron", r#"[(id: "m:a", kind: Int(min: 0), default: 1), (id: "m:b", kind: Text(max_len: 9), default: "x", per_space: false), (id: "m:c", kind: Int, default: 1), (id: "m:d", kind: Enum(options: ["x", "z"]), default: "x"), (id: "m:f", kind: Bool, default: true)]"#);
    sandbox.write("new/hard/game-rules/a.update.ron", r#"(id: "m:a", default: 2, locked: true)"#);
    assert_snapshot!(sandbox.run(1, "diff old.ron new").stdout);
    assert!(sandbox.run(0, "diff new new").stdout.starts_with("no differences"));
    crate::reports::assert_matches_schema(
        "diff",
        &sandbox.run(1, "diff old.ron new --format json").json(),
    );
}

const KINDS: [&str; 14] = [
    "Bool, default: true",
    "Bool, default: false",
    "Int(min: 0, max: 1), default: 1",
    "Int(min: 0, max: 3), default: 1",
    "Int(min: -2, max: 3), default: 1",
    "Int, default: 1",
    "Float(min: 0, max: 3), default: 1",
    "Float(min: 0, max: 1), default: 1",
    "Float, default: 1",
    "Text(max_len: 1), default: \"a\"",
    "Text(max_len: 3), default: \"a\"",
    "Enum(options: [\"a\", \"b\"]), default: \"a\"",
    "Enum(options: [\"a\", \"c\"]), default: \"a\"",
    "Enum(options: [\"a\", \"b\", \"c\"]), default: \"a\"",
];
const EXTRAS: [&str; 13] = [
    "",
    "",
    "",
    "clamp: true",
    "locked: true",
    "per_space: false",
    "title: \"T\"",
    "replaces: [\"m:a\"]",
    "replaces: [\"m:a\"], clamp: true",
    "replaces: [(id: \"m:a\", map: {true: 1, false: 0})]",
    "replaces: [(id: \"m:a\", map: {\"b\": \"c\"})]",
    "replaces: [(id: \"m:a\", map: {3: 1, -2: 0})]",
    "replaces: [(id: \"m:a\", map: {2: 1, 3: 1})]",
];

/// Every valid one-rule release that these parts make.
static RELEASES: std::sync::LazyLock<Vec<(String, GameRuleDecls<'static>)>> =
    std::sync::LazyLock::new(|| {
        let parts = ["m:a", "m:b"].into_iter().flat_map(|id| {
            KINDS.into_iter().flat_map(move |kind| EXTRAS.map(|extra| (id, kind, extra)))
        });
        let texts = parts.map(|(id, kind, extra)| format!("(id: {id:?}, kind: {kind}, {extra})"));
        texts.filter_map(|text| Some((text.clone(), release(&text).into_decls().ok()?))).collect()
    });

fn release(text: &str) -> gamerule_compiler::Compilation {
    compile(vec![("m/data/game-rules/a.ron".into(), text.into())])
}

/// Found without the checker's own idea of which values are at risk.
fn values(kind: RuleKind) -> Vec<RuleValue> {
    let ints = (-3..=4).chain([i64::MIN, (1 << 53) + 1, i64::MAX]).map(RuleValue::Int);
    let floats = [-1e300, -0.5, 0.0, 0.5, 1.0, 2.5, 3.0].map(RuleValue::Float);
    let others = [true.into(), false.into(), "".into(), "b".into(), "abc".into()]
        .into_iter()
        .chain(["m:a", "m:b", "m:c"].map(RuleValue::Key));
    ints.chain(floats).chain(others).filter(|&value| kind.check(value) == Ok(value)).collect()
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn bundles_have_no_differences_exactly_when_their_hashes_agree((_, old) in select(&RELEASES[..]), (_, new) in select(&RELEASES[..])) {
        prop_assert_eq!(old.differences(&new).next().is_none(), old.data_hash() == new.data_hash());
    }

    #[test]
    fn when_against_reports_nothing_no_world_loses_a_value((_, old) in select(&RELEASES[..]), (text, new) in select(&RELEASES[..])) {
        let mut compilation = release(&text);
        compilation.check_against(&old);
        if compilation.diagnostics().iter().all(|problem| problem.code == Code::DefaultChanged) {
            let rule = old.iter().next().unwrap();
            let limits = Limits { rules: 2, spaces: 1, text_bytes: 8, dormant_bytes: 64 };
            let mut saved = GameRules::new(old.clone(), limits).unwrap();
            for value in values(rule.kind()) {
                for scope in [gamerule_runtime::RuleScope::World, gamerule_runtime::WorldSpaceId(1).into()] {
                    _ = saved.set(scope, rule.id(), value);
                }
                let rows = rows(&saved);
                GameRules::load(new.clone(), limits, rows.iter().map(|(key, row)| (&**key, &**row)), |warning| {
                    assert!(matches!(warning, LoadWarning::Value { fate: Fate::Migrated { .. }, .. }), "{warning}");
                }).unwrap();
            }
        }
    }
}
