//! 1,000 rules, and 16 spaces with 32 overrides each.

use std::hint::black_box;
use std::process::Command;

use fastrand::Rng;
use gamerule_runtime::{GameRuleDecls, GameRules, RuleScope, WorldSpaceId};
use gamerule_tests::sandbox::Run;
use gamerule_tests::timing::race;
use gamerule_tests::{compile, generate};
use rustc_hash::FxHashMap;

use crate::Target::{Faster, Within};
use crate::map_design::{self, Decls, Value, Values, resolve};
use crate::{line, row};

const ROUNDS: usize = 301;
const READS: usize = 8192;

pub fn rows() {
    let rng = &mut generate::rng();
    reads(&world(rng, generate::int_kind), rng);
    let rules = world(rng, generate::any_kind);
    snapshots(&rules, rng);
    bundle(rules.decls());

    let counted = Run::of(&mut Command::new(env!("CARGO_BIN_EXE_count-allocations"))).expecting(0);
    let allocations = counted.stdout.trim().parse().unwrap();
    line("allocations", allocations, "0", allocations == 0.0);
}

/// It has 1,000 values in all.
fn world(rng: &mut Rng, kind: fn(&mut Rng) -> String) -> GameRules<'static> {
    let decls = compile(generate::pack(rng, 20, 50, kind)).into_decls().unwrap();
    generate::world(rng, &decls, 1000 - 16 * 32, 16, 32)
}

fn reads(rules: &GameRules, rng: &mut Rng) {
    let spaces: Vec<_> = rules.spaces().collect();
    let ids: Vec<_> = rules
        .decls()
        .ids()
        .iter()
        .filter(|id| !id.starts_with("manifold"))
        .map(String::from)
        .collect();
    let picks: Vec<_> =
        (0..READS).map(|_| (rng.usize(..spaces.len()), rng.usize(..ids.len()))).collect();
    let by_key: Vec<(WorldSpaceId, &str)> =
        picks.iter().map(|&(space, rule)| (spaces[space], &*ids[rule])).collect();

    let flat: Vec<_> = spaces
        .iter()
        .flat_map(|&space| ids.iter().map(move |id| rules.get_int(space, id).unwrap()))
        .collect();
    let views: Vec<_> = spaces.iter().map(|&space| rules.space(space)).collect();
    let handles: Vec<_> = picks
        .iter()
        .map(|&(space, rule)| (space, rules.decls().rule::<i64>(&ids[rule]).unwrap()))
        .collect();

    let decls = map_design::decls(rules.decls());
    let values: Values = postcard::from_bytes(&rules.snapshot().to_vec()).unwrap();
    let hashed =
        |values: &std::collections::BTreeMap<String, Value>| FxHashMap::from_iter(values.clone());
    let (hashed_decls, hashed_world) = (FxHashMap::from_iter(decls.clone()), hashed(&values.world));
    let hashed_spaces: FxHashMap<_, _> =
        values.spaces.iter().map(|(&space, values)| (space, hashed(values))).collect();
    let int = |value: Option<&Value>| {
        if let Some(&Value::Int(value)) = value { value } else { panic!("not an Int") }
    };

    let (width, total): (_, i64) =
        (ids.len(), by_key.iter().map(|&(space, id)| rules.get_int(space, id).unwrap()).sum());
    macro_rules! summing {
        ($list:ident, $pick:pat => $read:expr) => {
            &|| assert_eq!(black_box(&$list).iter().map(|&$pick| $read).sum::<i64>(), total)
        };
    }
    // Each is timed on its second pass, since the others have just emptied the cache.
    let [_, array, _, handle, _, key, _, hashmap, _, btree] = {
        let array: &dyn Fn() = summing!(picks, (space, rule) => flat[space * width + rule]);
        let handle: &dyn Fn() = summing!(handles, (space, rule) => views[space].get(rule));
        let key: &dyn Fn() = summing!(by_key, (space, id) => rules.get_int(space, id).unwrap());
        let hashmap: &dyn Fn() = summing!(by_key, (space, id) => int(resolve!(hashed_decls, hashed_world, hashed_spaces, space.0, id)));
        let btree: &dyn Fn() = summing!(by_key, (space, id) => int(resolve!(decls, values.world, values.spaces, space.0, id)));
        let mut works = [array, array, handle, handle, key, key, hashmap, hashmap, btree, btree];
        race(ROUNDS, works.each_mut().map(|work| work as &mut dyn FnMut()))
            .map(|seconds| seconds * 1e9 / READS as f64)
    };
    row("handle-read/array", Within(2.5), [handle, array], "ns");
    row("handle-read/hashmap", Faster(20.0), [handle, hashmap], "ns");
    row("key-read/hashmap", Faster(1.5), [key, hashmap], "ns");
    row("key-read/btree", Faster(10.0), [key, btree], "ns");
}

fn snapshots(rules: &GameRules<'static>, rng: &mut Rng) {
    let first = rules.snapshot().to_vec();
    let mut client = GameRules::new(rules.decls().clone(), rules.limits()).unwrap();
    client.apply_snapshot(&first).unwrap();
    let (rule, _) =
        rng.choice(rules.explicit_values(RuleScope::World).collect::<Vec<_>>()).unwrap();
    while !client.set(RuleScope::World, rule.id(), generate::value(rng, rule)).unwrap() {}
    let payloads = [first, client.snapshot().to_vec()];

    let (decls, mut values) = (map_design::decls(rules.decls()), Values::default());
    let applying = race(
        ROUNDS,
        [
            &mut || {
                payloads
                    .iter()
                    .cycle()
                    .take(10)
                    .for_each(|payload| assert!(client.apply_snapshot(payload).unwrap()))
            },
            &mut || {
                payloads
                    .iter()
                    .cycle()
                    .take(10)
                    .for_each(|payload| values.apply(&decls, payload).unwrap())
            },
        ],
    );
    row("snapshot-apply/btree", Faster(3.0), applying.map(|seconds| seconds * 1e5), "µs");

    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0; payloads[1].len()]);
    let encoding = race(
        ROUNDS,
        [
            &mut || {
                (0..10).for_each(|_| _ = black_box(client.snapshot().encode(&mut ours).unwrap()))
            },
            &mut || {
                (0..10)
                    .for_each(|_| _ = black_box(postcard::to_slice(&values, &mut theirs).unwrap()))
            },
        ],
    );
    assert_eq!(ours, theirs);
    row("snapshot-encode/btree", Faster(1.0), encoding.map(|seconds| seconds * 1e5), "µs");
}

fn bundle(decls: &GameRuleDecls) {
    let (bundle, encoded) =
        (decls.as_bytes(), postcard::to_allocvec(&map_design::decls(decls)).unwrap());
    let [ours, btree, blake3] = race(
        ROUNDS,
        [
            &mut || {
                (0..4).for_each(|_| {
                    _ = black_box(GameRuleDecls::from_bytes(black_box(bundle)).unwrap())
                })
            },
            &mut || {
                (0..4).for_each(|_| _ = black_box(postcard::from_bytes::<Decls>(&encoded).unwrap()))
            },
            &mut || (0..4).for_each(|_| _ = black_box(blake3::hash(black_box(bundle)))),
        ],
    )
    .map(|seconds| seconds * 1e6 / 4.0);
    row("bundle-load/btree", Faster(5.0), [ours, btree], "µs");
    row("bundle-load/blake3", Within(3.0), [ours, blake3], "µs");
}
