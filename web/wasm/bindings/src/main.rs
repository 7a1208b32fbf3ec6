//! `bindings MODULE FOLDER` writes the JavaScript for a WebAssembly module.
//!
//! It stands in for the `wasm-bindgen` command, whose version would have to be kept equal to that in `Cargo.lock`.

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: bindings MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
