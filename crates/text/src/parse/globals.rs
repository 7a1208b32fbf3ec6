//! Parses variables, aliases, ifuncs and the headers of functions.

use llconv_ir::{
    Align, Attribute, AttributeKind, AttributeList, CallingConv, CodeModel, Definition, DllStorage, Feature, Function,
    Global, GlobalId, GlobalKind, Linkage, ParamSets, Payload, Release, Releases, ThreadLocal, TypeId, UnnamedAddr,
    Value, Variable, Visibility,
};

use super::error::{Parse, invalid};
use super::parser::Parser;
use super::symbols::{Earlier, Label};
use crate::dialect::{Accepted, Syntax};
use llconv_ir::Site;

/// The label of a parameter, if it has one, and its offset.
pub(super) type WrittenParam<'a> = (Option<Label<'a>>, usize);

fn blank_global(ty: TypeId) -> Global {
    Global::new(GlobalKind::Variable(Variable::default()), ty, TypeId::VOID)
}

impl<'a> Parser<'a> {
    /// `@name`, of any type if `ty` is `void`.
    #[inline]
    pub fn global_reference(&mut self, ty: TypeId) -> Parse<GlobalId> {
        let at = self.position;
        if self.peek() != b'@' {
            return Err(self.expected("a global"));
        }
        let label = self.label()?;
        let id = self.globals.get(&label).unwrap_or_else(|| {
            let id = self.new_global(&label, ty);
            self.globals.add_use(label, id, at);
            id
        });
        if self.module.globals[id].ty == TypeId::VOID {
            self.module.globals[id].ty = ty;
        }
        if ty != TypeId::VOID {
            self.check_type(self.module.globals[id].ty, ty, at)?;
        }
        Ok(id)
    }

    fn new_global(&mut self, label: &Label<'a>, ty: TypeId) -> GlobalId {
        let id = self.module.globals.push(blank_global(ty));
        let _is_free = self.module.globals.rename(id, label.name());
        id
    }

    /// Gives a definition the id under which it may have been used.
    fn define_global(&mut self, written: Option<Label<'a>>, global: Global, at: usize) -> Parse<GlobalId> {
        let label;
        (label, self.globals.next_number) = self.numbered(written, self.globals.next_number, at)?;
        let id = match self.globals.claim(&label) {
            Earlier::Unknown => {
                let id = self.new_global(&label, global.ty);
                self.globals.add_definition(label, id);
                self.defined_globals.push(id);
                id
            }
            Earlier::Used(id) => {
                self.defined_globals.push(id);
                id
            }
            Earlier::Defined(id) if self.may_repeat(&self.module.globals[id], &global) => {
                self.require_form(Accepted::Version1Forms, at, "declaring a function twice")?;
                if global.is_declaration() {
                    return Ok(id);
                }
                id
            }
            Earlier::Defined(_) => return self.redefinition(at),
        };
        if self.module.globals[id].ty != TypeId::VOID {
            self.check_type(global.ty, self.module.globals[id].ty, at)?;
        }
        self.module.globals.replace(id, global);
        self.note_definition(Site::Global(id), at);
        Ok(id)
    }

    fn may_repeat(&self, earlier: &Global, later: &Global) -> bool {
        let are_functions = earlier.function().is_some() && later.function().is_some();
        are_functions && (earlier.is_declaration() || later.is_declaration()) && self.has(Accepted::Version1Forms)
    }

