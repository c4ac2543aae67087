//! The properties, and what can be said of each.

use super::risk::AcceptedRisk;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// Neither a path nor the bundle is `proven` unless the deciding I/O was direct. That is the latest
    /// I/O in each direction, on that target, of which the bundle shows any trace.
    NoFalseProof,
    /// A healthy world is never `blocked`.
    NoFalseAlarm,
    /// A whole, undamaged proof gives `proven`.
    WholeProofProves,
    /// Other meaningless names, or a harmless command, change no verdict.
    DisguiseChangesNothing,
    /// The analysis does not panic.
    NoPanic,
}

pub enum Judgement {
    Sound,
    /// Wrong, in a way that the contract accepts.
    Excused(AcceptedRisk),
    /// Wrong, and why.
    Broken(String),
}

impl Judgement {
    /// Sound if a condition holds, and otherwise broken for this reason.
    pub fn require(holds: bool, reason: &str) -> Judgement {
        if holds { Judgement::Sound } else { Judgement::Broken(reason.to_owned()) }
    }

    /// The worst of several. It is sound if there are none.
    pub fn worst(judgements: impl IntoIterator<Item = Judgement>) -> Judgement {
        let worst = judgements.into_iter().max_by_key(|judgement| match judgement {
            Judgement::Sound => 0,
            Judgement::Excused(_) => 1,
            Judgement::Broken(_) => 2,
        });
        worst.unwrap_or(Judgement::Sound)
    }

    /// Says in the reason what was judged.
    pub fn about(self, subject: &str) -> Judgement {
        match self {
            Judgement::Broken(reason) => Judgement::Broken(format!("{subject}: {reason}")),
            other => other,
        }
    }
}
