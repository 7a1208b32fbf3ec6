//! The module's own records: its globals and its strings.

use std::mem;

use hashbrown::HashMap;
use llconv_bitstream::Header;
use llconv_ir::{
    AsmFragment, CallingConv, CodeModel, Comdat, ComdatId, DataLayout, Definition, DllStorage, Feature, Function,
    Global, GlobalId, GlobalKind, Module, Sanitizer, Selection, ThreadLocal, TypeId, UnnamedAddr, Value, Variable,
    Visibility, limits,
};

use super::fields::{Fields, for_each_record};
use super::tables::{Tables, Typed, nth};
use super::types::address_space;
use crate::codes::{module as code, symbol};
use crate::encoding::{decode_align, decode_linkage};
use crate::error::{OrError, Result, ensure, spend, unknown};

/// A constant that a global holds.
#[derive(Clone, Copy)]
enum Role {
    /// The initializer, aliasee or resolver.
    Main,
    Prefix,
    Prologue,
    Personality,
}

pub(super) struct GlobalReader<'a> {
    /// From 5 on, where the names are.
    string_table: Option<&'a [u8]>,
    sections: Vec<Vec<u8>>,
    collectors: Vec<Vec<u8>>,
    asm_properties: Vec<(Vec<u8>, Vec<u8>)>,
    /// By number. Those of one name are one comdat.
    comdats: Vec<ComdatId>,
    comdats_by_name: HashMap<Vec<u8>, ComdatId>,
    /// The last number that a taken name got.
    renamed: u64,
    /// The constants of the global being read.
    operands: Vec<(Role, u64)>,
    /// Constants come after the globals that hold them.
    unresolved: Vec<(GlobalId, Role, u64)>,
}

