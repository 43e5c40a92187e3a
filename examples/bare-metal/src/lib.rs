//! Game rules with no `std` and no allocator. If the runtime ever allocates, this fails to build.

#![no_std]

use gamerule_runtime::{GameRuleDecls, GameRules, Limits, RuleScope, WorldSpaceId};
use static_cell::ConstStaticCell;

/// From `gamerule build examples/mods -o examples/bare-metal/rules.bundle`.
static BUNDLE: &[u8] = include_bytes!("../rules.bundle");

const LIMITS: Limits = Limits { rules: 16, spaces: 4, text_bytes: 256, dormant_bytes: 256 };
static STORAGE: ConstStaticCell<[u8; LIMITS.storage_size()]> = ConstStaticCell::new([0; _]);

/// Takes a name and some bytes, to write to flash or to send.
type Sink = extern "C" fn(name: *const u8, name_len: usize, bytes: *const u8, len: usize);

/// Sets some rules, hands their rows and a snapshot to `sink`, and returns the number of wanderers
/// in the caverns, or -1. It can run once.
#[unsafe(no_mangle)]
pub extern "C" fn gamerule_demo(sink: Sink) -> i64 {
    demo(|name, bytes| sink(name.as_ptr(), name.len(), bytes.as_ptr(), bytes.len())).unwrap_or(-1)
}

fn demo(sink: impl Fn(&str, &[u8])) -> Option<i64> {
    let decls = GameRuleDecls::from_bytes(BUNDLE).ok()?;
    let max_wanderers = decls.rule::<i64>("wilds:max-wanderers").ok()?;
    let mut rules = GameRules::new_in(STORAGE.try_take()?, decls, LIMITS).ok()?;

    let caverns = WorldSpaceId(0x2a);
    rules.set(RuleScope::World, "wilds:greeting", "Hello from bare metal.").ok()?;
    rules.set(caverns, "wilds:max-wanderers", 3).ok()?;

    let mut buffer = [0; 512];
    for (key, row) in rules.rows() {
        sink(&key, row.encode(&mut buffer).ok()?);
    }
    sink("snapshot", rules.snapshot().encode(&mut buffer).ok()?);
    Some(rules.space(caverns).get(max_wanderers))
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
