//! Joins the files of `style/` into one stylesheet, so that the page makes one request.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

const ENTRY: &str = "main.css";

/// `main.css`, with each `@import "name.css";` line replaced by that file.
pub fn bundle(folder: &Path) -> Result<String> {
    let read = |name: &str| {
        let path = folder.join(name);
        fs::read_to_string(&path).with_context(|| format!("could not read {}", path.display()))
    };
    let entry = read(ENTRY)?;
    for file in fs::read_dir(folder)? {
        let name = file?.file_name().to_string_lossy().into_owned();
        let used = name == ENTRY || entry.lines().any(|line| imported(line) == Some(&name));
        ensure!(
            used || !name.ends_with(".css"),
            "{name} is unused: add the line `@import \"{name}\";` to {ENTRY}"
        );
    }
    entry.lines().map(|line| imported(line).map_or_else(|| Ok(format!("{line}\n")), read)).collect()
}

fn imported(line: &str) -> Option<&str> {
    line.trim().strip_prefix("@import \"")?.strip_suffix("\";")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bundle_of(entry: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        for (name, text) in [(ENTRY, entry), ("a.css", "a {}\n"), ("b.css", "b {}\n")] {
            fs::write(folder.path().join(name), text)?;
        }
        bundle(folder.path())
    }

    #[test]
    fn files_are_joined_in_the_order_of_their_imports() {
        let joined = bundle_of("@import \"b.css\";\n@import \"a.css\";\np {}").unwrap();
        assert_eq!(joined, "b {}\na {}\np {}\n");
    }

    #[test]
    fn a_forgotten_file_is_named() {
        let error = bundle_of("@import \"a.css\";").unwrap_err();
        assert!(error.to_string().starts_with("b.css is unused"), "{error}");
    }
}
