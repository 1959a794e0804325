//! Finds lessons, workshops, languages and diagram styles, so that adding one needs no Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let (texts, lessons) = (root.join("text"), root.join("../lessons"));
    println!("cargo::rerun-if-changed={}", texts.display());
    println!("cargo::rerun-if-changed={}", lessons.display());

    let [mut languages, mut phrases, mut heads, mut files] = [const { String::new() }; 4];
    for folder in entries(&texts)? {
        let core = fs::read_to_string(folder.join("core.toml"))?;
        let name = core
            .lines()
            .find_map(|line| line.strip_prefix("name = "))
            .ok_or("a language needs a `name`")?;
        writeln!(languages, "({:?}, {name}),", stem(&folder))?;
        for path in entries(&folder)? {
            writeln!(phrases, "({:?}, include_str!({path:?})),", stem(&folder))?;
        }
    }
    for folder in entries(&lessons)?.iter().filter(|path| path.is_dir()) {
        for path in entries(folder)? {
            files += &file_row(folder, &path);
            if path.extension().is_some_and(|extension| extension == "md") {
                let text = fs::read_to_string(&path)?;
                let head: Vec<_> =
                    text.lines().filter(|line| !line.trim().is_empty()).take(2).collect();
                writeln!(heads, "({:?}, {:?}, {:?}),", stem(folder), stem(&path), head.join("\n"))?;
            }
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, rows) in [
        ("languages.rs", languages),
        ("phrases.rs", phrases),
        ("challenges.rs", challenges(&root.join("../challenges"))?),
        ("heads.rs", heads),
        ("files.rs", files),
        ("workshops.rs", workshops(&root.join("../workshops"))?),
        ("diagram_styles.rs", diagram_styles(&root.join("../style"))?),
    ] {
        fs::write(out.join(name), format!("&[\n{rows}]"))?;
    }
    Ok(())
}

fn workshops(folder: &Path) -> Result<String> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let row = |path: &PathBuf| format!("({:?}, include_str!({path:?})),\n", stem(path));
    Ok(entries(folder)?.iter().map(row).collect())
}

/// The stylesheets that exported pictures need. Editing any other one rebuilds nothing.
fn diagram_styles(folder: &Path) -> Result<String> {
    let (entry, mut rows) = (folder.join("main.css"), String::new());
    println!("cargo::rerun-if-changed={}", entry.display());
    for line in fs::read_to_string(entry)?.lines().filter(|line| line.starts_with("@import")) {
        let path = folder.join(line.split('"').nth(1).ok_or("an import needs a quoted name")?);
        if path.ends_with("theme.css") || fs::read_to_string(&path)?.contains("\n.diagram ") {
            writeln!(rows, "include_str!({path:?}),")?;
        }
    }
    Ok(rows)
}

fn challenges(root: &Path) -> Result<String> {
    println!("cargo::rerun-if-changed={}", root.display());
    let mut rows = String::new();
    for folder in entries(root)?.iter().filter(|path| path.is_dir()) {
        for path in entries(folder)? {
            rows += &file_row(folder, &path);
        }
    }
    Ok(rows)
}

fn file_row(folder: &Path, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    format!("({:?}, {name:?}, include_str!({path:?})),\n", stem(folder))
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| !stem(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
