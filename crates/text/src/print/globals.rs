//! Prints the module's header and its global values.

use llconv_ir::{
    Align, Arena, AsmFragment, CallingConv, ConstantKind, Feature, Function, Global, GlobalId, GlobalKind, Linkage,
    Place, Selection, ThreadLocal, Value, Variable, Visibility,
};

use super::constants::Typed;
use super::writer::{Name, Piece, Quoted, Writer};
use crate::dialect::Syntax;

/// A keyword and a string, unless the string is empty.
fn labelled<'a>(label: &'a str, string: &'a [u8]) -> Option<(&'a str, Quoted<'a>)> {
    (!string.is_empty()).then_some((label, Quoted(string)))
}

/// After a comma.
impl Piece for Align {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        put!(writer, ", align ", self.bytes());
    }
}

/// After a space, unless it is the default.
impl Piece for CallingConv {
    #[inline]
    fn put(self, writer: &mut Writer<'_>) {
        if self != CallingConv::C {
            match self.keyword(writer.release) {
                Some(keyword) => put!(writer, " ", keyword, keyword.starts_with("avr_").then_some(" ")),
                None => put!(writer, " cc", u32::from(self.0)),
            }
        }
    }
}

impl<'a> Writer<'a> {
    pub fn header(&mut self) {
        let (module, id) = (self.module, self.context.module_id);
        if !id.is_empty() && !id.contains(&b'\n') {
            let start = self.out.len();
            put!(self, "; ModuleID = '", id, "'");
            self.blank_controls(start);
            put!(self, "\n");
        }
        let source = module.source_filename.as_deref().unwrap_or(id);
        let source = labelled("source_filename = ", source).filter(|_| self.has(Feature::SourceFilename));
        for line in [
            source,
            labelled("target datalayout = ", &module.data_layout),
            labelled("target triple = ", &module.triple),
        ] {
            put!(self, line.map(|line| (line, "\n")));
        }
        for (position, fragment) in module.asm.iter().filter(|fragment| !fragment.text.is_empty()).enumerate() {
            put!(self, (position == 0).then_some("\n"));
            self.module_asm(fragment);
        }
        if !module.dependent_libraries.is_empty() {
            put!(self, "\ndeplibs = [ ");
            self.list(module.dependent_libraries.iter().map(|library| Quoted(library)));
            put!(self, " ]");
        }
        self.type_definitions();
        self.comdats();
    }

    fn module_asm(&mut self, fragment: &AsmFragment) {
        let mut start = "module asm ";
        if self.has(Feature::AsmProperties) {
            let has_properties = !fragment.properties.is_empty();
            put!(self, "module asm", has_properties.then_some("("));
            self.list(fragment.properties.iter().map(|(key, value)| (&key[..], ": ", Quoted(value))));
            put!(self, has_properties.then_some(")"), "\n");
            start = "    ";
        }
        let trimmed = fragment.text.strip_suffix(b"\n").filter(|_| !self.has(Syntax::EmptyLastAsmLine));
        for line in trimmed.unwrap_or(&fragment.text).split(|&byte| byte == b'\n') {
            put!(self, start, Quoted(line), "\n");
        }
    }

    fn comdats(&mut self) {
        let module = self.module;
        let mut printed = Arena::filled(module.comdats.len(), false);
        let users =
            |functions: bool| module.globals.iter().filter(move |(_, global)| global.function().is_some() == functions);
        for id in users(true).chain(users(false)).filter_map(|(_, global)| global.comdat) {
            if !std::mem::replace(&mut printed[id], true) {
                let selection = match module.comdats[id].selection {
                    Selection::NoDeduplicate if self.has(Syntax::NoDuplicates) => "noduplicates",
                    selection => selection.keyword(),
                };
                put!(self, "\n$", Name(&module.comdats[id].name), " = comdat ", selection, "\n");
            }
        }
    }

