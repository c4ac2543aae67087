//! Embeds rules/FAMILY/ID.yaml, so that adding a rule needs no other edit.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut table = String::from("&[\n");
    for family in sorted_entries(Path::new("rules"))?.iter().filter(|path| path.is_dir()) {
        for path in
            sorted_entries(family)?.iter().filter(|path| path.extension().is_some_and(|end| end == "yaml"))
        {
            writeln!(
                table,
                "({:?}, {:?}),",
                path.to_string_lossy().replace('\\', "/"),
                fs::read_to_string(path)?
            )?;
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("rules.rs"), table + "]\n")?;
    Ok(())
}
