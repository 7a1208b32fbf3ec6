//! Lists what each function calls, holding one body at a time: `cargo run --example walk -- IN.bc`.

use std::collections::BTreeSet;
use std::error::Error;
use std::{env, fs};

use llconv::LazyModule;

fn main() -> Result<(), Box<dyn Error>> {
    let bitcode = fs::read(env::args_os().nth(1).ok_or("usage: walk IN.bc")?)?;
    let mut module = LazyModule::open(&bitcode)?;
    for index in 0..module.contents().counts().functions {
        let function = module.decode_function(index)?;
        if !function.is_declaration() {
            let callees: BTreeSet<_> = function.instructions().filter_map(|inst| Some(inst.callee()?.name())).collect();
            println!("{}: {} instructions, calls {callees:?}", function.name(), function.instructions().count());
        }
        module.release_function(index);
    }
    Ok(())
}
