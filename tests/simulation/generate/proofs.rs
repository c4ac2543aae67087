//! Nodes whose owner does everything right, with each kind of proof that the contract accepts.

use super::{fault, mounts, setup, working_filesystems};
use crate::dice::Dice;
use crate::machine::{Machine, Setup};
use crate::world::*;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Proof {
    CounterPair,
    CounterReset,
    LoneCounters,
    Statistics,
    LoggedStatistics,
    Submissions,
    SparseRise,
    /// gdscheck shows that fallback is off, and a test succeeds.
    FallbackOff,
    /// The same by another config file, which is shown, and named on the test's command line.
    FallbackOffInline,
    /// The same by an exported variable.
    FallbackOffExported,
}

use Proof::*;

impl Proof {
    /// The proofs that the mount's route can give.
    fn possible_on(mount: &Mount) -> Vec<Proof> {
        let mut proofs =
            vec![Statistics, LoggedStatistics, FallbackOff, FallbackOffInline, FallbackOffExported];
        if mount.uses_nvfs() {
            proofs.extend([CounterPair, CounterPair, CounterReset, LoneCounters, Submissions, SparseRise]);
        }
        proofs
    }

    /// Whether it names the file. Without that it cannot prove a path that only `--path` names.
    fn names_the_file(self) -> bool {
        !matches!(self, LoneCounters | Statistics | LoggedStatistics)
    }

    /// Whether it can speak for writes on this mount.
    fn covers_writes(self, mount: &Mount) -> bool {
        match self {
            SparseRise => false,
            FallbackOff | FallbackOffInline | FallbackOffExported => mount.filesystem != Filesystem::Weka,
            _ => true,
        }
    }
}

/// A world in which every node proves the one mount that they have.
pub fn world(hosts: impl Iterator<Item = String>, dice: &mut Dice) -> World {
    let filesystem = working_filesystems(dice)[0];
    let mount = mounts(&[filesystem], dice)[0];
    let mut named = true;
    let mut nodes = Vec::new();
    for host in hosts {
        let proof = dice.pick(&Proof::possible_on(&mount));
        named &= proof.names_the_file();
        nodes.push(history(host, mount, proof, dice));
    }
    World { plot: Plot::WholeProof, nodes, target: (named && dice.chance(30)).then_some(0) }
}

fn history(host: String, mount: Mount, proof: Proof, dice: &mut Dice) -> Node {
    let system = if proof == FallbackOff { Fallback::Off } else { Fallback::Allowed };
    let setup =
        Setup { fallback: [system, Fallback::Off], counting: proof != SparseRise, ..setup(false, dice) };
    let mut machine = Machine::boot(host, setup, vec![mount]);
    machine.node.story.push(format!("the proof is {proof:?}"));

    // Only I/O on the same target and in the same direction supersedes a failure.
    let retest = proof.names_the_file() && proof.covers_writes(&mount) && dice.chance(40);
    if retest {
        fail_and_mend(&mut machine, dice);
    }
    let directions: &[Direction] = match proof.covers_writes(&mount) {
        true if retest || dice.chance(50) => &[Direction::Write, Direction::Read],
        true if dice.chance(30) => &[Direction::Write],
        _ => &[Direction::Read],
    };
    machine.list_mounts();
    machine.gdscheck();
    prove(&mut machine, proof, directions, dice);
    machine.node.separable =
        !retest && matches!(proof, CounterPair | LoneCounters | Statistics | LoggedStatistics);
    machine.node
}

/// Shows a fault at work, and mends it. The logs are read before the repair, because an error with
/// nothing after it in the log has no known order against a later test in the session.
fn fail_and_mend(machine: &mut Machine, dice: &mut Dice) {
    let forced = dice.chance(20);
    let sound = machine.setup.fallback[ConfigFile::System as usize];
    if forced {
        machine.unseen(|machine| machine.edit_config(ConfigFile::System, Fallback::Forced));
    } else {
        machine.break_mount(0, fault(&machine.node.mounts[0], dice));
    }
    machine.list_mounts();
    machine.gdscheck();
    machine.read_counters();
    machine.run(&[Job::new(Program::GDSIO, 0, dice.pick(&Direction::BOTH))]);
    machine.read_counters();
    if dice.chance(60) {
        machine.show_log();
    }
    if dice.chance(30) {
        machine.show_kernel_log();
    }
    if forced { machine.edit_config(ConfigFile::System, sound) } else { machine.fix_mount(0) }
}

/// Prepares the measurement, runs a job in each direction, and reads the result.
fn prove(machine: &mut Machine, proof: Proof, directions: &[Direction], dice: &mut Dice) {
    match proof {
        CounterPair | SparseRise => machine.read_counters(),
        CounterReset => machine.reset_counters(),
        FallbackOffInline => machine.show_config(ConfigFile::Other),
        FallbackOffExported => {
            machine.export_other_config();
            machine.gdscheck();
        }
        LoneCounters | Statistics | LoggedStatistics | Submissions | FallbackOff => {}
    }
    for &direction in directions {
        let test = Job { mib: dice.pick(&[64, 1024]), ..Job::new(Program::GDSIO, 0, direction) };
        let application = Job { program: Program::Application(Pattern::Plain), ..test };
        match proof {
            LoneCounters => machine.unseen(|machine| machine.run(&[application])),
            LoggedStatistics => {
                machine.unseen(|machine| machine.run(&[Job { log_level: LogLevel::Info, ..application }]));
            }
            Statistics => machine.run(&[application]),
            Submissions => machine.run(&[Job { log_level: LogLevel::Debug, ..test }]),
            SparseRise => machine.run(&[Job { sparse: true, ..test }]),
            FallbackOffInline => machine.run(&[Job { variable: Some(Variable::OtherConfig), ..test }]),
            CounterPair | CounterReset | FallbackOff | FallbackOffExported => machine.run(&[test]),
        }
    }
    match proof {
        CounterPair | CounterReset | LoneCounters | SparseRise => machine.read_counters(),
        LoggedStatistics | Submissions => machine.show_log(),
        Statistics | FallbackOff | FallbackOffInline | FallbackOffExported => {}
    }
}
