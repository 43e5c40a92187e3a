//! Stands for a sandboxed mod. It is given only the mirror's bytes, and so cannot write a rule.

use gamerule_runtime::{GameRulesBridge, WorldSpaceId};

pub fn signpost(mirror: &[u8], space: WorldSpaceId) -> String {
    let greeting = GameRulesBridge::from_bytes(mirror)
        .ok()
        .and_then(|rules| rules.get(space, "wilds:greeting"));
    greeting.map_or("nothing".into(), |greeting| greeting.to_string())
}
