//! What a rule can read, derived from the types that the engine serialises for it.
//!
//! Invariant: no fact is listed by hand. A new field is checked and documented once it exists.

#[cfg(feature = "cli")]
mod reference;
mod shape;

use std::sync::LazyLock;

#[cfg(feature = "cli")]
pub use reference::reference;
pub use shape::Shape;

use super::context::{PathDecided, ScopeDecided};
use crate::verdict::{PathView, ScopeView};

/// The shapes of `scope` and of one of `paths`.
pub struct Facts {
    pub scope: Shape,
    pub path: Shape,
}

/// What the rules that bear on the verdict read.
pub static UNDECIDED: LazyLock<Facts> =
    LazyLock::new(|| Facts { scope: Shape::of::<ScopeView>(), path: Shape::of::<PathView>() });

/// What the other rules read, which includes the verdict.
pub static DECIDED: LazyLock<Facts> = LazyLock::new(|| Facts {
    scope: UNDECIDED.scope.or(&Shape::of::<ScopeDecided>()),
    path: UNDECIDED.path.or(&Shape::of::<PathDecided>()),
});
