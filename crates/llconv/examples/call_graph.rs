//! Draws which function calls which: `cargo run --example call_graph -- IN | dot -Tsvg >calls.svg`.

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

use llconv::Module;
use llconv::view::{ConstantKind, Function, GlobalKind, Value, ValueKind};

/// The function behind a callee, which typed pointers may have cast, or an alias may stand for.
fn resolve(callee: Value<'_>) -> Option<Function<'_>> {
    match callee.kind() {
        ValueKind::Global(global) => match global.kind() {
            GlobalKind::Alias(target) => resolve(target),
            _ => global.as_function(),
        },
        ValueKind::Constant(constant) => match constant.kind() {
            ConstantKind::Expression { opcode: "bitcast", .. } => resolve(constant.operands().next()?),
            _ => None,
        },
        _ => None,
    }
}

fn node(function: Function<'_>) -> String {
    format!("\"{}\"", function.as_global().as_value().untyped().replace('\\', "\\\\").replace('"', "\\\""))
}

fn main() -> Result<(), Box<dyn Error>> {
    let module = Module::read(&fs::read(env::args_os().nth(1).ok_or("usage: call_graph IN")?)?)?;
    module.verify()?;
    let is_drawn = |function: &Function<'_>| !function.name().starts_with("llvm.");
    println!("digraph calls {{");
    for function in module.contents().functions().filter(is_drawn) {
        println!("  {} [style={}]", node(function), if function.is_declaration() { "dashed" } else { "solid" });
        let callees = function.instructions().filter_map(|instruction| resolve(instruction.as_call()?.callee()));
        for callee in callees.filter(is_drawn).map(node).collect::<BTreeSet<_>>() {
            println!("  {} -> {callee}", node(function));
        }
    }
    println!("}}");
    Ok(())
}
