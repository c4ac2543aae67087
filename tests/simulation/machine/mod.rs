//! A node that can be operated. Each action changes its state, and adds to the customer's session.

mod cufile;

use crate::render::{self, Block, Line, Mark};
use crate::world::*;

/// What is installed and configured on a node.
#[derive(Debug, Clone, Copy)]
pub struct Setup {
    pub release: Release,
    /// Indexed by [`ConfigFile`].
    pub fallback: [Fallback; 2],
    pub weka_writes: bool,
    pub counting: bool,
}

pub struct Machine {
    pub node: Node,
    pub setup: Setup,
    counters: Reading,
    /// The config that the customer's shell selects.
    shell_config: ConfigFile,
    cufile_log: Vec<Line>,
    kernel_log: Vec<Line>,
    tick: Tick,
}

impl Machine {
    pub fn boot(host: String, setup: Setup, mounts: Vec<Mount>) -> Machine {
        let mut story = vec![format!("{setup:?}")];
        story.extend(mounts.iter().map(|mount| {
            format!(
                "{} is {:?}{}",
                mount.point,
                mount.filesystem,
                if mount.p2pdma { " by P2PDMA" } else { "" }
            )
        }));
        let (runs, readings, counter_changes, session) = Default::default();
        Machine {
            node: Node { host, mounts, runs, readings, counter_changes, session, story, separable: false },
            setup,
            counters: Reading { counting: setup.counting, ..Reading::default() },
            shell_config: ConfigFile::System,
            cufile_log: Vec::new(),
            kernel_log: render::logs::module_loaded(),
            tick: 0,
        }
    }

    /// Does something outside the customer's session. Only its effects can be seen.
    pub fn unseen(&mut self, action: impl FnOnce(&mut Machine)) {
        let (typed, told) = (self.node.session.len(), self.node.story.len());
        action(self);
        self.node.session.truncate(typed);
        self.node.story[told..].iter_mut().for_each(|event| event.push_str(" (unseen)"));
    }

    pub fn list_mounts(&mut self) {
        self.enter(render::host::mount_table(&self.node.mounts));
    }

    pub fn gdscheck(&mut self) {
        self.enter(render::gdscheck::report(&self.setup, &self.node.mounts, self.shell_config));
    }

    pub fn show_config(&mut self, file: ConfigFile) {
        self.enter(render::host::config(&self.setup, &self.node.mounts, file));
    }

    pub fn show_log(&mut self) {
        self.enter(Block::new(Line::new("cat cufile.log"), self.cufile_log.clone()));
    }

    pub fn show_kernel_log(&mut self) {
        self.enter(Block::new(Line::new("dmesg | grep -i nvidia.fs"), self.kernel_log.clone()));
    }

    pub fn read_counters(&mut self) {
        self.enter(render::counters::stats(self.node.readings.len(), &self.counters, self.setup.release));
        self.node.readings.push(self.counters);
    }

    pub fn reset_counters(&mut self) {
        self.change_counters(Line::new("echo 1 > /proc/driver/nvidia-fs/stats").marked(Mark::Reset));
        self.zero_counters();
    }

    pub fn set_counting(&mut self, on: bool) {
        let command = format!("echo {} > /sys/module/nvidia_fs/parameters/rw_stats_enabled", u8::from(on));
        self.change_counters(Line::new(command).marked(Mark::CountingSwitched));
        self.counters.counting = on;
    }

    /// Loses the counters, the kernel log and the shell's variables. cufile.log stays.
    pub fn reboot(&mut self) {
        self.change_counters(Line::new("reboot").marked(Mark::Reset));
        self.zero_counters();
        self.counters.counting = self.setup.counting;
        self.kernel_log = render::logs::module_loaded();
        self.shell_config = ConfigFile::System;
    }

    pub fn export_other_config(&mut self) {
        let command = format!("export CUFILE_ENV_PATH_JSON={}", ConfigFile::Other.path());
        self.act(Line::new(command).marked(Mark::Export));
        self.shell_config = ConfigFile::Other;
    }

    pub fn edit_config(&mut self, file: ConfigFile, fallback: Fallback) {
        self.act(Line::new(format!("vi {}", file.path())).marked(Mark::Edit(file)));
        self.note(format!("{file:?} config is now {fallback:?}"));
        self.setup.fallback[file as usize] = fallback;
    }

    /// A fault appears by itself, as after an automatic update. No command shows it.
    pub fn break_mount(&mut self, id: MountId, fault: Fault) {
        let mount = &mut self.node.mounts[id];
        (mount.fault, mount.ever_faulty) = (Some(fault), true);
        let point = mount.point;
        self.note(format!("{point} gets {fault:?}"));
    }

    /// Mends the mount's fault, if it has one.
    pub fn fix_mount(&mut self, id: MountId) {
        let Some(fault) = self.node.mounts[id].fault.take() else { return };
        let mount = self.node.mounts[id];
        self.note(format!("{} is mended", mount.point));
        self.act(Line::new(render::host::repair(&mount, fault)));
        if fault == Fault::NoHooks {
            self.reboot();
        }
    }

    /// Runs jobs side by side.
    pub fn run(&mut self, jobs: &[Job]) {
        self.tick += 1;
        let runs: Vec<Run> = jobs.iter().map(|job| self.execute(*job)).collect();
        let (release, mounts) = (self.setup.release, &self.node.mounts);
        // Every process starts before any ends, in the session and in the log alike, since that is
        // how a reader can tell that they overlap.
        let launches = runs.iter().flat_map(|run| render::jobs::launch(run, &mounts[run.job.mount]));
        let statistics = runs.iter().filter_map(|run| render::statistics::query(run, mounts, release));
        let tick = self.tick;
        self.node.session.extend(launches.chain(statistics).map(|block| Block { tick, ..block }));
        self.cufile_log.extend(render::logs::cufile(&runs, mounts, release));
        self.kernel_log.extend(runs.iter().flat_map(render::logs::kernel));
    }

    fn execute(&mut self, job: Job) -> Run {
        let config = match job.variable {
            Some(Variable::OtherConfig) => ConfigFile::Other,
            _ => self.shell_config,
        };
        let mount = self.node.mounts[job.mount];
        let fate = cufile::fate(&job, &mount, &self.setup, config);
        let mut run = Run { id: self.node.runs.len(), job, tick: self.tick, config, fate, counted_in: None };
        if mount.uses_nvfs() {
            cufile::count(&mut run, &mut self.counters);
        }
        let Job { program, direction, mib, .. } = job;
        self.note(format!(
            "pid {} {program:?} {direction:?} {mib} MiB on {}: {fate:?}",
            run.pid(),
            mount.point
        ));
        self.node.runs.push(run);
        run
    }

    fn zero_counters(&mut self) {
        let Reading { counting, epoch, .. } = self.counters;
        self.counters = Reading { counting, epoch: epoch + 1, ..Reading::default() };
    }

    fn change_counters(&mut self, command: Line) {
        self.act(command);
        self.node.counter_changes.push(self.tick);
    }

    /// Types a command that changes something and prints nothing.
    fn act(&mut self, command: Line) {
        let text = command.text.clone();
        self.enter(Block::new(command, Vec::new()));
        self.note(text);
    }

    fn enter(&mut self, block: Block) {
        self.tick += 1;
        self.node.session.push(Block { tick: self.tick, ..block });
    }

    fn note(&mut self, event: String) {
        self.node.story.push(format!("t{}: {event}", self.tick));
    }
}
