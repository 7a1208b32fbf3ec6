//! A function's edges and its dominator tree, by the Semi-NCA algorithm.

use crate::{Arena, BlockId, Body, Id};

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Graph {
    /// Each block's predecessors, one for each edge, are a run of `sources`.
    starts: Vec<u32>,
    sources: Vec<BlockId>,
    /// For each reachable block, the range of positions that it dominates in a walk of the tree.
    spans: Arena<BlockId, (u32, u32)>,
    sole_entries: Arena<BlockId, Option<BlockId>>,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    /// Each edge's target. Those that leave one block are neighbours.
    targets: Vec<BlockId>,
    outgoing: Arena<BlockId, (u32, u32)>,
    /// Each block's position in `reached`.
    numbers: Arena<BlockId, u32>,
    /// In depth-first order.
    reached: Vec<Reached>,
    pending: Vec<(BlockId, u32)>,
    path: Vec<u32>,
}

/// A reachable block. Other blocks are named by their depth-first numbers.
#[derive(Clone, Copy)]
struct Reached {
    block: BlockId,
    /// Starts as its parent in the depth-first tree.
    dominator: u32,
    semidominator: u32,
    /// Its ancestor among the blocks that are processed, with paths compressed.
    ancestor: u32,
    /// The least semidominator between it and that ancestor.
    least: u32,
    /// In the dominator tree: its depth, and an ancestor by which any other is reached in logarithmic time.
    depth: u32,
    jump: u32,
    /// How many blocks it dominates.
    size: u32,
    next_child: u32,
}

impl Graph {
    pub fn with_sole_entries(body: &Body) -> Graph {
        let mut graph = Graph::default();
        graph.rebuild(body);
        graph.find_sole_entries();
        graph
    }

    /// Makes it the graph of another body.
    pub(super) fn rebuild(&mut self, body: &Body) {
        self.find_edges(body);
        self.scratch.number_blocks(body);
        self.find_dominators();
        self.lay_tree_out(body);
    }

    fn find_edges(&mut self, body: &Body) {
        let Graph { starts, sources, scratch: Scratch { targets, outgoing, .. }, .. } = self;
        targets.clear();
        outgoing.refill(body.blocks.len(), (0, 0));
        starts.clear();
        starts.resize(body.blocks.len() + 2, 0);
        for &block in &body.layout {
            let first = targets.len() as u32;
            for target in body.successors(block) {
                targets.push(target);
                starts[target.index() + 2] += 1;
            }
            outgoing[block] = (first, targets.len() as u32);
        }
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        sources.resize(targets.len(), BlockId::default());
        for &source in &body.layout {
            for target in &targets[outgoing[source].0 as usize..outgoing[source].1 as usize] {
                let next = &mut starts[target.index() + 1];
                sources[*next as usize] = source;
                *next += 1;
            }
        }
    }

    #[inline]
    pub(super) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.sources[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.spans[block].0 != NONE
    }

    /// The places that a block dominates in a walk of the tree, its own first. None for one that is unreachable.
    #[inline]
    pub(super) fn span(&self, block: BlockId) -> (u32, u32) {
        self.spans[block]
    }

    /// Whether `block` is reachable, and only through `dominator`.
    #[inline]
    fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (start, end) = self.spans[dominator];
        (start..end).contains(&self.spans[block].0)
    }

    fn find_dominators(&mut self) {
        let Graph { starts, sources, scratch, .. } = self;
        for number in (1..scratch.reached.len()).rev() {
            let Reached { block, dominator: mut least, .. } = scratch.reached[number];
            for &source in &sources[starts[block.index()] as usize..starts[block.index() + 1] as usize] {
                if scratch.numbers[source] != NONE {
                    least = least.min(scratch.least_above(scratch.numbers[source], number as u32));
                }
            }
            (scratch.reached[number].semidominator, scratch.reached[number].least) = (least, least);
        }
        let reached = &mut scratch.reached;
        for number in 1..reached.len() {
            let Reached { mut dominator, semidominator, .. } = reached[number];
            while dominator > semidominator {
                let Reached { dominator: next, jump, .. } = reached[dominator as usize];
                dominator = if jump > semidominator { jump } else { next };
            }
            let parent = reached[dominator as usize];
            let above = reached[parent.jump as usize];
            let is_even = parent.depth - above.depth == above.depth - reached[above.jump as usize].depth;
            let own = &mut reached[number];
            (own.dominator, own.depth, own.jump) =
                (dominator, parent.depth + 1, if is_even { above.jump } else { dominator });
        }
    }

    /// Notes the blocks that only one other enters, loops aside.
    pub(super) fn find_sole_entries(&mut self) {
        let sole_entry = |block: BlockId| {
            let enters = |source: &&BlockId| self.is_reachable(**source) && !self.dominates(block, **source);
            let mut entries = self.predecessors(block).iter().filter(enters);
            entries.next().copied().filter(|first| entries.all(|other| other == first))
        };
        self.sole_entries = self.spans.ids().map(sole_entry).collect();
    }

    /// Whether every path to `block` takes an edge from `source` to `target`. It needs the sole entries.
    pub fn edge_dominates(&self, source: BlockId, target: BlockId, block: BlockId) -> bool {
        self.sole_entries[target] == Some(source) && self.dominates(target, block)
    }

    /// A dominator has a lower number than what it dominates, so two loops do.
    fn lay_tree_out(&mut self, body: &Body) {
        let reached = &mut self.scratch.reached;
        for number in (1..reached.len()).rev() {
            let Reached { dominator, size, .. } = reached[number];
            reached[dominator as usize].size += size;
        }
        self.spans.refill(body.blocks.len(), (NONE, 0));
        for number in 0..reached.len() {
            let Reached { block, dominator, size, .. } = reached[number];
            let start = reached[dominator as usize].next_child;
            reached[dominator as usize].next_child += size;
            reached[number].next_child = start + 1;
            self.spans[block] = (start, start + size);
        }
    }
}

impl Scratch {
    fn number_blocks(&mut self, body: &Body) {
        self.numbers.refill(body.blocks.len(), NONE);
        self.reached.clear();
        self.pending.extend(body.layout.first().map(|&entry| (entry, 0)));
        while let Some((block, parent)) = self.pending.pop() {
            if self.numbers[block] != NONE {
                continue;
            }
            let (number, (first, end)) = (self.reached.len() as u32, self.outgoing[block]);
            self.numbers[block] = number;
            self.pending.extend(self.targets[first as usize..end as usize].iter().map(|&target| (target, number)));
            let (dominator, ancestor, semidominator, least) = (parent, parent, number, number);
            self.reached.push(Reached {
                block,
                dominator,
                semidominator,
                ancestor,
                least,
                depth: 0,
                jump: 0,
                size: 1,
                next_child: 0,
            });
        }
    }

    /// The least semidominator on the path up from `start`, among blocks numbered above `current`.
    fn least_above(&mut self, start: u32, current: u32) -> u32 {
        let (reached, mut top) = (&mut self.reached, start);
        while top > current && reached[top as usize].ancestor > current {
            self.path.push(top);
            top = reached[top as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (Reached { least, ancestor, .. }, lower) = (reached[top as usize], &mut reached[below as usize]);
            (lower.least, lower.ancestor, top) = (lower.least.min(least), ancestor, below);
        }
        reached[start as usize].least
    }
}
