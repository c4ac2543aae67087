//! Stand-ins for names and addresses.

use crate::analyze::Examined;
use crate::model::{Comparison, Report};

pub fn report(_report: &Report, _examined: &Examined) -> Report {
    unimplemented!()
}

pub fn comparison(_comparison: &Comparison, _sides: &[Examined]) -> Comparison {
    unimplemented!()
}
