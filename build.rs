//! Builds Lua 5.1, for code that was dumped from a game. mlua links Lua 5.4, whose functions have the same names, so
//! those of 5.1 get a prefix: `lua_pcall` becomes `v51_lua_pcall`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    enlarge_windows_stack();
    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let names = find_lua_names(&out_dir.join("plain"));
    build_lua_with_prefix(&out_dir.join("prefixed"), &names);
}

/// Builds the library as it is, only to collect every name in it that looks like `lua_pcall` or `luaL_openlibs`.
fn find_lua_names(folder: &Path) -> BTreeSet<String> {
    let built = lua_src::Build::new().out_dir(folder).debug(false).opt_level("0").build(lua_src::Lua51);
    let library = ["liblua5.1.a", "lua5.1.lib"]
        .iter()
        .find_map(|name| std::fs::read(built.lib_dir().join(name)).ok())
        .expect("lua-src leaves a static library");
    library
        .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
        .filter_map(|word| str::from_utf8(word).ok())
        // Some systems put an underscore before every name.
        .map(|word| word.trim_start_matches('_'))
        .filter(|word| word.starts_with("lua") && word.contains('_'))
        .map(str::to_owned)
        .collect()
}

fn build_lua_with_prefix(folder: &Path, names: &BTreeSet<String>) {
    let mut flags = std::env::var("CFLAGS").unwrap_or_default();
    for name in names {
        flags += &format!(" -D{name}=v51_{name}");
    }
    // SAFETY: this script has one thread. lua-src takes compiler flags in no other way.
    #[allow(unsafe_code)]
    unsafe {
        std::env::set_var("CFLAGS", flags)
    };
    lua_src::Build::new().out_dir(folder).debug(false).build(lua_src::Lua51).print_cargo_metadata();
}

/// The main thread grades too, and Windows would give it 1 MiB of stack where other systems give 8.
fn enlarge_windows_stack() {
    const STACK_BYTES: usize = 8 * 1024 * 1024;
    let target = std::env::var("TARGET").expect("cargo sets TARGET");
    if target.ends_with("windows-msvc") {
        println!("cargo:rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows-gnu") {
        println!("cargo:rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}
