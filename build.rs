//! Embeds the rules and the message catalogs, so that adding one needs no other edit.
//!
//! Each is converted to JSON here, because parsing YAML would take most of the start-up time.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The YAML files below a folder, sorted.
fn yaml_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(yaml_files(&path)?);
        } else if path.extension().is_some_and(|end| end == "yaml") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Writes `FOLDER.rs`, an array of each file's path, its text, and its content as JSON without tests.
fn embed(folder: &str) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={folder}");
    let mut table = String::from("&[\n");
    for path in yaml_files(Path::new(folder))? {
        let (name, text) = (path.to_string_lossy().replace('\\', "/"), fs::read_to_string(&path)?);
        let without_tests = text.split("\ntests:").next().unwrap_or(&text).to_owned() + "\n";
        let options = serde_saphyr::options! { strict_booleans: true };
        let content: serde_json::Value = serde_saphyr::from_str_with_options(&without_tests, options)
            .map_err(|error| format!("{name}: {error}"))?;
        writeln!(table, "Embedded {{ path: {name:?}, text: {text:?}, json: {:?} }},", content.to_string())?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join(format!("{folder}.rs")), table + "]\n")?)
}

fn main() -> Result<(), Box<dyn Error>> {
    embed("rules")?;
    embed("messages")
}
