//! Instruction records.

use llconv_ir::{
    Access, CallInfo, ConstantKind, Feature, InstId, Op, Ordering, TailKind, Type, TypeId, Value, ValueKind,
};

use super::body::BodyWriter;
use crate::codes::function as code;
use crate::encoding::{
    BUNDLE_METADATA_MARK, ELEMENTWISE, RANGE_SWITCH_MARK, alloca, call, encode_align, encode_flags, encode_signed,
    encode_wide, sign_extend,
};
use crate::error::{Error, OrError, Result};
use crate::format::Format;

impl BodyWriter<'_> {
    #[inline]
    fn push_number(&mut self, number: u64) {
        let relative = (self.next_number as u32).wrapping_sub(number as u32);
        self.operands.push(if self.release.has(Format::RelativeOperands) { relative.into() } else { number });
    }

    /// Adds an operand whose type the instruction implies.
    #[inline(always)]
    pub(super) fn push_value(&mut self, value: Value) {
        let number = self.number(value);
        self.push_number(number);
    }

    /// Adds an operand, and its type if it is not defined yet.
    #[inline(always)]
    fn push_typed(&mut self, value: Value) {
        let number = self.number(value);
        self.push_number(number);
        if number >= self.next_number {
            self.operands.push(self.type_number(value));
        }
    }

    /// Adds an operand that comes with its type in the releases that have `format`.
    fn push_typed_if(&mut self, format: Format, value: Value) {
        if self.release.has(format) { self.push_typed(value) } else { self.push_value(value) }
    }

    /// Adds blocks, indices or constants by their own numbers.
    #[inline]
    fn push_absolute(&mut self, values: &[Value]) {
        for &value in values {
            let number = self.number(value);
            self.operands.push(number);
        }
    }

    #[inline]
    fn push_type(&mut self, ty: TypeId) {
        self.operands.push(self.context.numbering.ty(ty));
    }

    /// The first of two codes in releases where pointers no longer imply types.
    fn explicit_or(&self, explicit: u64, implicit: u64) -> u64 {
        if self.release.has(Format::ExplicitTypes) { explicit } else { implicit }
    }

    /// Gathers an instruction's operands, and returns its code.
    #[inline]
    pub(super) fn instruction(&mut self, id: InstId) -> Result<u64> {
        let (inst, values) = (&self.body[id], self.body.operands(id));
        let flags = encode_flags(&inst.op, inst.flags, self.release);
        let code = match (inst.op, values) {
            (Op::Binary(op), &[left, right]) => self.pair(left, right, op.code(), code::BINARY),
            (Op::Cmp(predicate), &[left, right]) => self.pair(left, right, predicate.code(), code::COMPARE),
            (Op::Cast(op), &[value]) => {
                self.push_typed(value);
                self.push_type(inst.ty);
                self.operands.push(op.code());
                code::CAST
            }
            (Op::FNeg, &[value]) => {
                self.push_typed(value);
                self.operands.push(0);
                code::UNARY
            }
            (Op::Select, &[condition, if_true, if_false]) => {
                self.push_typed(if_true);
                self.push_value(if_false);
                self.push_typed(condition);
                code::SELECT
            }
            (Op::Phi, _) => self.phi(inst.ty, values),
            (Op::Gep { source }, _) => return Ok(self.gep(source, flags, values)),
            (Op::Call(info) | Op::Invoke(info) | Op::CallBr(info), _) => return self.call(id, &info, flags),
            (op, _) if op.is_terminator() => return self.terminator(op, values),
            (op, _) => return self.flagless(op, inst.ty, values),
        };
        self.operands.extend((flags != 0).then_some(flags));
        Ok(code)
    }

    #[inline]
    fn pair(&mut self, left: Value, right: Value, operation: u64, code: u64) -> u64 {
        self.push_typed(left);
        self.push_value(right);
        self.operands.push(operation);
        code
    }

    fn all_typed(&mut self, values: &[Value], code: u64) -> u64 {
        for &value in values {
            self.push_typed(value);
        }
        code
    }

    fn phi(&mut self, ty: TypeId, values: &[Value]) -> u64 {
        self.push_type(ty);
        for &[value, block] in values.as_chunks::<2>().0 {
            let number = self.number(value);
            let relative = encode_signed(self.next_number as i64 - number as i64);
            self.operands.push(if self.release.has(Format::RelativeOperands) { relative } else { number });
            self.push_absolute(&[block]);
        }
        code::PHI
    }

    fn gep(&mut self, source: TypeId, flags: u64, values: &[Value]) -> u64 {
        if self.release.has(Format::ExplicitTypes) {
            self.operands.push(flags);
            self.push_type(source);
        }
        self.all_typed(
            values,
            self.explicit_or(code::GEP, if flags == 0 { code::GEP_OLD } else { code::INBOUNDS_GEP_OLD }),
        )
    }

    fn flagless(&mut self, op: Op, ty: TypeId, values: &[Value]) -> Result<u64> {
        Ok(match (op, values) {
            (Op::Freeze, _) => self.all_typed(values, code::FREEZE),
            (Op::Free, _) => self.all_typed(values, code::FREE),
            (Op::ExtractElement, &[vector, index]) => {
                self.push_typed(vector);
                self.push_typed_if(Format::TypedVectorIndex, index);
                code::EXTRACT_ELEMENT
            }
            (Op::InsertElement | Op::ShuffleVector, &[vector, second, last]) => {
                self.push_typed(vector);
                self.push_value(second);
                self.push_typed_if(Format::TypedVectorIndex, last);
                if op == Op::InsertElement { code::INSERT_ELEMENT } else { code::SHUFFLE }
            }
            (Op::ExtractValue, [aggregate, indices @ ..]) => {
                self.push_typed(*aggregate);
                self.push_absolute(indices);
                code::EXTRACT_VALUE
            }
            (Op::InsertValue, [aggregate, member, indices @ ..]) => {
                self.all_typed(&[*aggregate, *member], 0);
                self.push_absolute(indices);
                code::INSERT_VALUE
            }
            (Op::VaArg, &[list]) => {
                self.operands.push(self.type_number(list));
                self.push_value(list);
                self.push_type(ty);
                code::VA_ARG
            }
            (Op::LandingPad { cleanup, personality }, _) => self.landing_pad(ty, cleanup, personality, values),
            (Op::CatchPad | Op::CleanupPad, [parent, arguments @ ..]) => {
                self.push_value(*parent);
                self.operands.push(arguments.len() as u64);
                self.all_typed(arguments, if op == Op::CatchPad { code::CATCH_PAD } else { code::CLEANUP_PAD })
            }
            _ => self.memory(op, ty, values)?,
        })
    }

    fn landing_pad(&mut self, ty: TypeId, cleanup: bool, personality: bool, values: &[Value]) -> u64 {
        let (function, clauses) = values.split_at(usize::from(personality).min(values.len()));
        self.push_type(ty);
        let code = self.all_typed(function, if personality { code::LANDING_PAD_OLD } else { code::LANDING_PAD });
        self.operands.extend([cleanup.into(), clauses.len() as u64]);
        for &clause in clauses {
            let module = self.context.module;
            self.operands.push(matches!(module.types[module.type_in(self.body, clause)], Type::Array { .. }).into());
            self.push_typed(clause);
        }
        code
    }

    /// Adds the fields of a load or store, and says whether it is atomic.
    #[inline]
    fn push_access(&mut self, access: Access) -> bool {
        self.operands.extend([encode_align(access.align), access.volatile.into()]);
        let is_atomic = access.ordering != Ordering::NotAtomic;
        if is_atomic {
            self.operands.extend([access.ordering.code(), access.scope.0.into()]);
        }
        is_atomic
    }

    #[inline]
    fn memory(&mut self, op: Op, ty: TypeId, values: &[Value]) -> Result<u64> {
        let atomic = |access: Access| [access.volatile.into(), access.ordering.code(), access.scope.0.into()];
        let has_align = self.release.has(Feature::AlignedAtomics);
        Ok(match (op, values) {
            (Op::Load(access), &[pointer]) => {
                self.push_typed(pointer);
                if self.release.has(Format::ExplicitTypes) {
                    self.push_type(ty);
                }
                if self.push_access(access) { code::ATOMIC_LOAD } else { code::LOAD }
            }
            (Op::Store(access), &[value, pointer]) => {
                self.push_typed(pointer);
                self.push_typed_if(Format::ExplicitTypes, value);
                match self.push_access(access) {
                    true => self.explicit_or(code::ATOMIC_STORE, code::ATOMIC_STORE_OLD),
                    false => self.explicit_or(code::STORE, code::STORE_OLD),
                }
            }
            (Op::Alloca { .. } | Op::Malloc { .. }, &[count]) => self.allocation(op, ty, count),
            (Op::Fence { ordering, scope }, _) => {
                self.operands.extend([ordering.code(), scope.0.into()]);
                code::FENCE
            }
            (Op::CmpXchg { access, failure, weak }, &[pointer, expected, new]) => {
                self.push_typed(pointer);
                self.push_typed_if(Format::ExplicitTypes, expected);
                self.push_value(new);
                self.operands.extend(atomic(access));
                if self.release.has(Feature::CmpXchgPair) {
                    self.operands.extend([failure.code(), weak.into()]);
                }
                self.operands.extend(has_align.then(|| encode_align(access.align)));
                self.explicit_or(code::CMPXCHG, code::CMPXCHG_OLD)
            }
            (Op::AtomicRmw { op, access, elementwise }, &[pointer, value]) => {
                self.push_typed(pointer);
                self.push_typed_if(Format::TypedRmwValue, value);
                self.operands.push(op.code() | if elementwise { ELEMENTWISE } else { 0 });
                self.operands.extend(atomic(access));
                self.operands.extend(has_align.then(|| encode_align(access.align)));
                if self.release.has(Format::TypedRmwValue) { code::ATOMIC_RMW } else { code::ATOMIC_RMW_OLD }
            }
            _ => return Err(malformed(op)),
        })
    }

    fn allocation(&mut self, op: Op, ty: TypeId, count: Value) -> u64 {
        let is_explicit = self.release.has(Format::ExplicitTypes);
        self.push_type(op.explicit_type().filter(|_| is_explicit).unwrap_or(ty));
        if !self.release.has(Format::FirstCodes) {
            self.operands.push(self.type_number(count));
        }
        self.push_absolute(&[count]);
        let Op::Alloca { align, inalloca, swifterror, .. } = op else {
            self.operands.push(0);
            return code::MALLOC;
        };
        let flags =
            [(inalloca, alloca::INALLOCA), (is_explicit, alloca::EXPLICIT_TYPE), (swifterror, alloca::SWIFTERROR)];
        let flags: u64 = flags.iter().filter(|flag| flag.0).map(|flag| flag.1).sum();
        self.operands.push(encode_align(align) & 0x1f | encode_align(align) >> 5 << 8 | flags);
        // Without the field, the data layout names the address space.
        let module = self.context.module;
        let space = module.types.address_space(ty).unwrap_or(0);
        if self.release.has(Format::AllocaSpace) && (space != 0 || module.data_layout.contains(&b'A')) {
            self.operands.push(space.into());
        }
        code::ALLOCA
    }

    fn terminator(&mut self, op: Op, values: &[Value]) -> Result<u64> {
        Ok(match (op, values) {
            (Op::Ret, _) => self.all_typed(values, code::RET),
            (Op::Resume, _) => self.all_typed(values, code::RESUME),
            (Op::Unreachable, _) => code::UNREACHABLE,
            (Op::Unwind, _) => code::UNWIND,
            (Op::Br, &[condition, if_true, if_false]) => {
                self.push_absolute(&[if_true, if_false]);
                self.push_value(condition);
                code::BR
            }
            (Op::Br, _) => {
                self.push_absolute(values);
                code::BR
            }
            (Op::Switch, &[value, default, ref cases @ ..]) if self.release.has(Format::RangeSwitch) => {
                self.range_switch(value, default, cases.as_chunks().0)?
            }
            (Op::Switch | Op::IndirectBr, [value, rest @ ..]) => {
                self.operands.push(self.type_number(*value));
                self.push_value(*value);
                self.push_absolute(rest);
                if op == Op::Switch { code::SWITCH } else { code::INDIRECT_BR }
            }
            (Op::CleanupRet | Op::CatchRet, [pad, target @ ..]) => {
                self.push_value(*pad);
                self.push_absolute(target);
                if op == Op::CatchRet { code::CATCH_RET } else { code::CLEANUP_RET }
            }
            (Op::CatchSwitch { unwinds }, [parent, targets @ ..]) => {
                self.push_value(*parent);
                self.operands.push(targets.len().saturating_sub(unwinds.into()) as u64);
                self.push_absolute(targets);
                code::CATCH_SWITCH
            }
            _ => return Err(malformed(op)),
        })
    }

    /// Each case is a list of one range of one number. The checksum covers the lengths of those lists.
    fn range_switch(&mut self, value: Value, default: Value, cases: &[[Value; 2]]) -> Result<u64> {
        let (module, count) = (self.context.module, cases.len() as u64);
        let checksum = cases.iter().fold((count ^ count >> 16) as u16, |checksum, _| checksum << 1 ^ 1);
        self.operands.extend([RANGE_SWITCH_MARK << 16 | u64::from(checksum), self.type_number(value)]);
        self.push_value(value);
        self.push_absolute(&[default]);
        self.operands.push(count);
        for &[case, target] in cases {
            self.operands.extend([1, 1]);
            match module.constants.get(case).map(|constant| (module.types.int_bits(constant.ty), &constant.kind)) {
                Some((Some(bits), ConstantKind::Bits(word))) => {
                    self.operands.push(encode_signed(sign_extend(*word, bits)))
                }
                Some((_, ConstantKind::WideBits(words))) => {
                    self.operands.extend([encode_wide(words).len() as u64].into_iter().chain(encode_wide(words)));
                }
                _ => return Err(malformed(Op::Switch)),
            }
            self.push_absolute(&[target]);
        }
        Ok(code::SWITCH)
    }

    fn call(&mut self, id: InstId, info: &CallInfo, flags: u64) -> Result<u64> {
        let (op, types) = (self.body[id].op, &self.context.module.types);
        let parts = self.body.call_parts(id, types).ok_or_else(|| malformed(op))?;
        parts.bundles.iter().for_each(|&bundle| self.bundle(bundle));
        let (convention, is_explicit) = (u64::from(info.convention.0), self.release.has(Format::ExplicitTypes));
        let bits = convention << 1 | if is_explicit { call::EXPLICIT_TYPE } else { 0 };
        self.operands.push(self.context.numbering.list(info.attributes));
        let code = match (op, parts.targets) {
            (Op::Invoke(_), targets) => {
                self.operands.push(convention | if is_explicit { call::INVOKE_EXPLICIT_TYPE } else { 0 });
                self.push_absolute(targets);
                code::INVOKE
            }
            (_, [default, indirect @ ..]) => {
                self.operands.push(bits);
                self.push_absolute(&[*default]);
                self.operands.push(indirect.len() as u64);
                self.push_absolute(indirect);
                code::CALL_BR
            }
            _ => {
                self.operands
                    .push(bits | info.tail.map_or(0, TailKind::code) | if flags != 0 { call::FAST_MATH } else { 0 });
                self.operands.extend((flags != 0).then_some(flags));
                if self.release.has(Format::FirstCodes) { code::CALL_2_7 } else { code::CALL }
            }
        };
        if is_explicit {
            self.push_type(info.function_type);
        }
        self.push_typed(parts.callee);
        let params = types.signature(info.function_type).or_error("a call of no function")?.1;
        for (position, &argument) in parts.arguments.iter().enumerate() {
            match params.get(position) {
                Some(&TypeId::LABEL) => self.push_absolute(&[argument]),
                Some(&TypeId::METADATA) => self.push_number(self.metadata_number(argument)),
                Some(_) => self.push_value(argument),
                None => self.push_typed(argument),
            }
        }
        Ok(code)
    }

    fn bundle(&mut self, bundle: Value) {
        let ValueKind::Bundle(group) = bundle.kind() else { return };
        self.operands.push(self.body.groups[group].tag.into());
        for &operand in self.body.group_operands(group) {
            if operand.as_metadata().is_some() {
                self.operands.push(BUNDLE_METADATA_MARK);
                self.push_value(operand);
            } else {
                self.push_typed(operand);
            }
        }
        self.emit(code::BUNDLE);
    }
}

#[cold]
fn malformed(op: Op) -> Error {
    Error::new(format!("a `{}` with the wrong operands", op.keyword()))
}
