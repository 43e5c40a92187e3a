//! `/gamerule`, as its callers see it.

use gamerule_runtime::console::{self, Caller};
use gamerule_runtime::{Role, WorldSpaceId};
use gamerule_tests::exercise::DECLS;
use gamerule_tests::{compile, files};
use insta::assert_snapshot;

use crate::world;

#[test]
fn a_conversation() {
    use Role::{Operator, Owner, Player};
    let mut rules = world(&DECLS, &[]);
    let lines = [
        (Player, "/gamerule"),
        (Player, "int 3"),
        (Operator, "INT 3 in here"),
        (Operator, "/gamerule m:int 20"),
        (Operator, "old-int 20"),
        (Player, "int in 2A"),
        (Player, "list in here"),
        (Operator, "text hello"),
        (Owner, r#"text "in \"it\"""#),
        (Owner, "text in"),
        (Owner, "text two words"),
        (Owner, "text \"open"),
        (Owner, "enum b"),
        (Owner, "enum O:B"),
        (Owner, "key z"),
        (Owner, "float 1 in 0"),
        (Owner, "float 1 in nether"),
        (Owner, "locked 1"),
        (Owner, "no-bool true"),
        (Owner, "doDaylightCycle false"),
        (Owner, "reset int in here"),
        (Owner, "reset int in here"),
    ];
    let transcript = lines.map(|(role, line)| {
        let mut reply = String::new();
        let outcome = console::execute(
            &mut rules,
            Caller { role, space: Some(WorldSpaceId(0x2a)) },
            line,
            &mut reply,
        );
        format!("{role}> {line}  [{outcome:?}]\n{reply}")
    });
    assert_snapshot!(transcript.concat());
}

#[test]
fn completion_offers_only_what_would_work() {
    let pack = files(
        r#"
        //- a/data/game-rules/a.ron
        [(id: "a:twin", kind: Bool, default: true), (id: "a:list", kind: Bool, default: true, permission: Owner),
         (id: "a:tide", kind: Enum(options: ["low", "high"]), default: "low"), (id: "a:trace", kind: Bool, default: true, hidden: true)]
        //- b/data/game-rules/a.ron
        (id: "b:twin", kind: Bool, default: true)
        "#,
    );
    let rules = world(&compile(pack).into_decls().unwrap(), &["tide high in 2a"]);
    let offers = |role, line| {
        let mut words = Vec::new();
        console::complete(&rules, Caller { role, space: None }, line, &mut |word| {
            words.push(word.to_owned())
        });
        words.join(" ")
    };
    assert_eq!(offers(Role::Player, "/gamerule T"), "tide a:twin b:twin");
    assert_eq!(offers(Role::Player, "li"), "list a:list");
    assert_eq!(offers(Role::Player, "tide "), "in");
    assert_eq!(offers(Role::Operator, "tide "), "high low in");
    assert_eq!(offers(Role::Operator, "reset a:"), "a:tide a:twin");
    assert_eq!(offers(Role::Operator, "tide low in "), "2a");
}
