//! From paths to mods, and from bytes to text.

use gamerule_tests::files;

use crate::sandbox;

const RULE: &str = r#"(id: "m:a", kind: Text, default: "größe") // ü"#;
const PACK: &str = r#"
    //- pack/m/data/game-rules/deep/A.RON
    (id: "m:a", kind: Text, default: "größe")
    //- pack/m/data/game-rules/notes.md
    not RON
    //- pack/m/data/game-rules/.hidden.ron
    not RON
    //- pack/m/data/game-rules/a.ron.bak
    not RON
    //- pack/target/copy/data/game-rules/a.ron
    not RON
    //- pack/__MACOSX/m/data/game-rules/a.ron
    not RON
"#;

#[test]
fn every_way_to_name_a_mod_gives_one_hash() {
    let sandbox = sandbox(PACK);
    sandbox.write("lone.ron", RULE);
    sandbox.write("loose/game-rules/a.ron", RULE);
    sandbox.write("größe [1]/m/data/game-rules/a.ron", RULE);
    sandbox.write_zip("pack.zip", &files(PACK));
    sandbox.write_zip("windows.zip", &vec![(r"data\game-rules\a.ron".into(), RULE.into())]);
    let expected = sandbox.run(0, "hash lone.ron").stdout;
    let paths = [
        "pack",
        "pack/m",
        "./pack/m/data",
        "pack/m/data/game-rules/deep/A.RON",
        "pack pack/m",
        "pack.zip",
        "windows.zip",
        "loose",
        "loose/game-rules",
    ];
    paths.into_iter().for_each(|path| {
        assert_eq!(sandbox.run(0, &format!("hash {path}")).stdout, expected, "{path}")
    });
    for folder in ["pack/m/data/game-rules/deep", "größe [1]"] {
        let inside = gamerule_tests::sandbox::Run::of(
            sandbox.command("hash").current_dir(sandbox.path(folder)),
        );
        assert_eq!(inside.expecting(0).stdout, expected);
    }
}

#[test]
fn files_as_people_save_them_give_one_hash() {
    let text = format!("// first\n{RULE}\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let forms = [
        text.clone(),
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().into(),
    ];
    let sandbox = sandbox("");
    let hashes = forms
        .map(String::into_bytes)
        .into_iter()
        .chain([u16::to_le_bytes, u16::to_be_bytes].map(utf16))
        .map(|bytes| {
            sandbox.write("a.ron", bytes);
            sandbox.run(0, "hash a.ron").stdout
        });
    assert_eq!(hashes.collect::<std::collections::HashSet<_>>().len(), 1);

    sandbox.write("a.ron", &utf16(u16::to_le_bytes)[2..]);
    assert!(sandbox.run(1, "check a.ron").stdout.contains("error[encoding]"));
}

#[test]
fn files_around_a_page_long_are_read_to_their_ends() {
    let sandbox = sandbox("");
    for len in [4095, 4096, 4097, 8192, 8193] {
        sandbox.write("a.ron", format!("{:>len$}", r#"(id: "m:a", kind: Bool, default: true)"#));
        assert!(sandbox.run(0, "check a.ron").stdout.contains("1 rule"));
    }
}

#[test]
fn rules_that_would_go_unread_fail_the_check() {
    for path in [
        "data/game_rules/a.ron",
        "data/Game-Rules/a.ron",
        "Data/game-rules/a.ron",
        "game-rules/a.ron",
        "data/game-rules/a.ron.txt",
        "data/game-rules/a.json",
        "data/game-rules.ron",
        "data/m/game-rules/a.ron",
        "data/a.update.ron",
        "a.update.ron",
        "data/mod.ron",
        "Mods/n/data/game-rules/a.ron",
        "../n/game_rules/a.ron",
    ] {
        let sandbox = sandbox("//- m/mod.ron\n(id: \"m\")");
        sandbox.write(&format!("m/{path}"), RULE);
        assert!(
            sandbox.run(1, "check --format short").stdout.contains("error[misplaced-file]"),
            "{path}"
        );
    }
}

#[test]
fn a_registry_entry_that_would_go_unread_is_a_lint() {
    let sandbox = sandbox(
        r#"//- data/game-rules/a.ron
        (id: "m:a", kind: Key(registry: "m:songs"), default: "none")
        //- data/registries/a.ron
        (id: "m:songs", folder: "songs", keys: ["none"])
        //- data/songs/reel.ron.txt
        (id: "m:reel")"#,
    );
    assert!(sandbox.run(1, "check").stdout.contains("ends in `.txt`"));
    assert!(sandbox.run(0, "list -A misplaced-file").stdout.contains("m:a"));
}

#[cfg(unix)]
#[test]
fn links_never_lead_out_of_a_mod_or_round_in_circles() {
    use std::os::unix::fs::symlink;
    let sandbox = sandbox(PACK);
    sandbox.write("secret.txt", "hunter2");
    symlink(sandbox.path("pack"), sandbox.path("pack/again")).unwrap();
    symlink(sandbox.path("pack/m"), sandbox.path("pack/alias")).unwrap();
    symlink(sandbox.path("pack/m/data/game-rules"), sandbox.path("pack/m/data/game-rules/loop"))
        .unwrap();
    assert!(sandbox.run(0, "check pack").stdout.contains("1 mod, 1 rule"));

    symlink(sandbox.path("secret.txt"), sandbox.path("pack/m/data/game-rules/leak.ron")).unwrap();
    let report = sandbox.run(1, "check pack").both();
    assert!(report.contains("error[unreadable]") && !report.contains("hunter2"), "{report}");
}

#[test]
fn dependencies_count_but_are_not_warned_about() {
    let sandbox = sandbox(
        "//- base/data/game-rules/a.ron\n(id: \"base:a\", kind: Int, default: 1)\n//- m/mod.ron\n(id: \"m\", depends: [\"base\"])",
    );
    assert!(
        sandbox.run(0, "check m --with base -D unbounded-number").stdout.contains("2 mods, 1 rule")
    );
    sandbox.run(1, "check m base --with base -D unbounded-number");
}
