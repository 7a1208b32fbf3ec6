//! The symbols that a module defines, as a linker sees them.

use llconv_ir::{AttributeKind, Global, Layouts, Linkage, Module, ObjectFormat, Place};

/// The names for an archive's symbol table.
pub(crate) fn defined(module: &Module) -> Vec<Vec<u8>> {
    let is_visible = |global: &&Global| {
        let is_special =
            global.name().is_empty() || global.name().starts_with(b"llvm.") || global.section == b"llvm.metadata";
        !(is_special
            || global.is_declaration()
            || global.linkage.is_local()
            || global.linkage == Linkage::AvailableExternally)
    };
    let globals = module.globals.iter().map(|(_, global)| global).filter(is_visible);
    let mut symbols: Vec<Vec<u8>> = globals.map(|global| mangled(module, global)).collect();
    symbols.extend(module.asm.iter().flat_map(|fragment| exported_by_assembly(&fragment.text)));
    symbols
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
    let convention = global.function().map_or(0, |function| function.convention.0);
    let (prefix, separator) = match (name, mangling, convention) {
        ([1, verbatim @ ..], ..) => return verbatim.to_vec(),
        ([b'?', ..], b'w' | b'x', _) => ("", None),
        (_, b'w' | b'x', VECTORCALL) => ("", Some("@@")),
        (_, b'x', FASTCALL) => ("@", Some("@")),
        (_, b'x', STDCALL) => ("_", Some("@")),
        (_, b'o' | b'x', _) => ("_", None),
        _ => ("", None),
    };
    let suffix =
        separator.map(|separator| format!("{separator}{}", argument_bytes(module, global))).unwrap_or_default();
    [prefix.as_bytes(), name, suffix.as_bytes()].concat()
}

/// The stack that a function's arguments take, which Windows conventions append to its name.
fn argument_bytes(module: &Module, global: &Global) -> u64 {
    let (Some(function), Some((_, params, _))) = (global.function(), module.types.signature(global.value_type)) else {
        return 0;
    };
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
    total
}

/// The labels that module-level assembly both defines and makes global.
fn exported_by_assembly(text: &[u8]) -> Vec<Vec<u8>> {
    let statements = || text.split(|&byte| matches!(byte, b'\n' | b';')).map(<[u8]>::trim_ascii);
    let unquoted = |name: &[u8]| name.trim_ascii().iter().copied().filter(|&byte| byte != b'"').collect::<Vec<u8>>();
    let defined: std::collections::HashSet<Vec<u8>> = statements()
        .filter_map(|statement| {
            let assigned = statement.strip_prefix(b".set").unwrap_or(statement);
            Some(unquoted(&assigned[..assigned.iter().position(|byte| b":=,".contains(byte))?]))
        })
        .collect();
    let exported = statements().filter_map(|statement| {
        [&b".global"[..], b".globl", b".weak"].iter().find_map(|directive| statement.strip_prefix(*directive))
    });
    exported
        .flat_map(|names| names.split(|&byte| byte == b','))
        .map(unquoted)
        .filter(|name| defined.contains(name))
        .collect()
}
