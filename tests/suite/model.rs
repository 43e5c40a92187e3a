//! Random writes against a plain map. After each, every way to read the rules must agree with it.

use std::collections::{BTreeMap, BTreeSet};

use gamerule_runtime::{
    GameRules, GameRulesBridge, Limits, RuleScope, RuleValue, StoredGameRules, WorldSpaceId,
};
use gamerule_tests::exercise::DECLS;
use gamerule_tests::{compile, generate};
use proptest::prelude::*;
use proptest::sample::select;
use serde::Deserialize;

use crate::{load, rows, seeded};

/// Tight enough that writes are refused, and that texts have to be packed.
const LIMITS: Limits = Limits { rules: 8, spaces: 3, text_bytes: 20, dormant_bytes: 0 };
const SCOPES: [RuleScope; 6] =
    [RuleScope::World, space(0), space(1), space(2), space(1 << 64), space(u128::MAX)];

const fn space(id: u128) -> RuleScope {
    RuleScope::Space(WorldSpaceId(id))
}

type Model = BTreeMap<(RuleScope, &'static str), RuleValue<'static>>;

#[derive(Clone, Debug)]
enum Write {
    Set(&'static str, RuleValue<'static>),
    Reset(&'static str),
    Clear,
}

fn write() -> impl Strategy<Value = (RuleScope, Write)> {
    let set = |id, value| Write::Set(id, value);
    let write = prop_oneof![
        2 => any::<bool>().prop_map(move |value| set("m:bool", value.into())),
        2 => (-5..=12i64).prop_map(move |value| set("m:int", value.into())),
        6 => select(&["", "a", "größe", "twelve bytes"][..]).prop_map(move |text| set("m:text", text.into())),
        2 => select(&["m:a", "m:b", "o:b"][..]).prop_map(move |key| set("m:enum", RuleValue::Key(key))),
        1 => select(&[0.0, 0.5, 2.0][..]).prop_map(move |value| set("m:float", value.into())),
        5 => select(&["m:bool", "m:int", "m:text", "m:enum", "m:float"][..]).prop_map(Write::Reset),
        1 => Just(Write::Clear),
    ];
    (select(&SCOPES[..]), write)
}

fn is_allowed(model: &Model) -> bool {
    let spaces: BTreeSet<_> =
        model.keys().map(|&(scope, _)| scope).filter(|&scope| scope != RuleScope::World).collect();
    let text: usize = model
        .values()
        .map(|value| if let RuleValue::Text(text) = value { text.len() } else { 0 })
        .sum();
    spaces.len() <= LIMITS.spaces
        && text <= LIMITS.text_bytes
        && spaces.iter().all(|&space| !model.contains_key(&(space, "m:float")))
}

fn assert_agree(model: &Model, rules: &GameRules) {
    let mirror = GameRulesBridge::to_vec(rules);
    let mirror = GameRulesBridge::from_bytes(&mirror).unwrap();
    for (scope, rule) in
        SCOPES.into_iter().flat_map(|scope| DECLS.iter().map(move |rule| (scope, rule)))
    {
        let [own, inherited] =
            [scope, RuleScope::World].map(|scope| model.get(&(scope, rule.id())).copied());
        let resolved = own.or(inherited).unwrap_or(rule.default());
        assert_eq!(
            (rules.explicit(scope, rule.id()), rules.get(scope, rule.id()).unwrap().0),
            (Ok(own), resolved)
        );
        assert_eq!(mirror.get(scope, rule.id()), Some(resolved));
        if let Ok(handle) = DECLS.rule::<gamerule_runtime::Text>(rule.id()) {
            assert_eq!(RuleValue::Text(rules.space(scope).get(handle)), resolved);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn reads_saves_clients_and_the_mirror_follow_the_model(writes in prop::collection::vec(write(), 1..80)) {
        // A caller's buffer may hold anything.
        let mut storage = [0xa5; LIMITS.storage_size()];
        let mut rules = GameRules::new_in(&mut storage, DECLS.clone(), LIMITS).unwrap();
        let [mut by_update, mut by_snapshot] = [(); 2].map(|()| GameRules::new(DECLS.clone(), LIMITS).unwrap());
        let mut model = Model::new();
        for (scope, write) in writes {
            let (mut next, before) = (model.clone(), [&rules, &by_snapshot].map(GameRules::revision));
            let outcome = match write {
                Write::Set(id, value) => (next.insert((scope, id), value), rules.set(scope, id, value).ok()).1,
                Write::Reset(id) => (next.remove(&(scope, id)), rules.reset(scope, id).ok()).1,
                Write::Clear => (next.retain(|&(other, _), _| other != scope), Some(rules.clear_scope(scope))).1,
            };
            prop_assert_eq!(outcome, is_allowed(&next).then_some(next != model));
            let old = model.clone();
            if outcome.is_some() {
                model = next;
            }

            by_update.apply_scope_update(&rules.scope_update(scope).to_vec()).unwrap();
            by_snapshot.apply_snapshot(&rules.snapshot().to_vec()).unwrap();
            let (reloaded, warnings) = load(&DECLS, &rows(&rules));
            prop_assert!(warnings.is_empty());
            for copy in [&rules, &by_update, &by_snapshot, &reloaded] {
                assert_agree(&model, copy);
                prop_assert_eq!((rows(copy), copy.usage()), (rows(&rules), rules.usage()));
            }
            let differing: Vec<_> = DECLS.ids().iter().filter(|&id| old.get(&(scope, id)) != model.get(&(scope, id))).collect();
            for (copy, since) in [&rules, &by_snapshot].into_iter().zip(before) {
                prop_assert_eq!(&copy.changed_since(since).map(|rule| rule.id()).collect::<Vec<_>>(), &differing);
            }
        }
    }

    #[test]
    fn derived_serde_and_postcard_decode_a_snapshot(seed: u64) {
        #[derive(Deserialize, serde::Serialize)]
        enum Value { Bool(bool), Int(i64), Float(f64), Text(String), Key(String) }
        #[derive(Deserialize, serde::Serialize)]
        struct Stored { world: BTreeMap<String, Value>, spaces: BTreeMap<u128, BTreeMap<String, Value>> }

        let rng = &mut fastrand::Rng::with_seed(seed);
        let decls = compile(generate::pack(rng, 3, 50, generate::any_kind)).into_decls().unwrap();
        let [rules, mut client] = [(); 2].map(|()| {
            let (values, spaces) = (rng.usize(..150), rng.usize(3..=4));
            generate::world(rng, &decls, values, spaces, 20)
        });
        let payload = rules.snapshot().to_vec();
        let (stored, rest): (Stored, _) = postcard::take_from_bytes(&payload).unwrap();
        prop_assert_eq!((rest.len(), stored.world.len(), stored.spaces.len()), (0, rules.explicit_values(RuleScope::World).count(), rules.spaces().len()));
        prop_assert_eq!(&postcard::to_allocvec(&stored).unwrap(), &payload);
        let ours: StoredGameRules = postcard::from_bytes(&payload).unwrap();
        prop_assert!(rules.explicit_values(RuleScope::World).all(|(rule, value)| ours.world[rule.id()] == value));

        // Nearly every value and every space differs, and the limits have no room for both.
        client.apply_snapshot(&payload).unwrap();
        prop_assert_eq!(client.snapshot().to_vec(), payload);
    }
}
