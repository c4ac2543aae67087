//! Word lists, which are kept as one string so that a long one fills lines and not pages.

/// Whether `word`, in any case, is in a list whose words are parted by single spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}
