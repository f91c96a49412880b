//! The `foregone` command.

fn main() -> std::process::ExitCode {
    foregone_cli::run(std::env::args_os().collect()).into()
}
