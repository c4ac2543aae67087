//! Keeps a signal from leaving temporary files and folders behind.
//!
//! A signal ends the process without running any destructor, so a thread waits for one, removes
//! what is staged, and then lets the signal take its course.

use std::sync::Once;

/// To be called before anything is staged.
pub fn watch() {
    static WATCH: Once = Once::new();
    WATCH.call_once(watch_signals);
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

    let ignored = ignored_signals();
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ];
    let watched = fatal.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(watched) else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let staged = crate::api::staging::staged();
        for path in staged.iter() {
            let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

#[cfg(not(unix))]
fn watch_signals() {}

/// One bit for each signal that this process was told to ignore, as by `nohup`. Watching such a
/// signal would make it fatal again.
#[cfg(unix)]
fn ignored_signals() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}
