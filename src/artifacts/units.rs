//! Numbers with units, as storage tools print them.

pub const KIB: f64 = 1024.0;
pub const MIB: f64 = KIB * KIB;
pub const GIB: f64 = MIB * KIB;

/// The decimal number that `text` starts with, and what follows it.
pub fn split_real(text: &str) -> Option<(f64, &str)> {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (digits, rest) = text.split_at_checked(end)?;
    Some((digits.parse().ok().filter(|value: &f64| *value < 1e30)?, rest))
}

pub fn real(text: &str) -> Option<f64> {
    split_real(text).map(|(value, _)| value)
}

/// A size such as `4G`, `86.1GiB` or `2 MiB`. These tools all mean powers of two.
pub fn bytes(text: &str) -> Option<f64> {
    let (value, unit) = split_real(text)?;
    let letter = unit.trim_start().chars().next().map(|letter| letter.to_ascii_uppercase());
    let power = (1..).zip("KMGTP".chars()).find(|(_, item)| Some(*item) == letter);
    Some(value * KIB.powi(power.map_or(0, |(power, _)| power)))
}
