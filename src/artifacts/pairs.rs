//! The `KEY="value"` rows that findmnt and lsblk print with `-P`.

/// One row.
pub struct Pairs<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Pairs<'a> {
    /// Reads the pairs whose quotes are closed. A quote inside a value is printed as `\x22`.
    pub fn parse(text: &'a str) -> Pairs<'a> {
        let pair = |item: &'a str| {
            let (key, rest) = item.trim_start().split_once("=\"")?;
            Some((key, rest.trim_end().strip_suffix('"')?)).filter(|_| !key.contains(' '))
        };
        Pairs(text.split_inclusive("\" ").map_while(pair).collect())
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }
}
