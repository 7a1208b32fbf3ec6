//! The symbols that a module defines, as a linker sees them.

use std::collections::HashSet;

use llconv_ir::{AttributeKind, Global, GlobalKind, Layouts, Linkage, Module, ObjectFormat, Place, limits};

use super::assembly;

/// The names that an archive's index lists for one file of bitcode.
#[derive(Default)]
pub(super) struct Symbols {
    in_ir: Vec<Vec<u8>>,
    /// What its module-level assembly exports, if the file says.
    listed: Option<Vec<Vec<u8>>>,
    assembly: Vec<u8>,
}

impl Symbols {
    pub(super) fn of_file(bytes: &[u8]) -> Symbols {
        let listed = llconv_container::unwrap(bytes).ok().and_then(|(_, raw)| llconv_bitcode::assembly_symbols(raw));
        Symbols { listed: listed.map(|names| names.into_iter().map(<[u8]>::to_vec).collect()), ..Symbols::default() }
    }

    pub(super) fn add(&mut self, module: &Module) {
        let is_visible = |global: &&Global| {
            let is_special =
                global.name().is_empty() || global.name().starts_with(b"llvm.") || global.section == b"llvm.metadata";
            !(is_special
                || global.is_declaration()
                || global.linkage.is_local()
                || global.linkage == Linkage::AvailableExternally)
        };
        let mut globals: Vec<&Global> = module.globals.iter().map(|(_, global)| global).filter(is_visible).collect();
        globals.sort_by_key(|global| match global.kind {
            GlobalKind::Function(_) => 0,
            GlobalKind::Variable(_) => 1,
            GlobalKind::Alias(_) => 2,
            GlobalKind::IFunc(_) => 3,
        });
        self.in_ir.extend(globals.into_iter().map(|global| mangled(module, global)));
        module.asm.iter().for_each(|fragment| self.assembly.extend(fragment.text.iter().chain(b"\n")));
    }

    /// Whether only an assembler could tell them all.
    pub(super) fn is_uncertain(&self) -> bool {
        self.listed.is_none() && !self.assembly.is_empty()
    }

    /// `indexed` is what the old index had for the file.
    pub(super) fn into_names(self, indexed: &[&[u8]]) -> Vec<Vec<u8>> {
        let in_ir: HashSet<&[u8]> = self.in_ir.iter().map(Vec::as_slice).collect();
        let in_assembly = match self.listed {
            _ if self.assembly.is_empty() => Vec::new(),
            Some(listed) => listed,
            None if indexed.is_empty() => assembly::exported(&self.assembly, &in_ir),
            None => indexed.iter().filter(|name| !in_ir.contains(*name)).map(|name| name.to_vec()).collect(),
        };
        [self.in_ir, in_assembly].concat()
    }
}

/// The function that a global is, or is an alias of.
fn function_behind<'m>(module: &'m Module, mut global: &'m Global) -> Option<&'m Global> {
    for _ in 0..limits::NESTING {
        let GlobalKind::Alias(mut target) = global.kind else { return global.function().map(|_| global) };
        while let Some(cast) = module.constants.get(target) {
            target = *cast.operands.first()?;
        }
        global = &module.globals[target.as_global()?];
    }
    None
}

/// The data layout's `m:` letter. Before 3.5 the triple implied it.
fn mangling(module: &Module) -> u8 {
    let named =
        module.data_layout.split(|&byte| byte == b'-').find_map(|part| part.strip_prefix(b"m:")?.first().copied());
    named.unwrap_or(if module.triple().object_format == ObjectFormat::MachO { b'o' } else { b'e' })
}

fn mangled(module: &Module, global: &Global) -> Vec<u8> {
    const STDCALL: u16 = 64;
    const FASTCALL: u16 = 65;
    const VECTORCALL: u16 = 80;
    let (name, mangling) = (global.name(), mangling(module));
    let function = function_behind(module, global);
    let convention = function.and_then(Global::function).map_or(0, |function| function.convention.0);
    let (prefix, separator) = match (name, mangling, convention) {
        ([1, verbatim @ ..], ..) => return verbatim.to_vec(),
        ([b'?', ..], b'w' | b'x', _) => ("", None),
        (_, _, VECTORCALL) => ("", Some("@")),
        (_, b'x', FASTCALL) => ("@", Some("")),
        (_, b'x', STDCALL) => ("_", Some("")),
        (_, b'o' | b'x', _) => ("_", None),
        _ => ("", None),
    };
    let count = function.and_then(|function| argument_bytes(module, function)).map(|bytes| format!("@{bytes}"));
    let suffix = separator.map(|separator| separator.to_owned() + &count.unwrap_or_default()).unwrap_or_default();
    [prefix.as_bytes(), name, suffix.as_bytes()].concat()
}

/// The stack that a function's arguments take, which Windows conventions append to its name. None if that varies.
fn argument_bytes(module: &Module, global: &Global) -> Option<u64> {
    let (function, (_, params, is_variadic)) = (global.function()?, module.types.signature(global.value_type)?);
    let returns_in_memory = module.attributes.has(function.attributes, Place::Param(0), AttributeKind::StructRet);
    if is_variadic && params.len() > usize::from(returns_in_memory) {
        return None;
    }
    let mut layouts = Layouts::new(&module.data_layout, module.release);
    let word = u64::from(layouts.data_layout.pointer_bits(0)).div_ceil(8);
    let mut total: u64 = 0;
    for (position, &param) in params.iter().enumerate() {
        let find =
            |kind| module.attributes.find(module.attributes[function.attributes].get(Place::Param(position)), kind);
        let passed = match find(AttributeKind::ByVal).or(find(AttributeKind::InAlloca)) {
            _ if find(AttributeKind::StructRet).is_some() => continue,
            Some(llconv_ir::Payload::Type(copied)) => *copied,
            Some(_) => module.types.pointee(param).unwrap_or(param),
            None => param,
        };
        total = total.saturating_add(
            layouts.of(&module.types, passed).map_or(0, |layout| layout.size.div_ceil(word).saturating_mul(word)),
        );
    }
    Some(total)
}
