//! The history of a node whose owner follows no procedure: tests, changes and looks, in any order.

use super::{fallback, fault};
use crate::dice::Dice;
use crate::machine::Machine;
use crate::world::*;

/// Lives through a few rounds of change and test. Only a `troubled` node gets faults.
pub fn history(mut machine: Machine, troubled: bool, dice: &mut Dice) -> Node {
    // Old direct I/O leaves counts behind, which outlast a fault that comes later.
    if dice.chance(45) {
        machine.run(&[neighbour(&machine, dice)]);
    }
    let rounds = dice.weighted(&[(30, 1), (40, 2), (20, 3), (10, 4)]);
    let first_bad_round = troubled.then(|| dice.below(rounds));
    for round in 0..rounds {
        if first_bad_round == Some(round) && dice.chance(85) {
            let mount = favourite_mount(&machine, dice);
            machine.break_mount(mount, fault(&machine.node.mounts[mount], dice));
        } else if round > 0 && dice.chance(30) {
            machine.fix_mount(favourite_mount(&machine, dice));
        }
        look_around(&mut machine, if round == 0 { 80 } else { 12 }, dice);
        if dice.chance(35) {
            change_something(&mut machine, troubled, dice);
        }
        test(&mut machine, troubled, dice);
        read_logs(&mut machine, if round + 1 == rounds { 50 } else { 10 }, dice);
    }
    look_around(&mut machine, 10, dice);
    machine.node
}

/// Most things happen on the first mount, so that faults and tests meet.
fn favourite_mount(machine: &Machine, dice: &mut Dice) -> MountId {
    if dice.chance(60) { 0 } else { dice.below(machine.node.mounts.len()) }
}

/// Runs each command that describes the node, `percent` times in a hundred.
fn look_around(machine: &mut Machine, percent: u32, dice: &mut Dice) {
    if dice.chance(percent) {
        machine.list_mounts();
    }
    if dice.chance(percent) {
        machine.gdscheck();
    }
    if dice.chance(percent / 2) {
        machine.show_config(dice.pick(&[ConfigFile::System, ConfigFile::System, ConfigFile::Other]));
    }
}

fn read_logs(machine: &mut Machine, percent: u32, dice: &mut Dice) {
    if dice.chance(percent) {
        machine.show_log();
    }
    if dice.chance(percent / 2) {
        machine.show_kernel_log();
    }
}

#[derive(Clone, Copy)]
enum Change {
    Export,
    Edit(ConfigFile, Fallback),
    Counting(bool),
    Reset,
    Reboot,
}

fn change_something(machine: &mut Machine, troubled: bool, dice: &mut Dice) {
    let file = dice.pick(&[ConfigFile::System, ConfigFile::System, ConfigFile::Other]);
    let edit = Change::Edit(file, fallback(troubled, dice));
    let counting = Change::Counting(dice.chance(70));
    let change = dice.weighted(&[
        (3, Change::Export),
        (4, edit),
        (2, counting),
        (2, Change::Reset),
        (1, Change::Reboot),
    ]);
    make(change, machine, dice);
}

/// Makes a change. Some are made by somebody else, outside the customer's session.
fn make(change: Change, machine: &mut Machine, dice: &mut Dice) {
    if dice.chance(20) { machine.unseen(|machine| apply(change, machine)) } else { apply(change, machine) }
}

fn apply(change: Change, machine: &mut Machine) {
    match change {
        Change::Export => machine.export_other_config(),
        Change::Edit(file, fallback) => machine.edit_config(file, fallback),
        Change::Counting(on) => machine.set_counting(on),
        Change::Reset => machine.reset_counters(),
        Change::Reboot => machine.reboot(),
    }
}

/// Runs a job or two, often between readings of the counters.
fn test(machine: &mut Machine, troubled: bool, dice: &mut Dice) {
    let measured = dice.chance(50);
    if measured {
        machine.read_counters();
    }
    if dice.chance(8) {
        make(Change::Reset, machine, dice);
    }
    for _ in 0..dice.weighted(&[(75, 1), (25, 2)]) {
        let jobs = overlapping_jobs(machine, troubled, dice);
        // A job from a scheduler is in no session, and only the logs and the counters show it.
        if dice.chance(12) { machine.unseen(|machine| machine.run(&jobs)) } else { machine.run(&jobs) }
    }
    if dice.chance(if measured { 92 } else { 25 }) {
        machine.read_counters();
    }
}

/// One job of the customer's, and whatever runs beside it.
fn overlapping_jobs(machine: &Machine, troubled: bool, dice: &mut Dice) -> Vec<Job> {
    let first = job(machine, troubled, dice);
    let mut jobs = vec![first];
    if matches!(first.program, Program::Application(_)) && dice.chance(35) {
        let mount = favourite_mount(machine, dice);
        jobs.push(Job { mount, variable: variable(troubled, dice), ..first });
    }
    if dice.chance(20) {
        jobs.push(Job { direction: first.direction, sparse: first.sparse, ..neighbour(machine, dice) });
    }
    jobs
}

fn job(machine: &Machine, troubled: bool, dice: &mut Dice) -> Job {
    Job {
        program: if dice.chance(70) { gdsio(dice) } else { application(troubled, dice) },
        mount: favourite_mount(machine, dice),
        direction: dice.pick(&Direction::BOTH),
        mib: dice.pick(&[64, 64, 256, 1024, 8192]),
        sparse: dice.chance(20),
        variable: variable(troubled, dice),
        log_level: dice.weighted(&[(7, LogLevel::Error), (2, LogLevel::Info), (1, LogLevel::Debug)]),
    }
}

fn gdsio(dice: &mut Dice) -> Program {
    use Mode::*;
    let unusual = dice.pick(&[CpuOnly, CpuGpu, CpuAsyncGpu, CpuCachedGpu, Stream, Batch, BatchStream]);
    Program::Gdsio {
        mode: if dice.chance(68) { Direct } else { unusual },
        memory: if dice.chance(10) { Memory::Host } else { Memory::Gpu },
        job_file: dice.chance(20),
    }
}

fn application(troubled: bool, dice: &mut Dice) -> Program {
    Program::Application(dice.weighted(&[
        (6, Pattern::Plain),
        (2, Pattern::Unaligned),
        (2, Pattern::Batches),
        (2 * usize::from(troubled), Pattern::SomePosixBatches),
    ]))
}

fn variable(troubled: bool, dice: &mut Dice) -> Option<Variable> {
    dice.weighted(&[
        (36, None),
        (6, Some(Variable::OtherConfig)),
        (3, Some(Variable::AllowCompat(false))),
        (2, Some(Variable::AllowCompat(true))),
        (2 * usize::from(troubled), Some(Variable::ForceCompat)),
    ])
}

/// Somebody else's job. The sizes lie on both sides of 90% of the smallest test.
fn neighbour(machine: &Machine, dice: &mut Dice) -> Job {
    let job =
        Job::new(Program::Neighbour, dice.below(machine.node.mounts.len()), dice.pick(&Direction::BOTH));
    Job { mib: dice.pick(&[1, 8, 56, 60, 2048]), ..job }
}
