//! Parses types and their definitions.

use llconv_ir::{Feature, FloatKind, Lanes, StructBody, Type, TypeId, limits};

use super::error::{Failure, Fault, Parse, invalid};
use super::parser::Parser;
use super::symbols::{Earlier, Label};
use crate::dialect::Accepted;

impl<'a> Parser<'a> {
    #[inline]
    pub fn ty(&mut self) -> Parse<TypeId> {
        let open = self.structural.open_references();
        let base = self.base_type()?;
        self.last_pointee = None;
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.type_suffixes(base, open) } else { Ok(base) }
    }

    /// A type that a value can have.
    #[inline]
    pub fn value_type(&mut self) -> Parse<TypeId> {
        let at = self.position;
        match self.ty()? {
            TypeId::VOID => Err(invalid(at, "only the result of a function can be `void`")),
            ty => Ok(ty),
        }
    }

    /// `open` is how many up-references were open before the type began.
    pub fn type_suffixes(&mut self, mut ty: TypeId, open: usize) -> Parse<TypeId> {
        loop {
            let at = self.position;
            let outer = if self.eat(b'(') {
                let function = self.function_type(ty)?;
                self.last_pointee = None;
                function
            } else if let Some(space) = if self.peek() == b'*' { Some(0) } else { self.address_space()? } {
                self.expect(b'*')?;
                self.starred(ty, space, at)?
            } else {
                return Ok(ty);
            };
            ty = self.compound(outer, open)?;
        }
    }

    fn starred(&mut self, pointee: TypeId, space: u32, at: usize) -> Parse<Type> {
        if matches!(pointee, TypeId::VOID | TypeId::LABEL) {
            return Err(invalid(at, "nothing can point to `void` or `label`; use `i8*` or `ptr`"));
        }
        let (typed, may_switch) = (self.dialect.typed_pointers, self.dialect.may_switch_pointers);
        if !typed && may_switch && !self.evidence.opaque_pointers && self.has(Feature::TypedPointers) {
            return Err(Box::new(Failure { offset: at, fault: Fault::OtherPointers }));
        }
        self.last_pointee = Some(pointee);
        Ok(Type::Pointer { pointee: typed.then_some(pointee), space })
    }

    fn function_type(&mut self, result: TypeId) -> Parse<Type> {
        let (mut params, mut vararg) = (Vec::new(), false);
        self.list_until(b')', |parser| {
            if vararg {
                return Err(parser.expected("`)` after `...`"));
            }
            vararg = parser.eat_ellipsis();
            if !vararg {
                params.push(parser.nested(Self::value_type)?);
                parser.ignored_attributes()?;
            }
            Ok(())
        })?;
        if self.has(Accepted::Version1Forms) {
            self.ignored_attributes()?;
        }
        Ok(Type::Function { result, params: params.into(), vararg })
    }

    /// `addrspace(N)`, if it is next.
    #[inline]
    pub fn address_space(&mut self) -> Parse<Option<u32>> {
        if self.eat_keyword("addrspace") { self.parenthesized(Self::address_space_number).map(Some) } else { Ok(None) }
    }

    fn address_space_number(&mut self) -> Parse<u32> {
        let at = self.position;
        if self.peek() != b'"' {
            let space = self.unsigned()?;
            return if space <= limits::ADDRESS_SPACE {
                Ok(space)
            } else {
                Err(invalid(at, "an address space has at most 24 bits"))
            };
        }
        self.require_form(Accepted::SymbolicAddressSpaces, at, "an address space by name")?;
        match self.raw_string()? {
            b"A" => Ok(self.data_layout.alloca_space),
            b"G" => Ok(self.data_layout.global_space),
            b"P" => Ok(self.data_layout.program_space),
            name => named_address_space(&self.module.data_layout, name)
                .ok_or_else(|| self.about_token(at, "names no address space of the data layout")),
        }
    }

    #[inline]
    fn base_type(&mut self) -> Parse<TypeId> {
        let word = self.peek_word();
        let ty = match word {
            b"i32" => TypeId::I32,
            b"i64" => TypeId::I64,
            b"i8" => TypeId::I8,
            b"i1" => TypeId::I1,
            b"i16" => TypeId::I16,
            b"label" => TypeId::LABEL,
            b"void" => TypeId::VOID,
            b"metadata" => TypeId::METADATA,
            b"float" => TypeId::FLOAT,
            b"double" => TypeId::DOUBLE,
            b"ptr" => return self.opaque_pointer(),
            [] => return self.nested(Self::punctuated_type),
            _ => return self.rare_type(word),
        };
        self.advance(word.len());
        Ok(ty)
    }

    #[inline]
    fn opaque_pointer(&mut self) -> Parse<TypeId> {
        if !self.evidence.opaque_pointers {
            self.require(Feature::OpaquePointers, self.position)?;
            self.evidence.opaque_pointers = true;
            if self.dialect.typed_pointers {
                return Err(Box::new(Failure { offset: self.position, fault: Fault::OtherPointers }));
            }
        }
        self.advance("ptr".len());
        Ok(self.address_space()?.map_or(TypeId::PTR, |space| self.module.types.pointer(None, space)))
    }

    fn rare_type(&mut self, word: &[u8]) -> Parse<TypeId> {
        let (at, open) = (self.position, self.structural.open_references());
        // An integer type ends with its digits, whatever follows.
        let width = self.digits_at(at + 1).filter(|&(_, end)| word[0] == b'i' || end == at + word.len());
        let ty = if let (b'i' | b'b', Some((bits, end))) = (word[0], width) {
            if !(1..=limits::INT_BITS.into()).contains(&bits) {
                return Err(invalid(at, format!("a type has 1 to {} bits", limits::INT_BITS)));
            } else if word[0] == b'b' {
                self.require(Feature::ByteType, at)?;
            }
            self.advance(end - at);
            if word[0] == b'i' { Type::Int(bits as u32) } else { Type::Byte(bits as u32) }
        } else if let Some(kind) = self.table_keyword(FloatKind::from_keyword)? {
            Type::Float(kind)
        } else if self.eat_feature("token", Feature::TokenType)? {
            Type::Token
        } else if self.eat_feature("x86_amx", Feature::AmxType)? {
            Type::X86Amx
        } else if self.eat_feature("x86_mmx", Feature::MmxType)? {
            Type::X86Mmx
        } else if self.eat_feature("opaque", Feature::StructuralTypes)? {
            return Ok(self.module.types.reserve());
        } else if self.eat_feature("union", Feature::UnionType)? {
            Type::Union(self.nested(Self::members)?)
        } else if self.eat_feature("target", Feature::TargetTypes)? {
            self.nested(|parser| parser.parenthesized(Self::target_type))?
        } else {
            return Err(self.expected("a type"));
        };
        self.compound(ty, open)
    }

    fn target_type(&mut self) -> Parse<Type> {
        let (name, mut types, mut ints) = (self.owned_string()?, Vec::new(), Vec::new());
        while self.eat(b',') {
            if self.at_unsigned() || !ints.is_empty() {
                ints.push(self.unsigned()?);
            } else {
                types.push(self.ty()?);
            }
        }
        Ok(Type::Target { name: name.into(), types: types.into(), ints: ints.into() })
    }

    fn punctuated_type(&mut self) -> Parse<TypeId> {
        let (at, open) = (self.position, self.structural.open_references());
        let ty = match self.peek() {
            b'%' | b'"' => return self.type_reference(),
            b'\\' => return self.up_reference(),
            _ if self.at_struct() => Type::Struct(self.struct_body()?),
            b'[' => {
                self.advance(1);
                let (len, element) = self.sequence(b']')?;
                Type::Array { element, len }
            }
            b'<' => {
                self.advance(1);
                let scalable = self.eat_feature("vscale", Feature::ScalableVectors)?;
                if scalable {
                    self.expect_keyword("x")?;
                }
                let (count, element) = self.sequence(b'>')?;
                let count = u32::try_from(count).ok().filter(|&count| count > 0);
                let count =
                    count.ok_or_else(|| invalid(at, "a vector has at least one element, and fewer than 2^32"))?;
                if self.module.types.address_space(element).is_some() {
                    self.require_form(Feature::PointerVectors, at, "a vector of pointers")?;
                }
                Type::Vector { element, lanes: Lanes { count, scalable } }
            }
            _ => return Err(self.expected("a type")),
        };
        self.compound(ty, open)
    }

    fn sequence(&mut self, close: u8) -> Parse<(u64, TypeId)> {
        let len = self.unsigned()?;
        self.expect_keyword("x")?;
        let element = self.value_type()?;
        self.expect(close)?;
        Ok((len, element))
    }

    /// Whether `{` or `<{` is next.
    pub fn at_struct(&self) -> bool {
        self.peek() == b'{' || (self.peek() == b'<' && self.byte_at(self.token_start(self.position + 1)) == b'{')
    }

    fn struct_body(&mut self) -> Parse<StructBody> {
        let packed = self.eat(b'<');
        let fields = self.members()?;
        if packed {
            self.expect(b'>')?;
        }
        Ok(StructBody { fields, packed })
    }

    fn members(&mut self) -> Parse<Box<[TypeId]>> {
        let mut members = Vec::new();
        self.expect(b'{')?;
        self.list_until(b'}', |parser| parser.value_type().map(|member| members.push(member)))?;
        Ok(members.into())
    }

    /// The name or number after `%`, or in 2.x a name in bare quotes.
    #[inline]
    pub fn local_label(&mut self) -> Parse<Label<'a>> {
        if self.peek() == b'"' {
            self.require_form(Accepted::Version1Forms, self.position, "a name without `%`")?;
        }
        self.label()
    }

    fn type_reference(&mut self) -> Parse<TypeId> {
        let (at, label) = (self.position, self.local_label()?);
        Ok(self.types.get(&label).unwrap_or_else(|| {
            let ty = self.module.types.reserve();
            self.types.add_use(label, ty, at);
            ty
        }))
    }

    /// What follows `type`, from 3.0 on. Only a struct gets an identity; other names are abbreviations.
    pub fn type_definition(&mut self, label: Label<'a>, at: usize) -> Parse<()> {
        let used = match self.types.claim(&label) {
            Earlier::Defined(_) => return self.redefinition(at),
            Earlier::Used(ty) => Some(ty),
            Earlier::Unknown => None,
        };
        let is_opaque = self.eat_keyword("opaque");
        if !is_opaque && !self.at_struct() {
            let ty = self.value_type()?;
            if used.is_some() || self.types.get(&label).is_some() {
                self.require_form(
                    Feature::StructuralTypes,
                    at,
                    "using a type that is no struct before its definition",
                )?;
                return Err(self.about_token(at, "is no struct, and so must be defined before it is used"));
            }
            self.types.add_definition(label, ty);
            return Ok(());
        }
        let (name, ty) = (label.name().into(), used.unwrap_or_else(|| self.module.types.reserve()));
        if used.is_none() {
            self.types.add_definition(label, ty);
        }
        let body = if is_opaque { None } else { Some(self.struct_body()?) };
        self.module.types.define(ty, Type::Named { name, body });
        Ok(())
    }

    /// A short spelling for messages.
    pub fn describe_type(&self, ty: TypeId) -> String {
        self.sketch_type(ty, 4)
    }

    fn sketch_type(&self, ty: TypeId, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "…".to_owned() };
        let inner = |ty: &TypeId| self.sketch_type(*ty, depth);
        let list = |types: &[TypeId]| {
            let shown = types.iter().take(8).map(inner).chain(types.get(8).map(|_| "…".to_owned()));
            shown.collect::<Vec<_>>().join(", ")
        };
        let in_space = |space: u32| if space == 0 { String::new() } else { format!(" addrspace({space})") };
        match &self.module.types[ty] {
            Type::Int(bits) => format!("i{bits}"),
            Type::Byte(bits) => format!("b{bits}"),
            Type::Float(kind) => kind.keyword().to_owned(),
            Type::Pointer { pointee: Some(pointee), space } => format!("{}{}*", inner(pointee), in_space(*space)),
            Type::Pointer { pointee: None, space } => format!("ptr{}", in_space(*space)),
            Type::Array { element, len } => format!("[{len} x {}]", inner(element)),
            Type::Vector { element, lanes } => {
                format!("<{}{} x {}>", if lanes.scalable { "vscale x " } else { "" }, lanes.count, inner(element))
            }
            Type::Function { result, params, vararg } => {
                format!("{} ({}{})", inner(result), list(params), if *vararg { ", ..." } else { "" })
            }
            Type::Struct(StructBody { fields, packed: true }) => format!("<{{ {} }}>", list(fields)),
            Type::Struct(StructBody { fields, .. }) | Type::Union(fields) => format!("{{ {} }}", list(fields)),
            Type::Named { name, .. } if name.is_empty() => "%<number>".to_owned(),
            Type::Named { name, .. } => format!("%{}", String::from_utf8_lossy(name)),
            Type::Target { name, .. } => format!("target(\"{}\")", String::from_utf8_lossy(name)),
            simple => format!("{simple:?}").to_lowercase().replace("x86", "x86_"),
        }
    }

    /// Fails unless what stands at `at`, whose type is `actual`, has the type that the text gives it.
    #[inline]
    pub fn check_type(&self, actual: TypeId, stated: TypeId, at: usize) -> Parse<()> {
        if actual == stated { Ok(()) } else { Err(self.type_mismatch(actual, stated, at)) }
    }

    #[cold]
    fn type_mismatch(&self, actual: TypeId, stated: TypeId, at: usize) -> Box<Failure> {
        let (actual, stated) = (self.describe_type(actual), self.describe_type(stated));
        self.about_token(at, &format!("has type `{actual}`, but is used as `{stated}`"))
    }
}

/// The number in a specification such as `p2(name):32:32`.
fn named_address_space(data_layout: &[u8], name: &[u8]) -> Option<u32> {
    let name = format!("({})", str::from_utf8(name).ok()?);
    let before = str::from_utf8(data_layout).ok()?.split_once(&name)?.0.rsplit('-').next()?;
    let digits = before.strip_prefix('p')?.trim_start_matches(char::is_alphabetic);
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}
