//! The `tbbs` command.

fn main() -> std::process::ExitCode {
    tbbs::Catalogue::built_in().main()
}
