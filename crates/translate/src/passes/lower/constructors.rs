//! `llvm.global_ctors` and `llvm.global_dtors` may have a third field from LLVM 3.5, and must from 9.

use llconv_ir::{GlobalId, Module, Type, TypeId, Value, limits};

use crate::{Context, Log, Pass, Refusal, rules};

rules! {
    THIRD_FIELD: Rewritten "constructor-fields" [V9..] case "constructors_up",
        "constructor tables with two fields", "A null third field.";
    DATA: Dropped "constructor-data" [..=V3_4] case "global_properties",
        "the data that a constructor belongs to", "The constructor always runs.";
    MALFORMED: Refused "constructor-types" [V3_0..] case "constructors_malformed",
        "a constructor table from 2.x whose entries are not an `i32` and a function", "";
}

pub(crate) const PASS: Pass = Pass { name: "lower/constructors", run, rules: RULES };

fn run(cx: &mut Context<'_>) -> Result<(), Refusal> {
    let is_table = |&id: &GlobalId| matches!(cx.module.globals[id].name(), b"llvm.global_ctors" | b"llvm.global_dtors");
    let tables: Vec<GlobalId> = cx.module.globals.order().iter().copied().filter(is_table).collect();
    if MALFORMED.is_entered(cx.route())
        && let Some(&table) = tables.iter().find(|&&table| is_malformed(cx.module, table))
    {
        return Err(MALFORMED.refuse_here("constructors without an `i32` and a function").within(cx.module, table));
    }
    let width = match cx.target {
        target if THIRD_FIELD.covers(target) => 3,
        target if DATA.covers(target) => 2,
        _ => return Ok(()),
    };
    for table in tables {
        // LLVM's reader makes a new variable, which comes last.
        if reshape(cx.module, table, width, &mut cx.log).is_some() && width == 3 {
            cx.log.applied(&THIRD_FIELD);
            cx.module.globals.order_mut().retain(|&id| id != table);
            cx.module.globals.order_mut().push(table);
        }
    }
    Ok(())
}

fn is_malformed(module: &Module, table: GlobalId) -> bool {
    let (global, types) = (&module.globals[table], &module.types);
    let fields = types.member(global.value_type, 0).and_then(|entry| types.struct_body(entry)).map(|it| &it.fields[..]);
    let fits = matches!(fields, Some(&[TypeId::I32, to] | &[TypeId::I32, to, _]) if types.address_space(to).is_some());
    !fits && global.variable().is_some_and(|variable| variable.initializer.is_some())
}

/// None if it is left as it is.
fn reshape(module: &mut Module, table: GlobalId, width: usize, log: &mut Log) -> Option<()> {
    let Type::Array { element, len } = module.types[module.globals[table].value_type] else { return None };
    let mut fields = module.types.struct_body(element)?.fields.to_vec();
    if fields.len() == width || fields.len() < 2 || len > limits::EXPANDED_MEMBERS.into() {
        return None;
    }
    let bytes = module.pointer_to(TypeId::I8, 0);
    fields.resize(width, bytes);
    let (entry_type, null) = (module.types.tuple(&fields), module.zero(bytes));
    let ty = module.types.array(entry_type, len);
    if let Some(old) = module.globals[table].variable()?.initializer {
        let mut entries = Vec::new();
        for index in 0..len {
            let entry = module.member(old, index)?;
            if module.member(entry, 2).is_some_and(|data| !module.is_zero(data)) {
                log.report(&DATA, "the data that a constructor belongs to");
            }
            let members: [Value; 3] = [module.member(entry, 0)?, module.member(entry, 1)?, null];
            entries.push(module.aggregate(entry_type, &members[..width]));
        }
        module.globals[table].variable_mut()?.initializer = Some(module.aggregate(ty, &entries));
    }
    let space = module.types.address_space(module.globals[table].ty)?;
    (module.globals[table].ty, module.globals[table].value_type) = (module.pointer_to(ty, space), ty);
    Some(())
}
