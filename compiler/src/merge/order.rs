//! The order of mods: topological, smallest id first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::sync::RwLock;

use gamerule_runtime::key;

use super::value::invalid_key;
use super::{ModIndex, Mods, Report};
use crate::diagnostic::quote;
use crate::syntax::Node;
use crate::{Code, Diagnostic, Field};

pub(super) struct Order {
    position: Vec<usize>,
    /// The mods that each one names in `depends` and `after`.
    earlier: Vec<Vec<ModIndex>>,
    /// Mods of one chain are all ordered among themselves, which answers most questions without a search.
    chain: Vec<ModIndex>,
    /// The answers of long searches, since the same mods tend to meet on rule after rule.
    searched: RwLock<HashMap<Vec<ModIndex>, HashSet<ModIndex>>>,
}

/// The number of mods visited.
const LONG_SEARCH: usize = 32;
const UNPOISONED: &str = "nothing panics under the lock";

/// For each mod, the mods that it names and where.
type Edges<'s> = Vec<Vec<(ModIndex, Node<'s>)>>;

impl Order {
    pub(super) fn new<'s>(mods: &mut Mods<'s>, report: &mut Report<'s>) -> Self {
        let edges = edges(mods, report);
        let count = edges.len();
        let mut later = vec![Vec::new(); count];
        for (one, named) in edges.iter().enumerate() {
            named.iter().for_each(|(other, _)| later[other.0].push(one));
        }
        let mut waiting_on: Vec<usize> = edges.iter().map(Vec::len).collect();
        let mut ready: BinaryHeap<_> =
            (0..count).filter(|&one| waiting_on[one] == 0).map(Reverse).collect();
        let mut order = Self {
            position: vec![usize::MAX; count],
            earlier: edges
                .iter()
                .map(|named| named.iter().map(|&(other, _)| other).collect())
                .collect(),
            chain: (0..count).map(ModIndex).collect(),
            searched: RwLock::default(),
        };
        let (mut ends_chain, mut first_unplaced) = (vec![false; count], 0);
        for position in 0..count {
            if ready.is_empty() {
                while order.position[first_unplaced] != usize::MAX {
                    first_unplaced += 1;
                }
                // Placing a cycle anyway lets the mods after it be checked.
                let cycle = order.find_cycle(&edges, ModIndex(first_unplaced));
                report.error(describe_cycle(mods, &cycle));
                for (one, _) in cycle {
                    (mods[one].is_adrift, waiting_on[one.0]) = (true, 0);
                    ready.push(Reverse(one.0));
                }
            }
            let Some(Reverse(one)) = ready.pop() else { break };
            order.position[one] = position;
            if let Some(last) = order.earlier[one]
                .iter()
                .filter(|other| ends_chain[other.0])
                .max_by_key(|other| order.position[other.0])
            {
                (order.chain[one], ends_chain[last.0]) = (order.chain[last.0], false);
            }
            ends_chain[one] = true;
            for &next in &later[one] {
                if waiting_on[next] == 1 {
                    ready.push(Reverse(next));
                }
                waiting_on[next] = waiting_on[next].saturating_sub(1);
            }
        }
        order
    }

    pub(super) fn position(&self, one: ModIndex) -> usize {
        self.position[one.0]
    }

    /// Those of some mods that none of the others is ordered after.
    pub(super) fn latest(&self, mods: impl Iterator<Item = ModIndex>) -> HashSet<ModIndex> {
        let mut last_of_chain = HashMap::new();
        for one in mods {
            let last = last_of_chain.entry(self.chain[one.0]).or_insert(one);
            *last = std::cmp::max_by_key(*last, one, |&one| self.position(one));
        }
        let mut latest: HashSet<_> = last_of_chain.values().copied().collect();
        let earliest = latest.iter().map(|&one| self.position(one)).min().unwrap_or(0);
        let mut rivals = Vec::from_iter(latest.iter().copied());
        rivals.sort_unstable();
        if let Some(known) = self.searched.read().expect(UNPOISONED).get(&rivals) {
            return known.clone();
        }
        let (mut stack, mut seen) = (rivals.clone(), HashSet::new());
        while let Some(one) = stack.pop().filter(|_| latest.len() > 1) {
            for &other in self.earlier[one.0]
                .iter()
                .filter(|&&other| (earliest..self.position(one)).contains(&self.position(other)))
            {
                if let Some(last) = last_of_chain
                    .get(&self.chain[other.0])
                    .filter(|&&last| self.position(last) <= self.position(other))
                {
                    latest.remove(last);
                }
                if seen.insert(other) {
                    stack.push(other);
                }
            }
        }
        if seen.len() > LONG_SEARCH {
            self.searched.write().expect(UNPOISONED).insert(rivals, latest.clone());
        }
        latest
    }

    /// Whether one of two mods comes after the other, or they are the same.
    pub(super) fn are_ordered(&self, a: ModIndex, b: ModIndex) -> bool {
        self.latest([a, b].into_iter()).len() == 1
    }

    /// Follows unplaced mods from `one` until it comes round. Each of them names another.
    fn find_cycle<'s>(&self, edges: &Edges<'s>, mut one: ModIndex) -> Vec<(ModIndex, Node<'s>)> {
        let (mut path, mut steps) = (Vec::new(), HashMap::new());
        while let Some(&(next, node)) =
            edges[one.0].iter().find(|(other, _)| self.position(*other) == usize::MAX)
        {
            if let Some(start) = steps.insert(one, path.len()) {
                return path.split_off(start);
            }
            path.push((one, node));
            one = next;
        }
        path
    }
}

fn edges<'s>(mods: &Mods<'s>, report: &mut Report<'s>) -> Edges<'s> {
    let ids: std::sync::Arc<[&str]> = mods.iter().map(|(_, one)| one.id).collect();
    let mut edges = vec![Vec::new(); ids.len()];
    for (index, one) in mods.iter() {
        for field in [Field::Depends, Field::After] {
            for (name, node) in one.manifest.iter().flat_map(|manifest| manifest.names(field)) {
                match (mods.find(name), key::check_mod_id(name)) {
                    (Some(other), _) => edges[index.0].push((other, node)),
                    (None, Err(error)) => report.error(invalid_key(node, error, None)),
                    (None, Ok(())) if field == Field::Depends && !mods.may_hide(name) => {
                        let problem = Diagnostic::new(
                            Code::MissingMod,
                            format!("{} depends on `{name}`, which is not here", quote(one.id)),
                        )
                        .label(node.span(), "")
                        .help(
                            "add that mod with `--with PATH`, \
                             or move it to `after` if it is optional",
                        );
                        let ids = ids.clone();
                        report.misspelled(
                            problem,
                            node.span(),
                            name,
                            (0..ids.len()).map(move |nth| ids[nth]),
                        );
                    }
                    (None, Ok(())) => {}
                }
            }
        }
    }
    edges
}

fn describe_cycle(mods: &Mods, cycle: &[(ModIndex, Node)]) -> Diagnostic {
    let ids: Vec<&str> = cycle.iter().chain(cycle.first()).map(|&(one, _)| mods[one].id).collect();
    let problem = Diagnostic::new(
        Code::ModCycle,
        format!("these mods each come after the next: {}", ids.join(" -> ")),
    );
    let labelled = cycle.iter().zip(ids.windows(2)).fold(problem, |problem, ((_, node), pair)| {
        problem.label(node.span(), format!("{} comes after {}", quote(pair[0]), quote(pair[1])))
    });
    labelled.help("remove one of these from its `depends` or `after`")
}