    fn linkage(&mut self) -> Parse<Option<Linkage>> {
        let (at, word) = (self.position, self.peek_word());
        let Some(mut linkage) = Linkage::from_keyword(word) else { return Ok(None) };
        match linkage {
            Linkage::DllImport | Linkage::DllExport if self.has(linkage) => {}
            Linkage::DllImport | Linkage::DllExport => return Ok(None),
            Linkage::LinkerPrivate | Linkage::LinkerPrivateWeak
                if !self.has(Releases { first: Release::OLDEST, ..linkage.releases() }) =>
            {
                self.require(Releases { first: linkage.releases().first, ..Accepted::LinkerPrivate.into() }, at)?;
                linkage = Linkage::Private;
            }
            Linkage::LinkerPrivateWeakDefAuto if self.has(Linkage::LinkOnceOdrAutoHide) => {
                self.require(Accepted::AutoHide, at)?;
                linkage = Linkage::LinkOnceOdrAutoHide;
            }
            _ => self.require(linkage, at)?,
        }
        self.advance(word.len());
        Ok(Some(linkage))
    }

    /// The keywords that any global may start with. Says whether they mark a variable as a declaration.
    fn symbol_properties(&mut self, global: &mut Global) -> Parse<bool> {
        let linkage = self.linkage()?;
        global.linkage = linkage.unwrap_or(Linkage::External);
        global.dso_local = self.eat_feature("dso_local", Feature::DsoLocal)?;
        self.eat_feature("dso_preemptable", Feature::DsoLocal)?;
        global.visibility = self.table_keyword(Visibility::from_keyword)?.unwrap_or(Visibility::Default);
        global.dll_storage = DllStorage::from_keyword(self.peek_word());
        if let Some(storage) = global.dll_storage {
            // Alone, it was once a linkage.
            if linkage.is_some() || global.visibility != Visibility::Default {
                self.require(storage, self.position)?;
            }
            self.skip_token();
        }
        Ok(matches!(linkage, Some(Linkage::External | Linkage::ExternWeak | Linkage::DllImport)))
    }

    fn thread_local(&mut self) -> Parse<Option<ThreadLocal>> {
        if !self.eat_keyword("thread_local") {
            Ok(None)
        } else if self.peek() == b'(' {
            self.parenthesized(|parser| parser.expect_from("a thread-local model", ThreadLocal::from_keyword)).map(Some)
        } else {
            Ok(Some(ThreadLocal::GeneralDynamic))
        }
    }

    /// What follows `@name =`. Old releases let a variable go without that.
    pub fn global_definition(&mut self, label: Option<Label<'a>>, at: usize) -> Parse<()> {
        let (start, mut global) = (self.position, blank_global(TypeId::VOID));
        let is_declaration = self.symbol_properties(&mut global)?;
        global.thread_local = self.thread_local()?;
        global.unnamed_addr = self.table_keyword(UnnamedAddr::from_keyword)?;
        let keyword_at = self.position;
        if self.eat_keyword("alias") {
            if global.linkage != Linkage::External {
                self.require_form(Accepted::LinkageBeforeAlias, start, "a linkage before `alias`")?;
            } else if global.thread_local.is_some() || global.unnamed_addr.is_some() {
                self.require_form(Feature::AliasProperties, start, "this property of an alias")?;
            }
            if let Some(linkage) = self.linkage()? {
                self.require_form(Syntax::LinkageAfterAlias, keyword_at, "a linkage after `alias`")?;
                global.linkage = linkage;
            }
            global.kind = GlobalKind::Alias(self.indirect_target(&mut global)?);
        } else if self.eat_feature("ifunc", Feature::IFuncs)? {
            global.kind = GlobalKind::IFunc(self.indirect_target(&mut global)?);
        } else if label.is_none()
            && keyword_at == start
            && !matches!(self.peek_word(), b"global" | b"constant" | b"addrspace")
        {
            return Err(self.expected("a definition, such as `define`, `declare`, `@name =` or `!0 =`"));
        } else {
            global.kind = GlobalKind::Variable(self.variable(&mut global, is_declaration)?);
        }
        while self.eat(b',') {
            self.trailing_property(&mut global, label.as_ref())?;
        }
        let has_attributes =
            matches!(self.peek(), b'#' | b'"') || AttributeKind::from_keyword(self.peek_word()).is_some();
        if let (Some(variable), true) = (global.variable_mut(), has_attributes) {
            let (start, attributes) = (self.position, self.attributes(true)?);
            if !attributes.is_empty() {
                self.require_form(Feature::VariableAttributes, start, "an attribute on a variable")?;
            }
            variable.attributes = self.intern_attributes(attributes);
        }
        self.sort_attachments(&mut global.attachments);
        self.define_global(label, global, at).map(drop)
    }