    pub fn global(&mut self, id: GlobalId) {
        let global = &self.module.globals[id];
        if let Some(function) = global.function() {
            return self.function(id, global, function);
        }
        put!(self, Value::from(id), " =");
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Alias(target) => self.indirect_symbol(global, " alias", *target),
            GlobalKind::IFunc(resolver) => self.indirect_symbol(global, " ifunc", *resolver),
            GlobalKind::Function(_) => {}
        }
        if self.has(Syntax::UseComments) {
            self.use_comment(global.ty, self.context.global_uses[id]);
        }
        put!(self, "\n");
    }

    fn linkage(&mut self, global: &Global) {
        put!(self, (global.linkage != Linkage::External).then_some((" ", global.linkage.keyword())));
    }

    fn visibility(&mut self, global: &Global) {
        let dso_local = global.dso_local && !global.is_implicitly_dso_local() && self.has(Feature::DsoLocal);
        put!(self, dso_local.then_some(" dso_local"));
        put!(self, (global.visibility != Visibility::Default).then_some((" ", global.visibility.keyword())));
        put!(self, global.dll_storage.map(|storage| (" ", storage.keyword())));
        if let Some(model) = global.thread_local {
            put!(self, " thread_local", (model != ThreadLocal::GeneralDynamic).then_some(("(", model.keyword(), ")")));
        }
    }

    fn comdat_reference(&mut self, global: &Global, start: &str) {
        let Some(name) = global.comdat.map(|id| &self.module.comdats[id].name) else { return };
        if self.has(Syntax::BareComdatName) {
            put!(self, start, " $", Name(name));
        } else {
            put!(self, start, (name != global.name()).then_some(("($", Name(name), ")")));
        }
    }

    fn variable(&mut self, global: &Global, variable: &Variable) {
        put!(self, (variable.initializer.is_none() && global.linkage == Linkage::External).then_some(" external"));
        self.linkage(global);
        self.visibility(global);
        let space = self.module.types.address_space(global.ty).filter(|&space| space != 0);
        let space = space.map(|space| (" addrspace(", space, ")"));
        if self.has(Syntax::AddressSpaceBeforeUnnamedAddr) {
            put!(self, space, unnamed_addr(global));
        } else {
            put!(self, unnamed_addr(global), space);
        }
        put!(self, variable.externally_initialized.then_some(" externally_initialized"));
        put!(self, if variable.constant { " constant " } else { " global " }, global.value_type);
        put!(self, variable.initializer.map(|initializer| (" ", initializer)));
        put!(self, labelled(", section ", &global.section), labelled(", partition ", &global.partition));
        put!(self, variable.code_model.map(|model| (", code_model \"", model.keyword(), "\"")));
        let sanitizer = variable.sanitizer;
        put!(self, sanitizer.no_address.then_some(", no_sanitize_address"));
        put!(self, sanitizer.no_hwaddress.then_some(", no_sanitize_hwaddress"));
        put!(self, sanitizer.memtag.then_some(", sanitize_memtag"));
        put!(self, sanitizer.dynamic_init.then_some(", sanitize_address_dyninit"));
        self.comdat_reference(global, ", comdat");
        put!(self, global.align);
        self.attachments(", !", &global.attachments);
        self.group_reference(variable.attributes);
    }

    fn indirect_symbol(&mut self, global: &Global, keyword: &str, target: Value) {
        let linkage_last = self.has(Syntax::LinkageAfterAlias);
        if !linkage_last {
            self.linkage(global);
        }
        self.visibility(global);
        put!(self, unnamed_addr(global), keyword);
        if linkage_last {
            self.linkage(global);
        }
        put!(self, " ", self.has(Syntax::AliasValueType).then_some((global.value_type, ", ")));
        match self.module.constants.get(target) {
            Some(constant) if matches!(constant.kind, ConstantKind::Expr { .. }) => put!(self, target),
            _ => put!(self, Typed(target)),
        }
        put!(self, labelled(", partition ", &global.partition));
        self.attachments(", !", &global.attachments);
    }

    /// The address space of a function or callee, unless it goes without saying.
    pub fn code_address_space(&mut self, space: Option<u32>) {
        let space = space.unwrap_or(0);
        if (space != 0 || self.context.program_space != 0) && self.has(Feature::FunctionAddressSpaces) {
            put!(self, " addrspace(", space, ")");
        }
    }

    fn function(&mut self, id: GlobalId, global: &'a Global, function: &Function) {
        let (attributes, body) = (&self.module.attributes[function.attributes], global.body());
        self.attribute_comment(attributes.function);
        self.unknown_intrinsic_comment(global.name());
        if let Some(body) = body {
            self.locals.enter(id, body);
            put!(self, "define");
        } else {
            put!(self, "declare");
            self.attachments(" !", &global.attachments);
        }
        self.linkage(global);
        self.visibility(global);
        let (result, params, vararg) = self.module.types.signature(global.value_type).unwrap_or_default();
        put!(self, function.convention, attributes.result, " ", result, " ", Value::from(id), "(");
        self.separated(", ", params.iter().enumerate(), |writer, (position, &ty)| {
            put!(writer, ty, attributes.get(Place::Param(position)));
            let param = body.and_then(|body| body.params.get(position));
            if param.is_some_and(|param| param.name.is_some() || writer.has(Syntax::NumberedParameters)) {
                put!(writer, " ", Value::param(position));
            }
        });
        put!(self, vararg.then_some(if params.is_empty() { "..." } else { ", ..." }), ")", unnamed_addr(global));
        self.code_address_space(self.module.types.address_space(global.ty));
        self.group_reference(attributes.function);
        self.function_properties(global, function);
        if let Some(body) = body {
            self.attachments(" !", &global.attachments);
            self.body(body);
        }
        put!(self, "\n");
    }

    fn function_properties(&mut self, global: &Global, function: &Function) {
        put!(self, labelled(" section ", &global.section), labelled(" partition ", &global.partition));
        self.comdat_reference(global, " comdat");
        put!(self, global.align.map(|align| (" align ", align.bytes())));
        put!(self, function.preferred_align.map(|align| (" prefalign(", align.bytes(), ")")));
        put!(self, labelled(" gc ", &function.gc));
        let data =
            [(" prefix ", function.prefix), (" prologue ", function.prologue), (" personality ", function.personality)];
        for (keyword, value) in data {
            put!(self, value.map(|value| (keyword, Typed(value))));
        }
    }
}

fn unnamed_addr(global: &Global) -> Option<(&'static str, &'static str)> {
    global.unnamed_addr.map(|unnamed| (" ", unnamed.keyword()))
}
