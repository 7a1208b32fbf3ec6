//! Parses `call`, `invoke` and `callbr`.

use llconv_ir::{
    AttributeList, AttributeListId, AttributeSetId, CallInfo, ConstantKind, Feature, InlineAsm, Op, Place, TailKind,
    TypeId, Value,
};

use super::error::{Parse, invalid};
use super::function::Operation;
use super::parser::Parser;
use crate::dialect::{Accepted, Syntax};

/// A callee, whose type may follow only from the arguments.
enum Callee {
    /// To be read again from this offset.
    Skipped(usize),
    Expression(Value),
    Asm(InlineAsm),
}

/// The type before the callee.
#[derive(Clone, Copy)]
struct StatedType {
    ty: TypeId,
    pointee: Option<TypeId>,
    at: usize,
}

impl Parser<'_> {
    pub fn call(&mut self) -> Parse<Operation> {
        let (at, tail) = (self.position, self.table_keyword(TailKind::from_keyword)?);
        self.expect_keyword("call")?;
        let flags = self.flags();
        let (call, ty) = self.call_site()?;
        let op = Op::Call(CallInfo { tail, ..call });
        Ok(Operation { op, ty, flags: self.check_flags(&op, flags, at)? })
    }

    pub fn invoke(&mut self) -> Parse<Operation> {
        let (call, ty) = self.call_site()?;
        for keyword in ["to", "unwind"] {
            self.expect_keyword(keyword)?;
            self.push_block()?;
        }
        Ok(Operation::plain(Op::Invoke(call), ty))
    }

    pub fn call_branch(&mut self) -> Parse<Operation> {
        let (call, ty) = self.call_site()?;
        self.expect_keyword("to")?;
        self.push_block()?;
        self.push_blocks().map(|()| Operation::plain(Op::CallBr(call), ty))
    }

    /// From the calling convention to the bundles. Also gives the type of the result.
    fn call_site(&mut self) -> Parse<(CallInfo, TypeId)> {
        let convention = self.calling_convention()?;
        let mut attributes = AttributeList { result: self.attribute_set()?, ..AttributeList::default() };
        let space = self.code_address_space()?;
        let stated = StatedType { at: self.position, ty: self.ty()?, pointee: self.last_pointee };
        let (callee_at, callee) = (self.position, self.callee()?);
        self.stack.push(Value::ABSENT);
        let argument_types = self.arguments(&mut attributes)?;
        self.function_attributes(&mut attributes)?;
        if self.peek() == b'[' {
            self.bundles()?;
        }
        let (function_type, old_pointer) = self.called_type(stated, callee_at, &argument_types)?;
        let pointer = old_pointer.unwrap_or_else(|| self.module.pointer_to(function_type, space));
        self.stack[0] = self.resolve_callee(callee, pointer, function_type, callee_at)?;
        let (result, params, vararg) = self.module.types.signature(function_type).unwrap_or_default();
        if !accepts(params, vararg, &argument_types) {
            return Err(invalid(
                callee_at,
                format!("the arguments do not fit `{}`", self.describe_type(function_type)),
            ));
        }
        let has_attributes = attributes.sets().next().is_some();
        let attributes = if has_attributes { self.written_attributes.list(attributes) } else { AttributeListId::EMPTY };
        Ok((CallInfo { function_type, attributes, convention, tail: None }, result))
    }

    fn callee(&mut self) -> Parse<Callee> {
        let at = self.position;
        if !matches!(self.peek(), b'@' | b'%') {
            if self.eat_keyword("asm") {
                return self.inline_asm().map(Callee::Asm);
            } else if let Some(value) = self.expression()? {
                return Ok(Callee::Expression(value));
            } else if let b"blockaddress" | b"ptrauth" = self.peek_word() {
                let pointer = self.module.pointer_to(TypeId::I8, 0);
                return self.constant(pointer).map(Callee::Expression);
            } else if let b"dso_local_equivalent" | b"no_cfi" = self.peek_word() {
                self.skip_token();
            } else if self.peek() == b'(' {
                return Err(self.expected("a callee"));
            }
        }
        self.skip_token();
        Ok(Callee::Skipped(at))
    }

    fn resolve_callee(&mut self, callee: Callee, pointer: TypeId, function_type: TypeId, at: usize) -> Parse<Value> {
        match callee {
            Callee::Skipped(at) => {
                let end = std::mem::replace(&mut self.position, at);
                let value = self.value(pointer)?;
                self.position = end;
                Ok(value)
            }
            Callee::Expression(value) => self.check_type(self.type_of(value), pointer, at).map(|()| value),
            Callee::Asm(asm) => {
                let pointer = self.module.pointer_to(function_type, 0);
                Ok(self
                    .module
                    .constants
                    .leaf(pointer, ConstantKind::InlineAsm(Box::new(InlineAsm { function_type, ..asm }))))
            }
        }
    }

    /// The function type of a call, and the callee's own type if the text gave that, as it may before 3.7.
    fn called_type(
        &mut self,
        stated: StatedType,
        callee_at: usize,
        arguments: &[TypeId],
    ) -> Parse<(TypeId, Option<TypeId>)> {
        if self.module.types.signature(stated.ty).is_some() {
            self.require_form(Syntax::ExplicitTypes, stated.at, "a function type before the callee")?;
            return Ok((stated.ty, None));
        }
        let pointee = self.module.types.pointee(stated.ty).or(stated.pointee);
        if let Some(function_type) = pointee.filter(|&pointee| self.module.types.signature(pointee).is_some()) {
            if self.is_type_of_callee(stated.ty, function_type, callee_at, arguments) {
                self.require_form(Accepted::ImplicitTypes, stated.at, "a pointer type for the callee")?;
                return Ok((function_type, Some(stated.ty)));
            }
            self.require_form(Syntax::ExplicitTypes, stated.at, "a function pointer as the result's type")?;
        }
        Ok((self.module.types.function(stated.ty, arguments, false), None))
    }

    /// Whether a pointer to a function is the type of the callee, and not of its result.
    fn is_type_of_callee(
        &mut self,
        pointer: TypeId,
        function_type: TypeId,
        callee_at: usize,
        arguments: &[TypeId],
    ) -> bool {
        if let Some(known) = self.known_type_at(callee_at).filter(|_| self.module.typed_pointers) {
            return known == pointer;
        }
        let (_, params, vararg) = self.module.types.signature(function_type).unwrap_or_default();
        let is_old = self.has(Accepted::ImplicitTypes) || self.evidence.newest.has(Accepted::ImplicitTypes);
        // Functions seldom return a pointer to a variadic function, but calls of one are common.
        let is_likely = !self.dialect.strict && vararg && !params.is_empty();
        (is_old || is_likely) && accepts(params, vararg, arguments)
    }

    /// An operand that may be metadata.
    #[inline]
    pub fn argument(&mut self, ty: TypeId) -> Parse<Value> {
        if ty == TypeId::METADATA { self.metadata_operand() } else { self.value(ty) }
    }

    fn arguments(&mut self, attributes: &mut AttributeList) -> Parse<Vec<TypeId>> {
        let mut types = Vec::new();
        self.expect(b'(')?;
        self.list_until(b')', |parser| {
            let at = parser.position;
            if parser.eat_ellipsis() {
                return parser.require(Syntax::ForwardedArguments, at);
            }
            parser.check_parameter_count(types.len())?;
            let ty = parser.value_type()?;
            let mut set = parser.attribute_set()?;
            parser.argument(ty).map(|argument| parser.stack.push(argument))?;
            if parser.peek().is_ascii_lowercase() {
                set = parser.attributes_after_argument(set)?;
            }
            if set != AttributeSetId::EMPTY {
                attributes.set(Place::Param(types.len()), set);
            }
            types.push(ty);
            Ok(())
        })?;
        Ok(types)
    }

    fn attributes_after_argument(&mut self, before: AttributeSetId) -> Parse<AttributeSetId> {
        let (at, mut attributes) = (self.position, self.attributes(true)?);
        if !attributes.is_empty() {
            self.require_form(Accepted::Version1Forms, at, "an attribute after its argument")?;
        }
        attributes.extend_from_slice(&self.written_attributes[before]);
        Ok(self.intern_attributes(attributes))
    }

    fn bundles(&mut self) -> Parse<()> {
        self.require_form(Feature::OperandBundles, self.position, "an operand bundle")?;
        self.expect(b'[')?;
        self.list_until(b']', |parser| {
            let (name, tags) = (parser.string()?, &mut parser.module.bundle_tags);
            let tag = *parser.bundle_tags.entry(name).or_insert_with_key(|name| {
                tags.push(name.to_vec());
                tags.len() as u32 - 1
            });
            let start = parser.stack.len();
            parser.expect(b'(')?;
            parser.list_until(b')', |parser| {
                let (at, ty) = (parser.position, parser.value_type()?);
                let operand = parser.argument(ty)?;
                if ty == TypeId::METADATA && operand.as_metadata().is_none() {
                    return Err(invalid(at, "metadata in a bundle must be a node or a string"));
                }
                parser.stack.push(operand);
                Ok(())
            })?;
            let group = parser.scope.body.create_group(tag, &parser.stack[start..]);
            parser.stack.truncate(start);
            parser.stack.push(Value::bundle(group));
            Ok(())
        })
    }
}

fn accepts(params: &[TypeId], vararg: bool, arguments: &[TypeId]) -> bool {
    if vararg { arguments.starts_with(params) } else { arguments == params }
}
