//! Runs the collection script: on this machine, and on a made-up one with stand-ins for the tools.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use gdsdoctor::{Analysis, Input, Report, Verdict};

const STAND_INS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins");
const COUNTING: &str = "sys/module/nvidia_fs/parameters/rw_stats_enabled";
/// Every secret in the stand-ins holds this.
const SECRET: &str = "HUSH";

fn gdsdoctor() -> Command {
    Command::new(env!("CARGO_BIN_EXE_gdsdoctor"))
}

fn script() -> String {
    String::from_utf8(gdsdoctor().args(["collect", "--print-script"]).output().unwrap().stdout).unwrap()
}

fn installed(program: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).map(|folder| folder.join(program)).find(|file| file.exists());
    if found.is_none() {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

/// A folder with its own /proc, /sys, /etc and /dev, and a script that reads those.
struct Machine {
    root: tempfile::TempDir,
    shell: PathBuf,
}

impl Machine {
    fn new() -> Machine {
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
    fn for_each_shell() -> impl Iterator<Item = Machine> {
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

    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.shell);
        command.args(["collect.sh", "-o", "out.tar.gz"]).args(args).current_dir(self.root.path()).env_clear();
        command.env("PATH", format!("{}:{STAND_INS}/bin", self.path("bin").display()));
        command.env("MACHINE", self.root.path()).env("TMPDIR", self.path("tmp"));
        command.env("CUFILE_ENV_LOGIN", SECRET);
        command
    }

    fn collect(&self, args: &[&str], modes: &[(&str, &str)]) -> Report {
        let output = self.command(args).envs(modes.iter().copied()).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        self.assert_as_found();
        let text = self.bundle_text();
        assert_eq!(text.lines().find(|line| line.contains(SECRET)), None);
        analyze(&self.path("out.tar.gz"))
    }

    fn bundle_text(&self) -> String {
        let mut bytes = Vec::new();
        let archive = fs::File::open(self.path("out.tar.gz")).unwrap();
        flate2::read::GzDecoder::new(archive).read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn assert_as_found(&self) {
        assert_eq!(self.read(COUNTING), "0\n");
        assert!(!self.path("cufile.log").exists());
        for folder in ["data", "tmp"] {
            assert_eq!(fs::read_dir(self.path(folder)).unwrap().count(), 0, "something is left in {folder}");
        }
    }
}

fn analyze(bundle: &Path) -> Report {
    Analysis::new().input(Input::path(bundle)).run().unwrap()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn wait_until(is_done: impl Fn() -> bool) {
    let polls = (0..6000).find(|_| is_done() || (std::thread::sleep(Duration::from_millis(10)), false).1);
    assert!(polls.is_some(), "it never happened");
}

#[test]
fn passes_shellcheck() {
    let Some(shellcheck) = installed("shellcheck") else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, script()).unwrap();
    let output = Command::new(shellcheck).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

#[test]
fn collects_this_machine() {
    let folder = tempfile::tempdir().unwrap();
    let output = gdsdoctor().args(["collect", "--timeout", "10"]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    let report = analyze(&folder.path().join(String::from_utf8_lossy(&output.stdout).trim()));
    assert!(report.artifacts.iter().any(|artifact| artifact.kind == "mount-table"));
    let in_manifest = report.artifacts.iter().filter(|artifact| artifact.file.ends_with("manifest.tsv"));
    assert_eq!(in_manifest.map(|artifact| &artifact.kind[..]).collect::<Vec<_>>(), ["manifest"]);
}

#[test]
fn proves_a_direct_path_in_every_shell() {
    for machine in Machine::for_each_shell() {
        let report = machine.collect(&["--prove", "data"], &[]);
        assert_eq!(report.summary.verdict, Verdict::Proven, "{}", report.summary.headline);
        assert!(!report.findings.iter().any(|finding| finding.rule == "observations-conflict"));
        let used = machine.read("config-used.json");
        for setting in ["\"allow_compat_mode\": false", "\"cufile_stats\": 3", "\"INFO\"", "8192", SECRET] {
            assert!(used.contains(setting), "{setting} is not in {used}");
        }
    }
}

#[test]
fn the_temporary_configuration_is_valid_json() {
    let nested = r#"{"fs": {"properties": {"level": "a//b"}}, "properties": {}, "logging": {"dir": "/"}}"#;
    for site in [None, Some(nested)] {
        let machine = Machine::new();
        let file = machine.path("etc/cufile.json");
        site.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
        machine.collect(&["--prove", "data"], &[]);
        let mut wanted: serde_json::Value = serde_json::from_str(site.unwrap_or("{}")).unwrap();
        wanted["properties"]["allow_compat_mode"] = false.into();
        wanted["profile"]["cufile_stats"] = 3.into();
        wanted["logging"]["level"] = "INFO".into();
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&machine.read("config-used.json")).unwrap(),
            wanted
        );
    }
}

#[test]
fn a_test_that_fails_or_falls_back_is_blocked() {
    for mode in ["fail", "posix"] {
        let report = Machine::new().collect(&["--prove", "data"], &[("GDSIO", mode)]);
        assert_eq!(report.summary.verdict, Verdict::Blocked, "{mode}: {}", report.summary.headline);
    }
}

#[test]
fn without_a_test_gdscheck_decides() {
    for (mode, verdict) in [("", Verdict::Ready), ("hang", Verdict::Unknown), ("fail", Verdict::Blocked)] {
        let machine = Machine::new();
        let stats = "proc/driver/nvidia-fs/stats";
        fs::write(machine.path(stats), machine.read(stats).replace("=100", "=0")).unwrap();
        let report = machine.collect(&["--timeout", "2"], &[("GDSCHECK", mode)]);
        assert_eq!(report.summary.verdict, verdict, "{mode}: {}", report.summary.headline);
        assert_eq!(machine.bundle_text().contains("\t124\tgdscheck -p"), mode == "hang");
    }
}

#[test]
fn a_test_that_hangs_is_ended_and_proves_nothing() {
    let report = Machine::new().collect(&["--prove", "data", "--timeout", "2"], &[("GDSIO", "hang")]);
    assert_eq!(report.summary.verdict, Verdict::Unknown, "{}", report.summary.headline);
}

#[test]
fn a_signal_undoes_the_test() {
    for (machine, (signal, code)) in
        Machine::for_each_shell().zip([("HUP", 129), ("TERM", 143), ("TERM", 143)])
    {
        let mut command = machine.command(&["--prove", "data"]);
        let mut script = command.env("GDSIO", "hang").stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| machine.read("hanging").ends_with('\n'));
        assert_eq!(machine.read(COUNTING), "1\n");
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", script.id())]).status().unwrap();
        assert_eq!(script.wait().unwrap().code(), Some(code));
        machine.assert_as_found();
        assert!(!machine.path("out.tar.gz").exists());
        let state = format!("/proc/{}/stat", machine.read("hanging").trim());
        wait_until(|| fs::read_to_string(&state).map_or(true, |state| state.contains(") Z ")));
    }
}

#[test]
fn finds_a_pod_without_devices_in_every_shell() {
    for machine in Machine::for_each_shell() {
        let report = machine.collect(&["--pod", "vision/resnet-0"], &[]);
        assert_eq!(report.summary.cause.as_deref(), Some("gds-devices-missing"));
        assert!(report.paths.iter().all(|path| path.scope == "pod/vision/resnet-0/trainer"));
        for kind in ["pod", "pvc", "pv", "mount-table", "cufile-json", "gdscheck"] {
            assert!(report.artifacts.iter().any(|artifact| artifact.kind == kind), "no {kind}");
        }
        let text = machine.bundle_text();
        assert!(
            text.contains("value: WARN") && text.contains("scc: restricted-v2") && !text.contains("pvc ../")
        );
    }
}

#[test]
fn copes_with_a_container_without_a_shell_and_a_cluster_that_refuses() {
    let pod = ["--pod", "vision/resnet-0", "--timeout", "2"];
    let report = Machine::new().collect(&pod, &[("CLUSTER", "no-shell")]);
    assert_eq!(report.summary.cause.as_deref(), Some("gds-devices-missing"));
    for mode in ["denied", "hang"] {
        let report = Machine::new().collect(&pod, &[("CLUSTER", mode)]);
        assert_eq!(report.summary.verdict, Verdict::Unknown, "{mode}: {}", report.summary.headline);
    }
}

#[test]
fn hostile_names_and_paths_stay_arguments() {
    let machine = Machine::new();
    for pod in ["a/b;mkdir pwned", "a/$(mkdir pwned)", "a/--all", "../b", "a/b/c", "a/*", "b"] {
        assert_eq!(machine.command(&["--pod", pod]).output().unwrap().status.code(), Some(2), "{pod}");
    }
    let folder = machine.path("data/-it's \"a\" $(mkdir pwned) `mkdir pwned`; *");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("test.bin"), "mine").unwrap();
    assert!(machine.command(&["--prove", folder.to_str().unwrap()]).output().unwrap().status.success());
    assert_eq!(analyze(&machine.path("out.tar.gz")).summary.verdict, Verdict::Proven);
    assert_eq!(fs::read_to_string(folder.join("test.bin")).unwrap(), "mine");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert!(!machine.path("pwned").exists());
}

#[test]
fn a_dry_run_and_a_refusal_change_nothing() {
    let machine = Machine::new();
    let output = machine.command(&["--dry-run", "--prove", "data", "--pod", "a/b"]).output().unwrap();
    let listed = String::from_utf8_lossy(&output.stdout);
    assert!(["uname -a", "gdsio -f", "oc -n a get pod b -o yaml"].iter().all(|line| listed.contains(line)));
    assert!(!machine.path("out.tar.gz").exists());
    fs::write(machine.path("out.tar.gz"), "earlier").unwrap();
    assert!(stderr(&machine.command(&["--prove", "data"]).output().unwrap()).contains("already exists"));
    assert_eq!(machine.read("out.tar.gz"), "earlier");
    machine.assert_as_found();
}
