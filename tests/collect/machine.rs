//! A made-up machine for the collection script, with stand-ins for the tools.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use gdsdoctor::{Analysis, Input, Report};

const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins");
pub const COUNTING: &str = "sys/module/nvidia_fs/parameters/rw_stats_enabled";
/// Every secret in the stand-ins holds this.
pub const SECRET: &str = "HUSH";

pub fn gdsdoctor() -> Command {
    Command::new(env!("CARGO_BIN_EXE_gdsdoctor"))
}

pub fn script() -> String {
    String::from_utf8(gdsdoctor().args(["collect", "--print-script"]).output().unwrap().stdout).unwrap()
}

pub fn installed(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.exists());
    if found.is_none() {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

/// A folder with its own /proc, /sys, /etc and /dev, and a script that reads those.
pub struct Machine {
    root: tempfile::TempDir,
    shell: PathBuf,
}

impl Machine {
    pub fn new() -> Machine {
        let root = tempfile::tempdir().unwrap();
        let copied =
            Command::new("cp").arg("-R").arg(format!("{STAND_INS}/machine/.")).arg(root.path()).status();
        assert!(copied.unwrap().success());
        let machine = Machine { root, shell: "sh".into() };
        for folder in ["bin", "data", "tmp", "proc/self"] {
            fs::create_dir(machine.path(folder)).unwrap();
        }
        let root = machine.root.path().display();
        let mounts = format!(
            "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n\
             30 20 0:50 / {root}/data rw - nfs nas:/sets rw,vers=3,hard,proto=rdma,port=20049,addr=192.0.2.9\n"
        );
        fs::write(machine.path("proc/self/mountinfo"), mounts).unwrap();
        let system = regex::Regex::new("([ =-])/(proc/|sys/|etc/|dev/nvidia)").unwrap();
        let script = system.replace_all(&script(), format!("${{1}}{root}/$2")).into_owned();
        // Only these programs are found, so that the real machine's devices and logs stay out.
        fs::write(machine.path("collect.sh"), script.replace("PATH=$PATH:$d", ":")).unwrap();
        let programs = "awk cat cp date dirname env grep gzip id ls mkdir mktemp mv rm rmdir sed setsid sh sleep \
            tail tar tr uname wc";
        for program in programs.split_whitespace().filter_map(installed) {
            symlink(&program, machine.path("bin").join(program.file_name().unwrap())).unwrap();
        }
        machine
    }

    /// One for each shell that is installed. BusyBox's also has BusyBox's awk and sed.
    pub fn for_each_shell() -> impl Iterator<Item = Machine> {
        ["dash", "bash", "busybox"].into_iter().filter_map(installed).map(|shell| {
            let mut machine = Machine::new();
            let applets: &[&str] = if shell.ends_with("busybox") { &["sh", "awk", "sed"] } else { &["sh"] };
            for applet in applets.iter().map(|applet| machine.path("bin").join(applet)) {
                fs::remove_file(&applet).unwrap();
                symlink(&shell, applet).unwrap();
            }
            machine.shell = machine.path("bin/sh");
            machine
        })
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.shell);
        command
            .arg(self.path("collect.sh"))
            .args(["-o", "out.tar.gz"])
            .args(args)
            .current_dir(self.root.path())
            .env_clear();
        command.env("PATH", format!("{}:{STAND_INS}/bin", self.path("bin").display()));
        command.env("MACHINE", self.root.path()).env("TMPDIR", self.path("tmp"));
        command.env("CUFILE_ENV_LOGIN", SECRET);
        command
    }

    pub fn collect(&self, args: &[&str], modes: &[(&str, &str)]) -> Report {
        self.collect_ending(0, args, modes)
    }

    pub fn collect_ending(&self, code: i32, args: &[&str], modes: &[(&str, &str)]) -> Report {
        let output = self.command(args).envs(modes.iter().copied()).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{}", stderr(&output));
        self.assert_as_found();
        let text = self.bundle_text();
        assert_eq!(text.lines().find(|line| line.contains(SECRET)), None);
        analyze(&self.path("out.tar.gz"))
    }

    pub fn bundle_text(&self) -> String {
        let mut bytes = Vec::new();
        let archive = fs::File::open(self.path("out.tar.gz")).unwrap();
        flate2::read::GzDecoder::new(archive).read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn assert_as_found(&self) {
        assert_eq!(self.read(COUNTING), "0\n");
        assert!(!self.path("cufile.log").exists());
        for folder in ["data", "tmp"] {
            assert_eq!(fs::read_dir(self.path(folder)).unwrap().count(), 0, "something is left in {folder}");
        }
    }
}

/// The report on a bundle, in which every file has to be recognised.
pub fn analyze(bundle: &Path) -> Report {
    let report = Analysis::new().input(Input::path(bundle)).run().unwrap();
    let facts = gdsdoctor().arg("facts").arg(bundle).output().unwrap().stdout;
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&facts).unwrap()["unrecognised"],
        serde_json::json!([])
    );
    report
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
