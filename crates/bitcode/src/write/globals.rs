//! The module's own records: its strings and its globals.

use llconv_bitstream::Encoding::{Fixed, Literal, Vbr};
use llconv_bitstream::{Abbreviation, Defined, Writer};
use llconv_ir::summary::IndexKind;
use llconv_ir::{
    CodeModel, DllStorage, Feature, Function, Global, GlobalKind, IdMap, Release, Releases, ThreadLocal, UnnamedAddr,
    Value, Variable,
};

use super::abbreviations::INNER_WIDTH;
use super::{Context, string_record, widen};
use crate::codes::{block, module as code, symbol};
use crate::encoding::{encode_align, encode_linkage};
use crate::format::Format;

/// Writes the records, and returns the string table that they point into.
pub(super) fn write(out: &mut Writer, context: &Context<'_>) -> Vec<u8> {
    let module = context.module;
    let mut writer = GlobalWriter {
        out,
        context,
        release: module.release,
        string_table: Vec::new(),
        strings: IdMap::default(),
        sections: IdMap::default(),
        collectors: IdMap::default(),
        operands: Vec::new(),
    };
    writer.module_strings();
    writer.comdats();
    let plain_variable = [writer.define_plain_variable()];
    for &id in &context.numbering.globals {
        writer.global(&module.globals[id], &plain_variable);
    }
    writer.string_table
}

/// Writes the names of globals, for releases without a string table. Returns the word at which they start.
pub(super) fn write_symbols(out: &mut Writer, context: &Context<'_>) -> u64 {
    let start = out.written().map(<[u8]>::len).sum::<usize>() as u64 / 4;
    let names = context.numbering.globals.iter().map(|&id| context.module.globals[id].name());
    let mut named = (0..).zip(names).filter(|(_, name)| !name.is_empty()).peekable();
    if named.peek().is_some() || context.module.summary.is_some() {
        out.enter(block::SYMBOLS, INNER_WIDTH, &context.inherited.symbols);
        for (number, name) in named {
            let operands: Vec<u64> = [number].into_iter().chain(widen(name)).collect();
            out.record_with(&context.inherited.symbols, symbol::VALUE, &operands);
        }
        out.exit();
    }
    start
}

struct GlobalWriter<'w, 'm> {
    out: &'w mut Writer,
    context: &'w Context<'m>,
    release: Release,
    string_table: Vec<u8>,
    /// Where each string starts in the table. A comdat mostly shares its function's name.
    strings: IdMap<&'m [u8], u64>,
    sections: IdMap<&'m [u8], u64>,
    collectors: IdMap<&'m [u8], u64>,
    operands: Vec<u64>,
}

/// The number of a section or collector, counted from 1. Its record is written when it is first used.
fn declare<'m>(out: &mut Writer, code: u64, numbers: &mut IdMap<&'m [u8], u64>, name: &'m [u8]) -> u64 {
    if name.is_empty() {
        return 0;
    }
    let next = numbers.len() as u64 + 1;
    *numbers.entry(name).or_insert_with(|| {
        string_record(out, code, name);
        next
    })
}

