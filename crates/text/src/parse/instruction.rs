//! Parses instructions, other than calls and those that access memory. Operands go onto the stack.

use llconv_ir::{
    BinaryOp, CastOp, ConstantKind, Feature, Flags, Folder, Layouts, Op, Predicate, Release, Releases, TypeId, Value,
};

use super::error::{Parse, invalid};
use super::function::Operation;
use super::parser::Parser;
use crate::dialect::Accepted;

impl Parser<'_> {
    #[inline]
    pub fn push_typed(&mut self) -> Parse<TypeId> {
        let ty = self.value_type()?;
        self.push_value(ty).map(|()| ty)
    }

    #[inline]
    pub fn push_value(&mut self, ty: TypeId) -> Parse<()> {
        self.value(ty).map(|value| self.stack.push(value))
    }

    /// A comma and a typed operand.
    #[inline]
    pub fn push_next(&mut self) -> Parse<TypeId> {
        self.expect(b',')?;
        self.push_typed()
    }

    pub fn push_block(&mut self) -> Parse<()> {
        self.typed_block().map(|block| self.stack.push(block))
    }

    /// `[label %a, label %b]`
    pub fn push_blocks(&mut self) -> Parse<()> {
        self.expect(b'[')?;
        self.list_until(b']', Self::push_block)
    }

    pub fn operation(&mut self) -> Parse<Operation> {
        let (at, word) = (self.position, self.peek_word());
        let (releases, rest): (Releases, fn(&mut Self) -> Parse<Operation>) = match word {
            b"load" => (Releases::ALL, |parser| parser.load(false)),
            b"store" => (Releases::ALL, |parser| parser.store(false)),
            b"br" => (Releases::ALL, Self::branch),
            b"call" | b"tail" | b"musttail" | b"notail" => return self.call(),
            b"phi" => (Releases::ALL, Self::phi),
            b"ret" => (Releases::ALL, Self::ret),
            b"alloca" => (Releases::ALL, Self::alloca),
            b"switch" => (Releases::ALL, Self::switch),
            b"invoke" => (Releases::ALL, Self::invoke),
            b"callbr" => (Feature::CallBr.into(), Self::call_branch),
            b"indirectbr" => (Releases::ALL, Self::indirect_branch),
            b"unreachable" => (Releases::ALL, |_| Ok(Operation::plain(Op::Unreachable, TypeId::VOID))),
            b"unwind" => (Feature::Unwind.into(), |_| Ok(Operation::plain(Op::Unwind, TypeId::VOID))),
            b"resume" => (Feature::LandingPads.into(), |parser| parser.consumer(Op::Resume)),
            b"landingpad" => (Feature::LandingPads.into(), Self::landing_pad),
            b"catchswitch" => (Feature::Funclets.into(), Self::catch_switch),
            b"catchpad" => (Feature::Funclets.into(), |parser| parser.funclet_pad(Op::CatchPad)),
            b"cleanuppad" => (Feature::Funclets.into(), |parser| parser.funclet_pad(Op::CleanupPad)),
            b"catchret" => (Feature::Funclets.into(), |parser| parser.funclet_return(Op::CatchRet)),
            b"cleanupret" => (Feature::Funclets.into(), |parser| parser.funclet_return(Op::CleanupRet)),
            b"fence" => (Feature::Atomics.into(), Self::fence),
            b"cmpxchg" => (Feature::Atomics.into(), Self::compare_exchange),
            b"atomicrmw" => (Feature::Atomics.into(), Self::read_modify_write),
            b"volatile" => (Accepted::VolatileFirst.into(), Self::volatile_access),
            b"malloc" => (Accepted::Version1Forms.into(), Self::malloc),
            b"free" => (Accepted::Version1Forms.into(), |parser| parser.consumer(Op::Free)),
            b"getresult" => (Accepted::Version1Forms.into(), |parser| {
                parser.pure_operands(Op::ExtractValue, Flags::NONE, parser.position)
            }),
            b"freeze" => (Feature::Freeze.into(), |parser| Ok(Operation::plain(Op::Freeze, parser.push_typed()?))),
            b"va_arg" => (Releases::ALL, Self::variable_argument),
            _ => {
                let (op, flags) = self.pure_operation(word)?.ok_or_else(|| self.expected("an instruction"))?;
                return self.pure_operands(op, flags, at);
            }
        };
        self.require(releases, at)?;
        self.advance(word.len());
        rest(self)
    }

    /// The keyword, flags and predicate of an operation that constants have too, if `word` starts one.
    pub fn pure_operation(&mut self, word: &[u8]) -> Parse<Option<(Op, Flags)>> {
        let mut op = match word {
            b"getelementptr" => Op::Gep { source: TypeId::VOID },
            b"icmp" | b"fcmp" => Op::Cmp(Predicate::Eq),
            b"select" => Op::Select,
            b"extractvalue" => Op::ExtractValue,
            b"insertvalue" => Op::InsertValue,
            b"extractelement" => Op::ExtractElement,
            b"insertelement" => Op::InsertElement,
            b"shufflevector" => Op::ShuffleVector,
            b"fneg" => self.require(Feature::FNeg, self.position).map(|()| Op::FNeg)?,
            _ => match (BinaryOp::from_keyword(word), CastOp::from_keyword(word)) {
                (Some(op), _) => Op::Binary(op),
                (_, Some(op)) => self.require(op, self.position).map(|()| Op::Cast(op))?,
                _ => return Ok(None),
            },
        };
        self.advance(word.len());
        let is_nonnull = op == Op::Cast(CastOp::AddrSpaceCast) && self.eat_feature("nonnull", Accepted::Snapshots)?;
        let flags = if is_nonnull { Flags::NONNULL } else { self.flags() };
        if let Op::Cmp(predicate) = &mut op {
            let of_kind =
                || Predicate::ALL.iter().copied().filter(|predicate| predicate.is_float() == (word == b"fcmp"));
            let find = |name: &[u8]| of_kind().find(|predicate| predicate.keyword().as_bytes() == name);
            *predicate = self.expect_from("a predicate", find)?;
        }
        Ok(Some((op, flags)))
    }

    #[inline]
    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        // Most types start with a letter that no flag does.
        while matches!(self.rest(), [b'n' | b'a' | b'r' | b'c' | b'e' | b'd' | b's' | b'f', ..] | [b'i', b'n', ..]) {
            let word = self.peek_word();
            flags |= match Flags::KEYWORDS.iter().find(|row| row.1.as_bytes() == word) {
                // After `call` it is an attribute of the result.
                Some((Flags::NONNULL, _)) => break,
                Some(row) => row.0,
                None if word == b"fast" => Flags::FAST,
                None => break,
            };
            self.advance(word.len());
        }
        flags
    }

    /// Notes from when the operation at `at` can have these flags.
    #[inline]
    pub fn check_flags(&mut self, op: &Op, flags: Flags, at: usize) -> Parse<Flags> {
        if flags.is_empty() || flags == Flags::NONNULL {
            return Ok(flags);
        }
        if flags.allowed(op, self.evidence.oldest) != flags {
            let first = Release::ALL.iter().copied().find(|&release| flags.allowed(op, release) == flags);
            let first = first.ok_or_else(|| invalid(at, format!("`{}` cannot have these flags", op.keyword())))?;
            self.require_form(
                Releases { first, last: Release::LATEST },
                at,
                &format!("`{}` with these flags", op.keyword()),
            )?;
        }
        Ok(if flags.contains(Flags::INBOUNDS) { flags - Flags::NUSW } else { flags })
    }

    /// An index of `extractvalue` or `insertvalue`.
    pub fn index(&mut self) -> Parse<Value> {
        let at = self.position;
        Value::index(self.unsigned()?).ok_or_else(|| invalid(at, "this index is too large"))
    }

    pub fn cast_target(&mut self) -> Parse<TypeId> {
        self.expect_keyword("to")?;
        self.value_type()
    }

    fn pure_operands(&mut self, mut op: Op, flags: Flags, at: usize) -> Parse<Operation> {
        let mut target = None;
        if let Op::Gep { source } = &mut op {
            let pointer_type;
            (*source, pointer_type) = self.explicit_and_pointer_type()?;
            self.push_value(pointer_type)?;
        } else {
            let ty = self.push_typed()?;
            if let Op::Binary(_) | Op::Cmp(_) = op {
                self.expect(b',')?;
                self.push_value(ty)?;
            } else if let Op::Cast(_) = op {
                target = Some(self.cast_target()?);
            }
        }
        while self.eat_operand_comma() {
            let operand = if self.at_unsigned() { self.index()? } else { self.typed_value()? };
            self.stack.push(operand);
        }
        let ty = self.result_type(&mut op, 0, target, at)?;
        Ok(Operation { op, ty, flags: self.check_flags(&op, flags, at)? })
    }

    /// The type of an operation on the stack's operands from `start` on, which must be as many as it takes.
    pub fn result_type(&mut self, op: &mut Op, start: usize, target: Option<TypeId>, at: usize) -> Parse<TypeId> {
        let operands = &self.stack[start..];
        let (values, indices) =
            operands.split_at(operands.iter().take_while(|operand| operand.as_index().is_none()).count());
        let takes_indices = matches!(op, Op::ExtractValue | Op::InsertValue);
        let (first, types) = (values.first().map_or(TypeId::VOID, |&value| self.type_of(value)), &self.module.types);
        let ty = match (&*op, values) {
            _ if takes_indices == indices.is_empty() => None,
            (Op::Gep { source }, [_, ..]) => return self.element_pointer_type(*source, start, at),
            (Op::Cast(_), [_]) => target,
            (Op::Binary(_), [_, _]) | (Op::FNeg, [_]) | (Op::InsertElement, [_, _, _]) => Some(first),
            (Op::Select, &[_, chosen, _]) => Some(self.type_of(chosen)),
            (Op::ExtractElement, [_, _]) => types.lanes(first).map(|_| types.scalar(first)),
            (Op::ExtractValue, [_]) => self.module.extracted_type(first, indices),
            (Op::InsertValue, [_, _]) => self.module.extracted_type(first, indices).map(|_| first),
            (Op::Cmp(_), [_, _]) => {
                let lanes = types.lanes(first);
                Some(self.module.types.with_lanes(TypeId::I1, lanes))
            }
            (Op::ShuffleVector, &[_, _, mask]) => {
                let (element, lanes) = (types.scalar(first), types.lanes(first).and(types.lanes(self.type_of(mask))));
                lanes.map(|_| self.module.types.with_lanes(element, lanes))
            }
            _ => None,
        };
        if let Op::Binary(binary @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)) = op
            && self.module.types.float_kind(self.module.types.scalar(first)).is_some()
        {
            self.require_form(Accepted::IntegerOpcodesOnFloats, at, "integer arithmetic on floats")?;
            *binary = binary.on_floats().unwrap_or(*binary);
        }
        ty.ok_or_else(|| invalid(at, format!("`{}` cannot take these operands", op.keyword())))
    }

    /// LLVM's parser folds arithmetic on numbers, so an expression can stand where only a number may.
    fn as_number(&mut self, value: Value) -> Value {
        if !self.module.constants.get(value).is_some_and(|constant| matches!(constant.kind, ConstantKind::Expr { .. }))
        {
            return value;
        }
        let layouts = Layouts::new(&self.module.data_layout, self.module.release);
        Folder::new(&mut self.module, layouts).number(value).unwrap_or(value)
    }

    fn element_pointer_type(&mut self, source: TypeId, start: usize, at: usize) -> Parse<TypeId> {
        if self.module.indexed_type(source, &self.stack[start + 1..]).is_none() {
            (start + 2..self.stack.len()).for_each(|index| self.stack[index] = self.as_number(self.stack[index]));
        }
        let operands = &self.stack[start..];
        let pointer = self.type_of(operands[0]);
        let vector =
            operands.iter().map(|&operand| self.type_of(operand)).find(|&ty| self.module.types.lanes(ty).is_some());
        let shape = self.module.gep_shape(source, operands, &[pointer, vector.unwrap_or(pointer)]);
        let shape = shape.ok_or_else(|| {
            invalid(at, format!("expected a pointer, and indices that lead into `{}`", self.describe_type(source)))
        })?;
        Ok(if vector.is_none() && !self.module.typed_pointers {
            pointer
        } else {
            self.module.types.intern_shape(shape)
        })
    }

    /// An instruction with one operand and no result.
    fn consumer(&mut self, op: Op) -> Parse<Operation> {
        self.push_typed().map(|_| Operation::plain(op, TypeId::VOID))
    }

    fn variable_argument(&mut self) -> Parse<Operation> {
        self.push_typed()?;
        self.expect(b',')?;
        Ok(Operation::plain(Op::VaArg, self.value_type()?))
    }

    fn phi(&mut self) -> Parse<Operation> {
        let (at, flags, ty) = (self.position, self.flags(), self.value_type()?);
        while self.eat(b'[') {
            self.push_value(ty)?;
            self.expect(b',')?;
            self.block().map(|block| self.stack.push(block))?;
            self.expect(b']')?;
            if !self.eat_operand_comma() {
                break;
            }
        }
        Ok(Operation { op: Op::Phi, ty, flags: self.check_flags(&Op::Phi, flags, at)? })
    }

    fn ret(&mut self) -> Parse<Operation> {
        let (at, ty) = (self.position, self.ty()?);
        if ty != TypeId::VOID {
            self.push_value(ty)?;
            while self.eat_operand_comma() {
                self.push_typed()?;
            }
        }
        let function_type =
            self.scope.function.map_or(TypeId::VOID, |function| self.module.globals[function].value_type);
        let (types, result) = (&self.module.types, self.module.types.signature(function_type).unwrap_or_default().0);
        let is_aggregate = types.lanes(result).is_none() && types.member_count(result) == Some(1);
        let is_only_member = is_aggregate && types.member(result, 0) == Some(ty) && self.has(Accepted::Version1Forms);
        if self.stack.len() > 1 || is_only_member {
            self.require_form(Accepted::Version1Forms, at, "returning several values")?;
            self.gather_results(result, at)?;
        }
        Ok(Operation::plain(Op::Ret, TypeId::VOID))
    }

    /// Replaces the values on the stack by an aggregate of them.
    fn gather_results(&mut self, ty: TypeId, at: usize) -> Parse<()> {
        if self.module.types.member_count(ty) != Some(self.stack.len() as u64) {
            return Err(invalid(at, format!("these values do not make a `{}`", self.describe_type(ty))));
        }
        let mut aggregate = self.module.undef(ty);
        for (position, member) in std::mem::take(&mut self.stack).into_iter().enumerate() {
            let index = Value::index(position as u64).ok_or_else(|| invalid(at, "these are too many values"))?;
            aggregate = self.append(Op::InsertValue, ty, &[aggregate, member, index]).into();
        }
        self.stack.push(aggregate);
        Ok(())
    }

    fn branch(&mut self) -> Parse<Operation> {
        if self.push_typed()? != TypeId::LABEL {
            for _ in 0..2 {
                self.expect(b',')?;
                self.push_block()?;
            }
        } else if self.stack[0].as_block().is_none() {
            return Err(invalid(self.position, "the target of the branch before here is no block"));
        }
        Ok(Operation::plain(Op::Br, TypeId::VOID))
    }

    fn switch(&mut self) -> Parse<Operation> {
        self.push_typed()?;
        self.expect(b',')?;
        self.push_block()?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            let case = self.typed_constant().map(|case| self.as_number(case))?;
            self.stack.push(case);
            self.expect(b',')?;
            self.push_block()?;
        }
        Ok(Operation::plain(Op::Switch, TypeId::VOID))
    }

    fn indirect_branch(&mut self) -> Parse<Operation> {
        self.push_typed()?;
        self.expect(b',')?;
        self.push_blocks().map(|()| Operation::plain(Op::IndirectBr, TypeId::VOID))
    }

    fn landing_pad(&mut self) -> Parse<Operation> {
        let (at, ty) = (self.position, self.value_type()?);
        let mut personality = self.eat_feature("personality", Accepted::PadPersonality)?;
        if personality {
            self.push_typed()?;
        } else {
            self.require_form(Feature::FunctionPersonality, at, "a `landingpad` with no personality")?;
        }
        if personality && self.has(Feature::FunctionPersonality) {
            let function = self.scope.function.and_then(|id| self.module.globals[id].function_mut());
            if let Some(function) = function.filter(|_| self.stack[0].is_constant()) {
                (function.personality, personality) = (self.stack.pop(), false);
            }
        }
        let cleanup = self.eat_keyword("cleanup");
        while self.eat_keyword("catch") || self.eat_keyword("filter") {
            self.push_typed()?;
        }
        Ok(Operation::plain(Op::LandingPad { cleanup, personality }, ty))
    }

    /// `unwind to caller` or `unwind label %name`. Says whether it is the latter.
    fn unwind_target(&mut self) -> Parse<bool> {
        self.expect_keyword("unwind")?;
        if self.eat_keyword("to") {
            self.expect_keyword("caller").map(|()| false)
        } else {
            self.push_block().map(|()| true)
        }
    }

    fn catch_switch(&mut self) -> Parse<Operation> {
        self.expect_keyword("within")?;
        self.push_value(TypeId::TOKEN)?;
        self.push_blocks()?;
        Ok(Operation::plain(Op::CatchSwitch { unwinds: self.unwind_target()? }, TypeId::TOKEN))
    }

    fn funclet_pad(&mut self, op: Op) -> Parse<Operation> {
        self.expect_keyword("within")?;
        self.push_value(TypeId::TOKEN)?;
        self.expect(b'[')?;
        self.list_until(b']', |parser| {
            let ty = parser.value_type()?;
            parser.argument(ty).map(|argument| parser.stack.push(argument))
        })?;
        Ok(Operation::plain(op, TypeId::TOKEN))
    }

    fn funclet_return(&mut self, op: Op) -> Parse<Operation> {
        self.expect_keyword("from")?;
        self.push_value(TypeId::TOKEN)?;
        if op == Op::CatchRet {
            self.expect_keyword("to")?;
            self.push_block()?;
        } else {
            self.unwind_target()?;
        }
        Ok(Operation::plain(op, TypeId::VOID))
    }
}