    fn indirect_target(&mut self, global: &mut Global) -> Parse<Value> {
        let at = self.position;
        let (mut target, mut value_type) = (self.expression()?, None);
        if target.is_none() {
            let first = self.ty()?;
            if self.eat(b',') {
                self.require_form(Syntax::AliasValueType, at, "a type before the aliasee")?;
                (value_type, target) = (Some(first), self.expression()?);
            } else {
                target = Some(self.constant(first)?);
            }
        }
        let target = target.map_or_else(|| self.typed_constant(), Ok)?;
        let (types, pointer) = (&self.module.types, self.module.type_of(target));
        let space = types.address_space(pointer).ok_or_else(|| invalid(at, "expected a pointer"))?;
        global.value_type = value_type.or(types.pointee(pointer)).or(self.last_pointee).unwrap_or(TypeId::I8);
        global.ty = self.module.pointer_to(global.value_type, space);
        if value_type.is_none() {
            self.require_form(Accepted::ImplicitAliasType, at, "an aliasee with no type before it")?;
        }
        Ok(target)
    }

    fn variable(&mut self, global: &mut Global, is_declaration: bool) -> Parse<Variable> {
        let space = self.address_space()?.unwrap_or(0);
        let at = self.position;
        if let Some(unnamed) = self.table_keyword(UnnamedAddr::from_keyword)? {
            self.require_form(Syntax::AddressSpaceBeforeUnnamedAddr, at, "`unnamed_addr` after `addrspace`")?;
            global.unnamed_addr = Some(unnamed);
        }
        let externally_initialized = self.eat_feature("externally_initialized", Feature::ExternallyInitialized)?;
        let constant = self.eat_keyword("constant");
        if !constant && !self.eat_keyword("global") {
            return Err(self.expected("`global` or `constant`"));
        }
        global.value_type = self.value_type()?;
        global.ty = self.module.pointer_to(global.value_type, space);
        let initializer = if is_declaration { None } else { Some(self.constant(global.value_type)?) };
        Ok(Variable { initializer, constant, externally_initialized, ..Variable::default() })
    }

