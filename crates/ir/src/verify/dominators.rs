//! A function's edges and its dominator tree, by the Semi-NCA algorithm.

use crate::{Arena, BlockId, Body, Id};

const NONE: u32 = u32::MAX;

pub(super) struct Graph {
    /// Each block's predecessors, one for each edge, are a run of `sources`.
    starts: Vec<u32>,
    sources: Vec<BlockId>,
    /// For each reachable block, the range of positions that it dominates in a walk of the tree.
    spans: Arena<BlockId, (u32, u32)>,
}

impl Graph {
    pub(super) fn new(body: &Body) -> Graph {
        let edges = || body.layout.iter().flat_map(|&block| body.successors(block).map(move |target| (block, target)));
        let mut starts = vec![0; body.blocks.len() + 2];
        edges().for_each(|(_, target)| starts[target.index() + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut sources = vec![BlockId::default(); starts[starts.len() - 1] as usize];
        for (source, target) in edges() {
            let next = &mut starts[target.index() + 1];
            sources[*next as usize] = source;
            *next += 1;
        }
        let mut graph = Graph { starts, sources, spans: Arena::filled(body.blocks.len(), (NONE, 0)) };
        graph.build_tree(body);
        graph
    }

    #[inline]
    pub(super) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.sources[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    #[inline]
    pub(super) fn is_reachable(&self, block: BlockId) -> bool {
        self.spans[block].0 != NONE
    }

    /// Whether every path to `block`, which is reachable, passes through `dominator`.
    #[inline]
    pub(super) fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let (start, end) = self.spans[dominator];
        (start..end).contains(&self.spans[block].0)
    }

    fn build_tree(&mut self, body: &Body) {
        // Number the blocks depth first. Everything below is in terms of those numbers.
        let (mut numbers, mut blocks, mut parents) = (Arena::filled(body.blocks.len(), NONE), Vec::new(), Vec::new());
        let mut pending: Vec<(BlockId, u32)> = body.layout.first().map(|&entry| (entry, 0)).into_iter().collect();
        while let Some((block, parent)) = pending.pop() {
            if numbers[block] == NONE {
                numbers[block] = blocks.len() as u32;
                pending.extend(body.successors(block).map(|successor| (successor, blocks.len() as u32)));
                blocks.push(block);
                parents.push(parent);
            }
        }

        let mut forest =
            Forest { ancestors: parents.clone(), least: (0..blocks.len() as u32).collect(), path: Vec::new() };
        let mut semis = forest.least.clone();
        for number in (1..blocks.len()).rev() {
            let reached = self
                .predecessors(blocks[number])
                .iter()
                .map(|&source| numbers[source])
                .filter(|&source| source != NONE);
            semis[number] =
                reached.map(|source| forest.least_above(source, number as u32)).fold(parents[number], u32::min);
            forest.least[number] = semis[number];
        }
        let mut dominators = parents;
        for number in 1..blocks.len() {
            while dominators[number] > semis[number] {
                dominators[number] = dominators[dominators[number] as usize];
            }
        }

        // A dominator has a lower number than what it dominates, so two loops lay the tree out.
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len()).rev().for_each(|number| sizes[dominators[number] as usize] += sizes[number]);
        let mut next_child = vec![1; blocks.len()];
        for (number, &block) in blocks.iter().enumerate() {
            let start = if number == 0 { 0 } else { next_child[dominators[number] as usize] };
            next_child[dominators[number] as usize] += sizes[number];
            next_child[number] = start + 1;
            self.spans[block] = (start, start + sizes[number]);
        }
    }
}

/// The part of the depth-first tree that is processed, with its paths compressed.
struct Forest {
    ancestors: Vec<u32>,
    /// The least semidominator between each block and its ancestor here.
    least: Vec<u32>,
    path: Vec<u32>,
}

impl Forest {
    /// The least semidominator on the path up from `start`, among blocks numbered above `current`.
    fn least_above(&mut self, start: u32, current: u32) -> u32 {
        let mut top = start;
        while top > current && self.ancestors[top as usize] > current {
            self.path.push(top);
            top = self.ancestors[top as usize];
        }
        while let Some(below) = self.path.pop() {
            self.least[below as usize] = self.least[below as usize].min(self.least[top as usize]);
            self.ancestors[below as usize] = self.ancestors[top as usize];
            top = below;
        }
        self.least[start as usize]
    }
}
