//! The applications that can call cuFile: their settings and their versions.
//!
//! What they log is in the message catalog, and their variables are read with all others.

mod settings;
mod table;
mod versions;

pub use settings::{ApplicationSettings, Setting, settings_in};
pub use table::{Application, Meaning, SETTINGS};
pub use versions::{ApplicationVersions, Release};