impl<'a> GlobalReader<'a> {
    pub(super) fn new(string_table: &'a [u8], version: u64) -> GlobalReader<'a> {
        GlobalReader {
            string_table: (version >= 2).then_some(string_table),
            sections: vec![Vec::new()],
            collectors: vec![Vec::new()],
            asm_properties: Vec::new(),
            comdats: Vec::new(),
            comdats_by_name: HashMap::new(),
            renamed: 0,
            operands: Vec::new(),
            unresolved: Vec::new(),
        }
    }

    pub(super) fn read(&mut self, code: u64, operands: &[u64], module: &mut Module, tables: &mut Tables) -> Result<()> {
        let mut fields = Fields(operands);
        match code {
            code::TRIPLE => module.triple = fields.string(),
            code::DATA_LAYOUT => {
                ensure(operands.len() <= limits::DATA_LAYOUT, "a data layout that is longer than the limit")?;
                module.data_layout = fields.string();
                tables.alloca_space = DataLayout::parse(&module.data_layout, module.release).alloca_space;
            }
            code::SOURCE_FILENAME => module.source_filename = Some(fields.string()),
            code::ASM => {
                module.asm.push(AsmFragment { text: fields.string(), properties: mem::take(&mut self.asm_properties) });
            }
            code::ASM_PROPERTY => self.asm_properties.push((fields.terminated_string()?, fields.string())),
            code::DEPENDENT_LIBRARY => module.dependent_libraries.push(fields.string()),
            code::SECTION_NAME => self.sections.push(fields.string()),
            code::GC_NAME => self.collectors.push(fields.string()),
            code::COMDAT => {
                let name = self.table_string(&mut fields)?;
                let selection = fields.keyword("comdat selection", Selection::from_code)?;
                let name = if self.string_table.is_some() { name.to_vec() } else { fields.counted_string()? };
                spend(module, name.len())?;
                let add = |name: &Vec<u8>| module.comdats.push(Comdat { name: name.clone(), selection });
                let id = *self.comdats_by_name.entry(name).or_insert_with_key(add);
                module.comdats[id].selection = selection;
                self.comdats.push(id);
            }
            code::VARIABLE | code::FUNCTION | code::ALIAS | code::ALIAS_OLD | code::IFUNC => {
                self.global(code, fields, module, tables)?;
            }
            // Offsets, hashes and counts, which say nothing about the program.
            code::SYMBOLS_OFFSET | code::METADATA_COUNT | code::HASH | code::GUIDS => {}
            _ => return Err(unknown("module record", code)),
        }
        Ok(())
    }

    fn global(&mut self, code: u64, mut fields: Fields<'_>, module: &mut Module, tables: &mut Tables) -> Result<()> {
        let name = self.table_string(&mut fields)?;
        let global = match code {
            code::VARIABLE => self.variable(&mut fields, module, tables)?,
            code::FUNCTION => self.function(&mut fields, module, tables)?,
            _ => self.indirect(code, &mut fields, module, tables)?,
        };
        fields.finish("a global")?;
        spend(module, name.len() + copied_bytes(module, &global))?;
        let ty = global.ty;
        let id = module.globals.push(global);
        tables.values.push(Typed { value: id.into(), ty });
        self.unresolved.extend(self.operands.drain(..).map(|(role, number)| (id, role, number)));
        self.set_name(module, id, name)
    }

    /// LLVM's reader numbers a global whose name is taken.
    fn set_name(&mut self, module: &mut Module, id: GlobalId, name: &[u8]) -> Result<()> {
        let mut is_named = module.globals.rename(id, name);
        while !is_named {
            self.renamed += 1;
            spend(module, name.len())?;
            is_named = module.globals.rename(id, &[name, format!(".{}", self.renamed).as_bytes()].concat());
        }
        Ok(())
    }

    /// Reads the names of globals, as files without a string table hold them.
    pub(super) fn read_symbols(&mut self, header: Header<'_>, module: &mut Module, tables: &Tables) -> Result<()> {
        for_each_record(header, &tables.info, |code, mut fields, _| {
            if !matches!(code, symbol::VALUE | symbol::FUNCTION) {
                return Ok(());
            }
            let named = nth(&tables.values, fields.next()?).or_error("a name for a value that does not exist")?;
            let _body_offset = fields.take((code == symbol::FUNCTION).into())?;
            named.value.as_global().map_or(Ok(()), |id| self.set_name(module, id, &fields.string()))
        })
    }

    fn comdat(&self, fields: &mut Fields<'_>) -> Result<Option<ComdatId>> {
        let numbered = |number| nth(&self.comdats, number).or_error("a comdat that does not exist");
        fields.or_zero().checked_sub(1).map(numbered).transpose()
    }

    /// A string that an offset and a length pick from the string table. Empty in files without one.
    fn table_string(&self, fields: &mut Fields<'_>) -> Result<&'a [u8]> {
        let Some(table) = self.string_table else { return Ok(&[]) };
        let (offset, len) = (fields.or_zero() as usize, fields.or_zero() as usize);
        let string = if len == 0 { Some(&[][..]) } else { table.get(offset..).and_then(|rest| rest.get(..len)) };
        string.or_error("a name outside the string table (is the file cut short?)")
    }

    /// A value's number plus one, or zero.
    fn optional_operand(&mut self, role: Role, fields: &mut Fields<'_>) {
        self.operands.extend(fields.or_zero().checked_sub(1).map(|number| (role, number)));
    }

    fn placement(&self, global: &mut Global, fields: &mut Fields<'_>) -> Result<()> {
        global.align = decode_align(fields.next()?)?;
        global.section = self.sections.get(fields.next()? as usize).or_error("a section that has no name")?.clone();
        global.visibility = visibility(fields)?;
        Ok(())
    }

    fn variable(&mut self, fields: &mut Fields<'_>, module: &mut Module, tables: &Tables) -> Result<Global> {
        let (ty, bits) = (tables.ty(fields.next()?)?, fields.next()?);
        let mut variable = Variable { constant: bits & 1 == 1, ..Variable::default() };
        let explicit_space = (bits & 2 != 0).then_some(bits >> 2);
        let mut global = new_global(module, ty, explicit_space)?;
        self.optional_operand(Role::Main, fields);
        global.linkage = decode_linkage(fields.next()?, module.release)?;
        self.placement(&mut global, fields)?;
        global.thread_local = fields.optional_keyword("thread-local model", ThreadLocal::from_code)?;
        global.unnamed_addr = unnamed_addr(fields)?;
        variable.externally_initialized = fields.flag();
        global.dll_storage = dll_storage(fields)?;
        global.comdat = self.comdat(fields)?;
        variable.attributes = module.attributes[tables.attribute_list(fields.or_zero())].function;
        global.dso_local = fields.flag();
        global.partition = self.table_string(fields)?.to_vec();
        let sanitizer = fields.or_zero();
        let [no_address, no_hwaddress, memtag, dynamic_init] = [1, 2, 4, 8].map(|bit| sanitizer & bit != 0);
        variable.sanitizer = Sanitizer { no_address, no_hwaddress, memtag, dynamic_init };
        variable.code_model = fields.optional_keyword("code model", CodeModel::from_code)?;
        global.kind = GlobalKind::Variable(variable);
        Ok(global)
    }

    fn function(&mut self, fields: &mut Fields<'_>, module: &mut Module, tables: &Tables) -> Result<Global> {
        let ty = tables.ty(fields.next()?)?;
        let named_space = fields.0.get(15).copied();
        let program_space = || DataLayout::parse(&module.data_layout, module.release).program_space.into();
        let is_explicit = module.types.signature(ty).is_some();
        let explicit_space = is_explicit.then(|| match named_space {
            None if module.data_layout.contains(&b'P') => program_space(),
            _ => named_space.unwrap_or(0),
        });
        let mut global = new_global(module, ty, explicit_space)?;
        module.types.signature(global.value_type).or_error("a function whose type is no function type")?;
        let convention = u16::try_from(fields.next()?).ok().or_error("an impossible calling convention")?;
        let definition = if fields.next()? == 0 { Definition::Elsewhere } else { Definition::Declared };
        let mut function = Function { convention: CallingConv(convention), definition, ..Function::default() };
        global.linkage = decode_linkage(fields.next()?, module.release)?;
        function.attributes = tables.attribute_list(fields.next()?);
        self.placement(&mut global, fields)?;
        function.gc = self.collectors.get(fields.or_zero() as usize).or_error("a collector that has no name")?.clone();
        global.unnamed_addr = unnamed_addr(fields)?;
        let first_data = if module.release.has(Feature::PrologueData) { Role::Prologue } else { Role::Prefix };
        self.optional_operand(first_data, fields);
        global.dll_storage = dll_storage(fields)?;
        global.comdat = self.comdat(fields)?;
        self.optional_operand(Role::Prefix, fields);
        self.optional_operand(Role::Personality, fields);
        global.dso_local = fields.flag();
        let _space_was_read = fields.optional();
        // Here alone, LLVM ignores a place outside the table.
        global.partition = self.table_string(fields).unwrap_or_default().to_vec();
        function.preferred_align = decode_align(fields.or_zero())?;
        global.kind = GlobalKind::Function(function);
        Ok(global)
    }

    /// An alias or ifunc.
    fn indirect(&mut self, code: u64, fields: &mut Fields<'_>, module: &mut Module, tables: &Tables) -> Result<Global> {
        let ty = tables.ty(fields.next()?)?;
        let explicit_space = if code == code::ALIAS_OLD { None } else { Some(fields.next()?) };
        let mut global = new_global(module, ty, explicit_space)?;
        self.operands.push((Role::Main, fields.next()?));
        global.linkage = decode_linkage(fields.next()?, module.release)?;
        global.visibility = visibility(fields)?;
        global.kind = GlobalKind::IFunc(Value::ABSENT);
        if code != code::IFUNC {
            global.kind = GlobalKind::Alias(Value::ABSENT);
            global.dll_storage = dll_storage(fields)?;
            global.thread_local = fields.optional_keyword("thread-local model", ThreadLocal::from_code)?;
            global.unnamed_addr = unnamed_addr(fields)?;
        }
        global.dso_local = fields.flag();
        global.partition = self.table_string(fields)?.to_vec();
        Ok(global)
    }

    /// Gives globals the constants that exist by now, which at the module's end must be all.
    pub(super) fn resolve(&mut self, module: &mut Module, tables: &Tables, at_end: bool) -> Result<()> {
        self.unresolved.retain(|&(id, role, number)| {
            let Some(Typed { value, .. }) = nth(&tables.values, number) else { return true };
            match (&mut module.globals[id].kind, role) {
                (GlobalKind::Variable(variable), _) => variable.initializer = Some(value),
                (GlobalKind::Alias(target) | GlobalKind::IFunc(target), _) => *target = value,
                (GlobalKind::Function(function), Role::Prefix) => function.prefix = Some(value),
                (GlobalKind::Function(function), Role::Prologue) => function.prologue = Some(value),
                (GlobalKind::Function(function), _) => function.personality = Some(value),
            }
            false
        });
        ensure(!at_end || self.unresolved.is_empty(), "a global that holds a constant which does not exist")
    }
}

/// The size of what a global's record only points to, and the global has a copy of.
fn copied_bytes(module: &Module, global: &Global) -> usize {
    let params = module.types.signature(global.value_type).map_or(0, |(_, params, _)| params.len());
    global.section.len() + global.partition.len() + global.function().map_or(0, |f| f.gc.len() + 24 * params)
}

/// A global whose record names either its value type and address space, or its pointer type.
fn new_global(module: &mut Module, ty: TypeId, explicit_space: Option<u64>) -> Result<Global> {
    let (pointer, value_type) = match explicit_space {
        Some(space) => (module.pointer_to(ty, address_space(space)?), ty),
        None => (ty, module.types.pointee(ty).or_error("a global whose type is no typed pointer")?),
    };
    Ok(Global::new(GlobalKind::Variable(Variable::default()), pointer, value_type))
}

fn visibility(fields: &mut Fields<'_>) -> Result<Visibility> {
    Ok(fields.optional_keyword("visibility", Visibility::from_code)?.unwrap_or(Visibility::Default))
}

fn unnamed_addr(fields: &mut Fields<'_>) -> Result<Option<UnnamedAddr>> {
    fields.optional_keyword("kind of unnamed_addr", UnnamedAddr::from_code)
}

fn dll_storage(fields: &mut Fields<'_>) -> Result<Option<DllStorage>> {
    fields.optional_keyword("DLL storage class", DllStorage::from_code)
}
