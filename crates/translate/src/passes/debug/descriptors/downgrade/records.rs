//! Debug records become the calls of the time. Their variable says where it was inlined, and before 3.6 also how to
//! reach it, so one node may need several descriptors.

use hashbrown::HashMap;
use llconv_ir::dwarf::op;
use llconv_ir::{Body, CallInfo, DebugRecord, Field, GlobalId, InstId, MdId, NodeKind, Op, TypeId, Value, ValueKind};

use super::super::super::{Fields, LOCATION};
use super::super::{Descriptor, retain_with};
use super::Downgrader;
use crate::facts::descriptors::{Descriptors, INDIRECT_VARIABLE, RESULT_OR_EXPRESSION_TAG};

/// What a variable's descriptor says beyond its node.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Usage {
    variable: MdId,
    inlined_at: Option<MdId>,
    address: Vec<u64>,
    is_indirect: bool,
}

#[derive(Default)]
struct Made {
    variables: HashMap<Usage, Option<MdId>>,
    expressions: HashMap<Vec<u64>, MdId>,
}

impl Downgrader<'_> {
    pub(super) fn records_to_calls(&mut self, functions: &[GlobalId]) {
        let mut made = Made::default();
        for &function in functions {
            let lost = retain_with(
                self,
                |it| it.module,
                function,
                |it, body, id| !matches!(body[id].op, Op::Debug(_)) || it.call(body, id, &mut made).is_some(),
            );
            self.log.report_many(&LOCATION, "variable location", lost, Some(function));
        }
    }

    /// None if the target cannot say it.
    fn call(&mut self, body: &mut Body, id: InstId, made: &mut Made) -> Option<()> {
        let (Op::Debug(kind), &[mut value, variable, expression]) = (body[id].op, body.operands(id)) else {
            return None;
        };
        let (metadata, has_expressions) = (&self.module.metadata, self.target.has(Descriptors::Headers));
        let mut operations = metadata.node(expression.as_metadata()?)?.numbers.to_vec();
        if let [.., op::bit_piece, offset, size] = operations[..]
            && !(has_expressions && offset % 8 == 0 && size % 8 == 0)
        {
            return None;
        }
        let is_indirect = self.target.has(Descriptors::IndirectVariables)
            && (kind, &operations[..]) == (DebugRecord::Declare, &[op::deref])
            && matches!(value.kind(), ValueKind::Param(_));
        if is_indirect {
            operations.clear();
        }
        let usage = Usage {
            variable: variable.as_metadata()?,
            inlined_at: metadata
                .field(body[id].location?, Field::InlinedAt)
                .filter(|_| self.target.has(Descriptors::UnitLists)),
            address: if has_expressions { Vec::new() } else { operations.clone() },
            is_indirect,
        };
        let variable = (*made.variables.entry(usage).or_insert_with_key(|usage| self.variable(usage)))?;
        if !value.is_local() && !has_expressions {
            // No variable lies at a null address, and the oldest verifier says so.
            let is_null = kind == DebugRecord::Declare && self.module.is_zero(value);
            let known = if value.is_constant() && !is_null { value } else { self.module.undef(TypeId::I32) };
            let wrapped = self.module.metadata.wrap(known);
            value = self.module.metadata.add_tuple(&[Some(wrapped)]).into();
        }
        let (name, mut arguments) = match kind {
            DebugRecord::Declare => ("llvm.dbg.declare", vec![value, variable.into()]),
            _ => ("llvm.dbg.value", vec![value, self.module.int(TypeId::I64, 0), variable.into()]),
        };
        if has_expressions {
            let expression = made.expressions.entry(operations).or_insert_with_key(|operations| {
                let empty = Descriptor::new(NodeKind::Expression, RESULT_OR_EXPRESSION_TAG);
                self.add(&Descriptor { operations: operations.clone(), ..empty })
            });
            arguments.push((*expression).into());
        }
        let param =
            |position| if position == 1 && kind != DebugRecord::Declare { TypeId::I64 } else { TypeId::METADATA };
        let ty = self.module.types.function(TypeId::VOID, &(0..arguments.len()).map(param).collect::<Vec<_>>(), false);
        arguments.insert(0, Value::from(self.module.declare_function(name.as_bytes(), ty)));
        body[id].op = Op::Call(CallInfo::plain(ty));
        body.set_operands(id, &arguments);
        Some(())
    }

    fn variable(&mut self, usage: &Usage) -> Option<MdId> {
        if usage.inlined_at.is_none() && usage.address.is_empty() && !usage.is_indirect {
            return Some(usage.variable);
        }
        let mut descriptor = Descriptor { operations: usage.address.clone(), ..self.describe(usage.variable)? };
        descriptor.set_reference(Field::InlinedAt, usage.inlined_at);
        let flags = descriptor.number(Field::Flags);
        descriptor.set_number(Field::Flags, if usage.is_indirect { flags | INDIRECT_VARIABLE } else { flags });
        Some(self.add(&descriptor))
    }
}
