//! Decides whether I/O took a direct route, and folds that into verdicts and causes.
//!
//! To audit `proven`, read these in order:
//!
//! 1. `sources` turns each artifact that speaks of I/O into evidence.
//! 2. `attribution` enters the evidence under the paths that it is about.
//! 3. `weigh` gives each entry of the ledger its ruling.
//! 4. `proof` makes a proof from the rulings.
//! 5. `decision` has the table that gives a path its verdict, and `fold` carries it to the bundle.
//!
//! Invariant: no evidence is dropped, no rule can make a proof, and what is not known fails closed.

mod attribution;
mod decision;
mod evidence;
pub mod fold;
mod ledger;
mod nesting;
mod proof;
mod proportion;
mod ranking;
mod site;
mod sources;
mod view;
mod weigh;

pub use decision::{Hearing, PathVerdict, Verdict};
pub use evidence::{Basis, Evidence, Flaw, Ruling, Shows, Source};
pub use ledger::{Entered, Ledger};
pub use ranking::Rank;
pub use site::Site;
pub use view::{PathView, ScopeView};
