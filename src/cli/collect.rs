//! `gdsdoctor collect`

use std::ffi::OsString;
use std::process::Command;

use super::output;
use crate::Error;

/// The script checks the values, so that it says the same when it is run without gdsdoctor.
#[derive(clap::Args)]
pub struct Args {
    /// Print the POSIX sh script, for a machine without gdsdoctor. It takes the other options
    #[arg(long, exclusive = true)]
    print_script: bool,
    /// A new archive, a directory for it, or - for standard output [default: .]
    #[arg(short, long, value_name = "PATH")]
    output: Option<OsString>,
    /// Collect this pod through oc or kubectl, and not this machine
    #[arg(long, value_name = "NAMESPACE/NAME")]
    pod: Vec<OsString>,
    /// With --pod, collect this machine as well
    #[arg(long)]
    node: bool,
    /// Write and read 64 MiB in this directory with gdsio, with fallback off; repeatable
    #[arg(long, value_name = "DIR")]
    prove: Vec<OsString>,
    /// The GPU for --prove [default: 0]
    #[arg(long, value_name = "INDEX", requires = "prove")]
    gpu: Option<OsString>,
    /// When run inside a container: pod/NAMESPACE/NAME/CONTAINER or container/NAME
    #[arg(long)]
    scope: Option<OsString>,
    /// Where gdscheck and gdsio are, if not on PATH or under /usr/local/cuda*
    #[arg(long, value_name = "DIR")]
    tools: Option<OsString>,
    /// The limit for each command [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<OsString>,
    /// List the commands, and run none
    #[arg(long)]
    dry_run: bool,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Result<u8, Error> {
    let script = crate::collection_script();
    if args.print_script {
        return output::print(&script).map(|()| 0);
    }
    // A search of PATH hangs if an entry is on a dead mount, and so does a shell that starts by
    // checking these two variables. The script itself steers clear of such mounts.
    let mut shell = Command::new("/bin/sh");
    shell.env_remove("PWD").env_remove("OLDPWD");
    shell.args(["-c", &script, "gdsdoctor-collect"]);
    for (option, values) in [
        ("--output", args.output.as_slice()),
        ("--pod", &args.pod),
        ("--prove", &args.prove),
        ("--gpu", args.gpu.as_slice()),
        ("--scope", args.scope.as_slice()),
        ("--tools", args.tools.as_slice()),
        ("--timeout", args.timeout.as_slice()),
    ] {
        for value in values {
            shell.arg(option).arg(value);
        }
    }
    let flags = [("--node", args.node), ("--dry-run", args.dry_run), ("--quiet", args.quiet)];
    shell.args(flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag));
    Err(Error::usage(
        format!("cannot run /bin/sh: {}", become_process(shell)),
        "write the script with --print-script, and run it on the machine in question",
    ))
}

/// The shell takes this process's place, so that a signal reaches the script and it cleans up.
#[cfg(unix)]
fn become_process(mut command: Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn become_process(_: Command) -> std::io::Error {
    std::io::ErrorKind::Unsupported.into()
}
