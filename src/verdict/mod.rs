//! Decides the verdict.

pub mod fold;

pub use fold::{PathVerdict, Verdict};
