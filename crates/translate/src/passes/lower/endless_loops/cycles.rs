//! Cycles in a graph whose nodes are numbered.

/// The edges that close a cycle in a depth-first search. Every cycle has one.
pub(super) fn back_edges<I: Iterator<Item = usize>>(
    count: usize,
    roots: impl Iterator<Item = usize>,
    successors: impl Fn(usize) -> I,
) -> Vec<(usize, usize)> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Closed,
    }
    let (mut states, mut path, mut edges) = (vec![State::New; count], Vec::new(), Vec::new());
    for root in roots {
        let mut entered = Some(root).filter(|&root| states[root] == State::New);
        loop {
            if let Some(node) = entered.take() {
                states[node] = State::Open;
                path.push((node, successors(node)));
            }
            let Some((node, rest)) = path.last_mut() else { break };
            match rest.next().map(|next| (next, states[next])) {
                Some((next, State::New)) => entered = Some(next),
                Some((next, State::Open)) => edges.push((*node, next)),
                Some((_, State::Closed)) => {}
                None => {
                    states[*node] = State::Closed;
                    path.pop();
                }
            }
        }
    }
    edges
}
