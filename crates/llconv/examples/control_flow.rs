//! Draws the blocks of one function: `cargo run --example control_flow -- IN FUNCTION | dot -Tsvg >flow.svg`.

use std::error::Error;
use std::{env, fs};

use llconv::Module;

/// As a string of Graphviz, with its lines flush left.
fn quoted(text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\l"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, name] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: control_flow IN FUNCTION".into());
    };
    let module = Module::read(&fs::read(path)?)?;
    let function = module.contents().function(name.as_encoded_bytes()).ok_or("the module has no such function")?;
    println!("digraph flow {{\n  node [shape=box, fontname=monospace]");
    for block in function.blocks() {
        let source = block.instructions().find_map(|instruction| instruction.location());
        let heading = source.map(|location| format!("; {location}\n")).unwrap_or_default();
        println!("  {} [label={}]", quoted(&block.label()), quoted(&format!("{heading}{block}\n")));
        let unwind_target = block.terminator().and_then(|terminator| terminator.unwind_target());
        for successor in block.successors() {
            let style = if Some(successor) == unwind_target { "dashed" } else { "solid" };
            println!("  {} -> {} [style={style}]", quoted(&block.label()), quoted(&successor.label()));
        }
    }
    println!("}}");
    Ok(())
}
