//! Finds the number of a `CUfileOpError` in a line that reports a failure.

/// The words that programs put in front of a code. A bare number near 5000 can be a time, a size
/// or a line of source code.
const LEADS: [&str; 13] = [
    "err", "error", "errno", "code", "status", "ret", "rc", "result", "returned", "failed", "failure",
    "with", "errornum",
];
const UNITS: [&str; 9] = ["us", "ms", "s", "b", "bytes", "kb", "kib", "mb", "mib"];

/// The four-digit numbers that stand where a code would.
pub fn codes_in(message: &str) -> impl Iterator<Item = u16> {
    message.match_indices("50").filter_map(|(at, _)| {
        let digits =
            message.get(at..at + 4).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
        let (before, after) = (&message[..at], &message[at + 4..]);
        let is_whole = !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(|c: char| c.is_alphanumeric() || c == '/');
        let lead = before
            .trim_end_matches([' ', '=', ':', '(', '[', '-', ','])
            .rsplit(|c: char| !c.is_alphabetic())
            .next()?;
        let unit = after.trim_start().split(|c: char| !c.is_alphabetic()).next()?;
        let is_among =
            |words: &[&str], word: &str| words.iter().any(|known| known.eq_ignore_ascii_case(word));
        let is_led = is_among(&LEADS, lead)
            || lead.ends_with("Error")
            || before.ends_with('(') && after.starts_with(')');
        (is_whole && is_led && !is_among(&UNITS, unit)).then(|| digits.parse().ok()).flatten()
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_code_has_a_word_of_failure_before_it() {
        for (line, code) in [
            ("open failed: err=5001", Some(5001)),
            ("cuFileRead returned -5030.", Some(5030)),
            ("OUT_OF_RANGE (5014): too far", Some(5014)),
            ("io.cpp:5012: cuFileRead failed", None),
            ("cuFileRead failed after 5012 us", None),
            ("cuFileRead failed with 5012 bytes left", None),
            ("cuFileRead failed, error 50120", None),
        ] {
            assert_eq!(super::codes_in(line).next(), code, "{line}");
        }
    }
}
