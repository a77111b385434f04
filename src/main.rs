//! The `tbbs` command.

fn main() -> std::process::ExitCode {
    tbbs::unstable::main()
}
