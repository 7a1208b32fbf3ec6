//! Loops that a counter brings to an end.

use llconv_ir::{BinaryOp, BlockId, Body, Flags, InstId, Module, Op, Predicate, Value};

/// A loop with more ways round is not searched for each, and so is guarded.
const MOST_EDGES: usize = 256;

/// A phi of a loop's header, to which each round adds a constant other than zero.
struct Counter {
    phi: InstId,
    next: InstId,
    step: u64,
}

/// A conditional branch on a comparison.
struct Test<'a> {
    predicate: Predicate,
    compared: &'a [Value],
    if_true: Value,
    if_false: Value,
}

pub(super) fn is_counted(module: &Module, body: &Body, header: BlockId, latch: BlockId) -> bool {
    let phis = body.blocks[header].insts.iter().copied().take_while(|&id| body[id].op == Op::Phi);
    phis.filter_map(|phi| Counter::find(module, body, phi, latch)).any(|counter| {
        let mut tests = [header, latch].into_iter().filter_map(|block| Test::ending(body, block));
        tests.any(|test| {
            let Some(bound) = test.bound_of(&counter) else { return false };
            counter.overflows_to_poison(module, body)
                || (header == latch && counter.takes_every_value(body) && test.leaves_at(body, header, bound))
        })
    })
}

impl Counter {
    fn find(module: &Module, body: &Body, phi: InstId, latch: BlockId) -> Option<Counter> {
        let next =
            body.operands(phi).chunks_exact(2).take(MOST_EDGES).find(|pair| pair[1] == latch.into())?[0].as_inst()?;
        let &[base, step] = body.operands(next) else { return None };
        let step = module.as_u64(step).filter(|&step| step != 0 && base == phi.into())?;
        Some(Counter { phi, next, step })
    }

    /// A branch on poison is undefined behaviour.
    fn overflows_to_poison(&self, module: &Module, body: &Body) -> bool {
        let next = &body[self.next];
        match next.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                next.flags.contains(Flags::NUW) || next.flags.contains(Flags::NSW)
            }
            Op::Gep { source } => {
                let has_size =
                    module.types.number_bits(source).is_some() || module.types.address_space(source).is_some();
                has_size && next.flags.contains(Flags::INBOUNDS)
            }
            _ => false,
        }
    }

    fn takes_every_value(&self, body: &Body) -> bool {
        body[self.next].op == Op::Binary(BinaryOp::Add) && self.step % 2 == 1
    }
}

impl<'a> Test<'a> {
    fn ending(body: &'a Body, block: BlockId) -> Option<Test<'a>> {
        let branch = body.terminator(block).filter(|&id| body[id].op == Op::Br)?;
        let &[condition, if_true, if_false] = body.operands(branch) else { return None };
        let comparison = condition.as_inst()?;
        let Op::Cmp(predicate) = body[comparison].op else { return None };
        Some(Test { predicate, compared: body.operands(comparison), if_true, if_false })
    }

    /// What the counter is compared with, if it is.
    fn bound_of(&self, counter: &Counter) -> Option<Value> {
        let is_counter = |value: &Value| [counter.phi.into(), counter.next.into()].contains(value);
        self.compared.iter().position(is_counter).map(|position| self.compared[1 - position])
    }

    /// Whether a loop of one block ends when the counter equals a bound that stays the same.
    fn leaves_at(&self, body: &Body, block: BlockId, bound: Value) -> bool {
        let when_equal = match self.predicate {
            Predicate::Eq => self.if_true,
            Predicate::Ne => self.if_false,
            _ => return false,
        };
        when_equal != block.into() && bound.as_inst().is_none_or(|id| !body.blocks[block].insts.contains(&id))
    }
}
