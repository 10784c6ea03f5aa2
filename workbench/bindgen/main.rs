//! Writes the JavaScript and the types for the engine, as `wasm-bindgen --target web` would, and compresses it.
//!
//! That command's version must match the library's exactly. Building it here saves everyone from installing it.

use std::error::Error;
use std::fs;
use wasm_bindgen_cli_support::Bindgen;

/// This saves a quarter over gzip, which a browser could unpack by itself.
const ZSTD_LEVEL: i32 = 19;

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
    let module = format!("{folder}/engine_bg.wasm");
    fs::write(format!("{module}.zst"), zstd::bulk::compress(&fs::read(&module)?, ZSTD_LEVEL)?)?;
    Ok(())
}
