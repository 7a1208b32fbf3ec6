//! Translates a module: `cargo run --example translate -- IN TARGET OUT.bc`.

use std::error::Error;
use std::{env, fs};

use llconv::{Module, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, target, output] = &arguments[..] else { return Err("usage: translate IN TARGET OUT.bc".into()) };

    let module = Module::read(&fs::read(input)?)?;
    println!("{input} is LLVM {}", module.release());
    let (module, report) = module.translate(&Options::new(target.parse()?))?;
    for loss in report.losses() {
        println!("{:?}: {} ({})", loss.kind, loss.construct, loss.count);
    }
    Ok(fs::write(output, module.to_bitcode()?)?)
}
