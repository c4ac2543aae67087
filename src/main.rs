//! The `gdsdoctor` command.

fn main() -> std::process::ExitCode {
    gdsdoctor::main()
}
