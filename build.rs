//! Embeds the rules and the message catalogs, so that adding one needs no other edit.
//!
//! Each is converted to MessagePack here, because parsing YAML would take most of the start-up time.
//! It also gathers the words of the code, which redaction must leave in place.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rmp::encode;
use serde_json::{Value, json};

/// The keys whose strings are a `RuleText` in the types of a rule file and a catalog. A built-in rule
/// cannot name a variable under `for_each` after one.
const TEXT_KEYS: &str = "basis beside caution check driver example fix means message next read references regex \
    rule run subject target text versions who why";

/// The files below a folder that have one of some extensions, sorted.
fn files_in(folder: &Path, extensions: &[&str]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_in(&path, extensions)?);
        } else if path.extension().is_some_and(|end| extensions.iter().any(|wanted| end == *wanted)) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Writes `FOLDER.rs`, an array of each file's path, its text, and its packed content without tests.
/// Returns those contents.
fn embed(folder: &str, texts: &mut String) -> Result<Vec<Value>, Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let (mut table, mut contents) = (String::from("&[\n"), Vec::new());
    for path in files_in(Path::new(folder), &["yaml"])? {
        let (name, text) = (path.to_string_lossy().replace('\\', "/"), fs::read_to_string(&path)?);
        let without_tests = text.split("\ntests:").next().unwrap_or(&text).to_owned() + "\n";
        let options = serde_saphyr::options! { strict_booleans: true };
        let content: Value = serde_saphyr::from_str_with_options(&without_tests, options)
            .map_err(|error| format!("{name}: {error}"))?;
        let mut packed = Vec::new();
        pack(&content, false, texts, &mut packed)?;
        let packed = packed.escape_ascii();
        writeln!(table, "Embedded {{ path: {name:?}, text: {text:?}, packed: b\"{packed}\" }},")?;
        contents.push(content);
    }
    write_out(&format!("{folder}.rs"), table + "]\n")?;
    Ok(contents)
}

/// A catalog's `Outline`, of `src/rules/catalog.rs`.
fn outline(catalog: &Value) -> Value {
    let entries = items(&catalog["messages"]);
    let fragments =
        |entry: &Value| Vec::from_iter(items(&entry["text"]).iter().filter_map(Value::as_str)).join("\x1f");
    let mut feeds = Vec::new();
    for entry in entries.iter().filter(|entry| !entry["rule"].is_null()) {
        let feed = json!({ "rule": entry["rule"], "severity": entry["severity"], "effect": entry["effect"] });
        if !feeds.contains(&feed) {
            feeds.push(feed);
        }
    }
    json!({
        "emitter": catalog["emitter"],
        "text": Vec::from_iter(entries.iter().map(fragments)).join("\n"),
        "has_codes": entries.iter().any(|entry| !entry["code"].is_null()),
        "feeds": feeds,
    })
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Appends a value to `out` as MessagePack. A string under one of [`TEXT_KEYS`] goes to the end of `texts`,
/// and its place there is packed, as `src/source/rule_text.rs` reads it.
fn pack(value: &Value, is_text: bool, texts: &mut String, out: &mut Vec<u8>) -> Result<(), Box<dyn Error>> {
    match value {
        Value::Null => encode::write_nil(out)?,
        Value::Bool(truth) => encode::write_bool(out, *truth)?,
        Value::Number(number) => match number.as_u64() {
            Some(whole) => _ = encode::write_uint(out, whole)?,
            None => encode::write_f64(out, number.as_f64().ok_or("a number is out of range")?)?,
        },
        Value::String(text) if is_text => {
            let start = texts.len() as u64;
            texts.push_str(text);
            encode::write_u64(out, start << u32::BITS | texts.len() as u64)?;
        }
        Value::String(text) => encode::write_str(out, text)?,
        Value::Array(items) => {
            encode::write_array_len(out, items.len().try_into()?)?;
            items.iter().try_for_each(|item| pack(item, is_text, texts, out))?;
        }
        Value::Object(fields) => {
            encode::write_map_len(out, fields.len().try_into()?)?;
            for (key, field) in fields {
                // As bytes, a key is compared with the names of fields without a check that it is UTF-8.
                encode::write_bin(out, key.as_bytes())?;
                pack(field, TEXT_KEYS.split(' ').any(|listed| listed == key), texts, out)?;
            }
        }
    }
    Ok(())
}

/// Writes the words of the code, its string literals, and the formats' examples, for `src/redact/lexicon.rs`.
/// Comments and tests are left out, since their names and secrets are the very things to hide.
fn gather_words() -> Result<(), Box<dyn Error>> {
    let read = |folder: &str, extensions: &[&str]| -> io::Result<Vec<String>> {
        println!("cargo::rerun-if-changed={folder}");
        let paths = files_in(Path::new(folder), extensions)?;
        paths.iter().filter(|path| !path.ends_with("tests.rs")).map(fs::read_to_string).collect()
    };
    let sources = read("src", &["rs", "sh"])?;
    let lines = sources.iter().flat_map(|text| text.lines().take_while(|line| *line != "mod tests {"));
    let code: Vec<&str> =
        lines.map(str::trim).filter(|line| !line.starts_with("//") && !line.starts_with("# ")).collect();
    let words = code.iter().flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '\\'));
    let literals = code.iter().flat_map(|line| line.split('"').skip(1).step_by(2));
    let listed = |items: BTreeSet<&str>| Vec::from_iter(items).join("\n");
    write_out("words.txt", listed(words.collect()))?;
    write_out("literals.txt", listed(literals.collect()))?;
    write_out("examples.txt", read("tests/formats", &["txt"])?.join("\n"))
}

fn write_out(name: &str, content: impl AsRef<[u8]>) -> Result<(), Box<dyn Error>> {
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(name), content)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut texts = String::new();
    embed("rules", &mut texts)?;
    let outlines = embed("messages", &mut texts)?.iter().map(outline).collect();
    let mut packed = Vec::new();
    pack(&outlines, false, &mut texts, &mut packed)?;
    write_out("outlines.bin", packed)?;
    write_out("texts.txt", texts)?;
    gather_words()
}
