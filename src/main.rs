//! The `theorycheck` command.

fn main() -> std::process::ExitCode {
    theorycheck::main()
}
