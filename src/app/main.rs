//! The `theorycheck` command.

/// Every step of a formula makes and drops a column. With the system's allocator, that costs many page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    theorycheck::main()
}
