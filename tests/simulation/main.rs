//! Tests the verdict against simulated worlds whose truth is known.
//!
//! A seed makes a world (`generate`, `machine`): nodes on which jobs ran, and what each command printed
//! (`render`). A customer sends a part of that, often damaged (`send`). The `oracle` compares the
//! analysis with the truth. It knows the contract of the verdict, and nothing of how the analysis works.
//!
//! ```text
//! cargo test --test simulation                                  # 300 worlds
//! GDSDOCTOR_WORLDS=100000 cargo test --release --test simulation -- --nocapture
//! GDSDOCTOR_SEED=17 cargo test --test simulation -- --nocapture   # one world, with its files
//! ```
//!
//! With both variables, the seeds count up from `GDSDOCTOR_SEED`.

mod dice;
mod generate;
mod machine;
mod oracle;
mod render;
mod runner;
mod send;
mod trial;
mod world;

/// How many worlds `cargo test` tries.
const QUICK_RUN: u64 = 300;

#[test]
fn no_world_breaks_a_property() {
    let seed = number_in("GDSDOCTOR_SEED");
    let worlds = number_in("GDSDOCTOR_WORLDS").unwrap_or(if seed.is_some() { 1 } else { QUICK_RUN });
    let first = seed.unwrap_or(0);
    let tally = runner::run(first..first + worlds);
    println!("{tally}");
    assert!(tally.is_clean(), "a property is broken: GDSDOCTOR_SEED=N replays one world");
    tally.assert_varied();
}

/// The value of an environment variable, if it is set.
fn number_in(variable: &str) -> Option<u64> {
    let value = std::env::var(variable).ok()?;
    Some(value.parse().unwrap_or_else(|_| panic!("{variable} must be a number, and is {value:?}")))
}
