//! Advice that depends on where it is read. The command has flags, and the workbench has buttons.

/// Only the workbench is built for WebAssembly.
pub const IS_WORKBENCH: bool = cfg!(target_family = "wasm");

pub const fn advice<'a>(in_command: &'a str, in_workbench: &'a str) -> &'a str {
    if IS_WORKBENCH { in_workbench } else { in_command }
}

/// Text about a flag or a command, which the workbench leaves out.
pub const fn flag_hint(text: &str) -> &str {
    advice(text, "")
}
