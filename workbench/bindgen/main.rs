//! Writes the JavaScript and the types for the engine, as `wasm-bindgen --target web` would.
//!
//! That command's version must match the library's exactly. Building it here saves everyone from installing it.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, engine, folder] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give the engine's .wasm file, and a folder to write to".into());
    };
    Bindgen::new()
        .input_path(engine)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
