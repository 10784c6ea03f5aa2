//! The `theorycheck` command.

/// A formula's every step makes and drops a column, which the system's allocator pays for in page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    theorycheck::main()
}