impl<'m> GlobalWriter<'_, 'm> {
    fn module_strings(&mut self) {
        let module = self.context.module;
        for (code, string) in [(code::TRIPLE, &module.triple), (code::DATA_LAYOUT, &module.data_layout)] {
            if !string.is_empty() {
                string_record(self.out, code, string);
            }
        }
        for library in module.dependent_libraries.iter().filter(|_| self.release.has(Feature::DependentLibraries)) {
            string_record(self.out, code::DEPENDENT_LIBRARY, library);
        }
        for fragment in &module.asm {
            for (key, value) in &fragment.properties {
                string_record(self.out, code::ASM_PROPERTY, &[key, &b"\0"[..], value].concat());
            }
            string_record(self.out, code::ASM, &fragment.text);
        }
        // By this name LLVM's reader tells a module's summary from a combined index, and it crashes if it is misled.
        let name = match module.summary.as_ref().map(|index| index.kind) {
            Some(IndexKind::Combined) => None,
            Some(_) => Some(module.name_in_guids()),
            None => module.source_filename.as_deref(),
        };
        if let Some(name) = name.filter(|_| self.release.has(Feature::SourceFilename)) {
            string_record(self.out, code::SOURCE_FILENAME, name);
        }
    }

    /// Adds a string's place in the string table, if the release has one.
    fn push_string(&mut self, string: &'m [u8]) {
        if self.release.has(Format::StringTable) {
            let table = &mut self.string_table;
            let offset = *self.strings.entry(string).or_insert_with(|| {
                table.extend(string);
                (table.len() - string.len()) as u64
            });
            self.operands.extend([if string.is_empty() { 0 } else { offset }, string.len() as u64]);
        }
    }

    /// Adds a field that later releases appended to the record.
    fn push_since(&mut self, feature: impl Into<Releases>, field: u64) {
        if self.release >= feature.into().first {
            self.operands.push(field);
        }
    }

    fn push_partition(&mut self, global: &'m Global) {
        if self.release.has(Feature::Partitions) {
            self.push_string(&global.partition);
        }
    }

    fn optional(&self, value: Option<Value>) -> u64 {
        value.map_or(0, |value| self.context.numbering.value(value) + 1)
    }

    fn comdats(&mut self) {
        for &id in &self.context.numbering.comdats {
            let comdat = &self.context.module.comdats[id];
            self.operands.clear();
            self.push_string(&comdat.name);
            self.operands.push(comdat.selection.code());
            if !self.release.has(Format::StringTable) {
                self.operands.extend([comdat.name.len() as u64].into_iter().chain(widen(&comdat.name)));
            }
            self.out.record(code::COMDAT, &self.operands);
        }
    }

    fn define_plain_variable(&mut self) -> Defined {
        let fields =
            [Vbr(6), Vbr(6), self.context.numbering.type_encoding(), Vbr(6), Vbr(6), Fixed(5), Vbr(4), Literal(0)];
        let name_fields = if self.release.has(Format::StringTable) { 0 } else { 2 };
        self.out.define(Abbreviation::new(code::VARIABLE, &fields[name_fields..]))
    }

    fn global(&mut self, global: &'m Global, abbreviations: &[Defined]) {
        self.operands.clear();
        self.push_string(global.name());
        let code = match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable),
            GlobalKind::Function(function) => self.function(global, function),
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => self.indirect(global, *target),
        };
        self.out.record_with(abbreviations, code, &self.operands);
    }

    fn space(&self, global: &Global) -> u64 {
        self.context.module.types.address_space(global.ty).unwrap_or(0).into()
    }

    fn push_type(&mut self, global: &Global, is_explicit: bool) {
        self.operands.push(self.context.numbering.ty(if is_explicit { global.value_type } else { global.ty }));
    }

    fn push_placement(&mut self, global: &'m Global) {
        let section = declare(self.out, code::SECTION_NAME, &mut self.sections, &global.section);
        self.operands.extend([encode_align(global.align), section, global.visibility.code()]);
    }

    fn variable(&mut self, global: &'m Global, variable: &Variable) -> u64 {
        let (numbering, is_explicit) = (self.context.numbering, self.release.has(Format::ExplicitTypes));
        self.push_type(global, is_explicit);
        let bits = u64::from(variable.constant) | if is_explicit { 2 | self.space(global) << 2 } else { 0 };
        self.operands.extend([bits, self.optional(variable.initializer), encode_linkage(global.linkage, self.release)]);
        self.push_placement(global);
        let plain_len = self.operands.len() - 1;
        self.operands.push(global.thread_local.map_or(0, ThreadLocal::code));
        self.push_since(UnnamedAddr::Global, global.unnamed_addr.map_or(0, UnnamedAddr::code));
        self.push_since(Feature::ExternallyInitialized, variable.externally_initialized.into());
        self.push_since(DllStorage::Import, global.dll_storage.map_or(0, DllStorage::code));
        self.push_since(Feature::Comdats, numbering.comdat(global.comdat));
        self.push_since(Feature::VariableAttributes, numbering.variable_list(variable.attributes));
        self.push_since(Feature::DsoLocal, global.dso_local.into());
        self.push_partition(global);
        let sanitizer = variable.sanitizer;
        let flags = [sanitizer.dynamic_init, sanitizer.memtag, sanitizer.no_hwaddress, sanitizer.no_address];
        self.push_since(Feature::GlobalSanitizers, flags.into_iter().fold(0, |bits, flag| bits << 1 | u64::from(flag)));
        self.push_since(Feature::CodeModels, variable.code_model.map_or(0, CodeModel::code));
        // Without a comdat field, later readers give the old weak linkages a comdat of their own.
        let needs_comdat_field =
            self.release.has(Feature::Comdats) && encode_linkage(global.linkage, self.release) != global.linkage.code();
        if !needs_comdat_field && self.operands[plain_len..].iter().all(|&field| field == 0) {
            self.operands.truncate(plain_len);
        }
        code::VARIABLE
    }

    fn function(&mut self, global: &'m Global, function: &'m Function) -> u64 {
        let numbering = self.context.numbering;
        self.push_type(global, self.release.has(Format::ExplicitTypes));
        let linkage = encode_linkage(global.linkage, self.release);
        let attributes = numbering.list(function.attributes);
        self.operands.extend([function.convention.0.into(), global.is_declaration().into(), linkage, attributes]);
        self.push_placement(global);
        self.operands.push(declare(self.out, code::GC_NAME, &mut self.collectors, &function.gc));
        self.push_since(UnnamedAddr::Global, global.unnamed_addr.map_or(0, UnnamedAddr::code));
        let first_data = if self.release.has(Feature::PrologueData) { function.prologue } else { function.prefix };
        self.push_since(Feature::PrefixData, self.optional(first_data));
        self.push_since(DllStorage::Import, global.dll_storage.map_or(0, DllStorage::code));
        self.push_since(Feature::Comdats, numbering.comdat(global.comdat));
        self.push_since(Feature::PrologueData, self.optional(function.prefix));
        self.push_since(Feature::FunctionPersonality, self.optional(function.personality));
        self.push_since(Feature::DsoLocal, global.dso_local.into());
        self.push_since(Feature::FunctionAddressSpaces, self.space(global));
        self.push_partition(global);
        self.push_since(Feature::PreferredAlignment, encode_align(function.preferred_align));
        code::FUNCTION
    }

    /// An alias or ifunc.
    fn indirect(&mut self, global: &'m Global, target: Value) -> u64 {
        let is_explicit = self.release.has(Format::AliasValueType);
        self.push_type(global, is_explicit);
        self.push_since(Format::AliasValueType, self.space(global));
        let linkage = encode_linkage(global.linkage, self.release);
        self.operands.extend([self.context.numbering.value(target), linkage, global.visibility.code()]);
        let is_alias = matches!(global.kind, GlobalKind::Alias(_));
        if is_alias {
            self.push_since(DllStorage::Import, global.dll_storage.map_or(0, DllStorage::code));
            self.push_since(Feature::AliasProperties, global.thread_local.map_or(0, ThreadLocal::code));
            self.push_since(Feature::AliasProperties, global.unnamed_addr.map_or(0, UnnamedAddr::code));
        }
        self.push_since(Feature::DsoLocal, global.dso_local.into());
        self.push_partition(global);
        match (is_alias, is_explicit) {
            (true, true) => code::ALIAS,
            (true, false) => code::ALIAS_OLD,
            (false, _) => code::IFUNC,
        }
    }
}