    /// What variables and functions share, though only variables put commas before it.
    fn object_property(&mut self, global: &mut Global, label: Option<&Label<'a>>) -> Parse<bool> {
        let at = self.position;
        if self.eat_keyword("section") {
            global.section = self.owned_string()?;
        } else if self.eat_feature("partition", Feature::Partitions)? {
            global.partition = self.owned_string()?;
        } else if self.eat_keyword("align") {
            global.align = self.optional_alignment()?;
        } else if self.eat_feature("comdat", Feature::Comdats)? {
            let after_name = self.token_start(self.position + self.comdat_name_length());
            let name = if self.peek() == b'$' && self.byte_at(after_name) != b'=' {
                self.require_form(Syntax::BareComdatName, at, "a comdat's name without parentheses")?;
                self.label()?
            } else {
                self.require_form(Accepted::ParenthesizedComdat, at, "`comdat` without `$name`")?;
                let own = label.cloned().unwrap_or(Label::Number(0));
                if self.peek() == b'(' { self.parenthesized(Self::label)? } else { own }
            };
            global.comdat = Some(self.comdat_named(name, at));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn comdat_name_length(&self) -> usize {
        1 + self.token_at(self.position + 1).len()
    }

    /// An alignment, where old releases write 0 for none.
    pub fn optional_alignment(&mut self) -> Parse<Option<Align>> {
        if self.eat_keyword("0") { Ok(None) } else { self.alignment().map(Some) }
    }

    fn trailing_property(&mut self, global: &mut Global, label: Option<&Label<'a>>) -> Parse<()> {
        let at = self.position;
        if self.peek() == b'!' {
            self.require_form(Feature::GlobalAttachments, at, "an attachment on a global")?;
            return self.attachment().map(|attachment| global.attachments.push(attachment));
        } else if self.object_property(global, label)? {
            return Ok(());
        }
        let word = self.peek_word();
        let flag = match (global.variable_mut(), word) {
            (Some(variable), b"no_sanitize_address") => &mut variable.sanitizer.no_address,
            (Some(variable), b"no_sanitize_hwaddress") => &mut variable.sanitizer.no_hwaddress,
            (Some(variable), b"sanitize_memtag") => &mut variable.sanitizer.memtag,
            (Some(variable), b"sanitize_address_dyninit") => &mut variable.sanitizer.dynamic_init,
            (Some(variable), b"code_model") => {
                self.eat_feature("code_model", Feature::CodeModels)?;
                let at = self.position;
                let model = CodeModel::from_keyword(self.raw_string()?);
                variable.code_model = Some(model.ok_or_else(|| self.about_token(at, "is no code model"))?);
                return Ok(());
            }
            _ => return Err(self.expected("a property of a global, such as `align` or `section`")),
        };
        *flag = true;
        self.advance(word.len());
        self.require(Feature::GlobalSanitizers, at)
    }

    pub fn calling_convention(&mut self) -> Parse<CallingConv> {
        let (at, mut word) = (self.position, self.peek_word());
        if let b"" | b"ptr" | b"void" | b"i32" = word {
            return Ok(CallingConv::C);
        } else if word.strip_prefix(b"cc").is_some_and(|digits| digits.iter().all(u8::is_ascii_digit)) {
            self.advance("cc".len());
            return self.unsigned().map(CallingConv);
        } else if word == b"riscv_vls_cc" && self.byte_at(at + word.len()) == b'(' {
            word = self.run(at, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'(' | b')'));
        }
        let found = CallingConv::from_keyword(if word == b"riscv_vls_cc" { b"riscv_vls_cc(128)" } else { word });
        let Some((convention, releases)) = found else { return Ok(CallingConv::C) };
        self.require(if word.starts_with(b"spir_") { Accepted::SpirConventions.into() } else { releases }, at)?;
        self.advance(word.len());
        Ok(convention)
    }

    /// The address space of a function or callee.
    pub fn code_address_space(&mut self) -> Parse<u32> {
        let at = self.position;
        let Some(space) = self.address_space()? else {
            return Ok(if self.has(Feature::FunctionAddressSpaces) { self.data_layout.program_space } else { 0 });
        };
        self.require_form(Feature::FunctionAddressSpaces, at, "an address space for a function").map(|()| space)
    }

    /// Sets the attributes that follow a parameter list. In 2.x those of the result may be among them.
    pub fn function_attributes(&mut self, list: &mut AttributeList) -> Parse<()> {
        let (at, mut attributes) = (self.position, self.attributes(true)?);
        let of_result = |attribute: &mut Attribute| {
            matches!(attribute.kind(), Some(AttributeKind::ZeroExt | AttributeKind::SignExt | AttributeKind::InReg))
        };
        let mut moved: Vec<_> = attributes.extract_if(.., of_result).collect();
        if !moved.is_empty() {
            self.require_form(Accepted::Version1Forms, at, "a result's attribute after the parameters")?;
            moved.extend_from_slice(&self.written_attributes[list.result]);
            list.result = self.intern_attributes(moved);
        }
        list.function = self.intern_attributes(attributes);
        Ok(())
    }

    /// What follows `define` or `declare`, which is at `start`.
    pub fn function(&mut self, has_body: bool, start: usize) -> Parse<()> {
        let (mut global, mut function) = (blank_global(TypeId::VOID), Function::default());
        while !has_body && self.peek() == b'!' {
            self.require_form(Feature::GlobalAttachments, start, "an attachment on a declaration")?;
            global.attachments.push(self.attachment()?);
        }
        self.symbol_properties(&mut global)?;
        function.convention = self.calling_convention()?;
        let mut attributes = AttributeList { result: self.attribute_set()?, ..AttributeList::default() };
        let result = self.ty()?;
        if self.peek() != b'@' {
            return Err(self.expected("the function's name"));
        }
        let (at, label) = (self.position, self.label()?);
        let params;
        (global.value_type, params) = self.parameters(result, &mut attributes.params)?;
        global.unnamed_addr = self.table_keyword(UnnamedAddr::from_keyword)?;
        let space = self.code_address_space()?;
        global.ty = self.module.pointer_to(global.value_type, space);
        self.function_attributes(&mut attributes)?;
        function.attributes = self.written_attributes.list(attributes);
        while self.object_property(&mut global, Some(&label))? || self.function_property(&mut function)? {}
        while has_body && self.peek() == b'!' {
            self.require_form(Feature::FunctionAttachments, self.position, "an attachment on a function")?;
            global.attachments.push(self.attachment()?);
        }
        self.sort_attachments(&mut global.attachments);
        function.definition = if has_body { Definition::Elsewhere } else { Definition::Declared };
        global.kind = GlobalKind::Function(function);
        let id = self.define_global(Some(label), global, at)?;
        if has_body { self.body(id, params) } else { Ok(()) }
    }

    /// The function's type, and what its parameters are called.
    fn parameters(&mut self, result: TypeId, attributes: &mut ParamSets) -> Parse<(TypeId, Vec<WrittenParam<'a>>)> {
        let (mut types, mut params, mut vararg) = (Vec::new(), Vec::new(), false);
        self.expect(b'(')?;
        self.list_until(b')', |parser| {
            parser.check_parameter_count(types.len())?;
            if vararg {
                return Err(parser.expected("`)`"));
            }
            vararg = parser.eat_ellipsis();
            if !vararg {
                types.push(parser.value_type()?);
                attributes.push(parser.attribute_set()?);
                let at = parser.position;
                params
                    .push((if matches!(parser.peek(), b'%' | b'"') { Some(parser.local_label()?) } else { None }, at));
            }
            Ok(())
        })?;
        let first_number = params.iter().find(|(label, _)| matches!(label, Some(Label::Number(_))));
        if let ([(None, _), ..], Some(&(Some(Label::Number(0)), at))) = (&params[..], first_number) {
            self.require_form(Accepted::UncountedFirstParameter, at, "`%0` after a parameter without a name")?;
            params.iter_mut().for_each(|(label, _)| _ = label.take_if(|label| matches!(label, Label::Number(_))));
        }
        Ok((self.module.types.function(result, &types, vararg), params))
    }

    fn function_property(&mut self, function: &mut Function) -> Parse<bool> {
        if self.eat_keyword("gc") {
            function.gc = self.owned_string()?;
        } else if self.eat_feature("prefalign", Feature::PreferredAlignment)? {
            function.preferred_align = Some(self.parenthesized(Self::alignment)?);
        } else if self.eat_feature("prefix", Feature::PrefixData)? {
            function.prefix = Some(self.typed_constant()?);
        } else if self.eat_feature("prologue", Feature::PrologueData)? {
            function.prologue = Some(self.typed_constant()?);
        } else if self.eat_feature("personality", Feature::FunctionPersonality)? {
            function.personality = Some(self.typed_constant()?);
        } else {
            return Ok(false);
        }
        Ok(true)
    }
}

/// The alignment of a function, which text may give among its attributes.
pub(super) fn take_alignment(attributes: &mut Vec<Attribute>) -> Option<Align> {
    match attributes.extract_if(.., |attribute| attribute.kind() == Some(AttributeKind::Align)).last()? {
        Attribute::Known(_, Payload::Int(bytes)) => Align::from_bytes(bytes),
        _ => None,
    }
}
