//! A folder with a build of the page in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use partiscope_story::svg::escape;

pub const INDEX: &str = "index.html";

pub struct Site(PathBuf);

impl Site {
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.0.join(name);
        fs::read(&path).with_context(|| format!("could not read {}", path.display()))
    }

    pub fn text(&self, name: &str) -> Result<String> {
        String::from_utf8(self.bytes(name)?).with_context(|| format!("{name} is not UTF-8"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.join(name);
        (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("could not write {}", path.display()))
    }

    /// Every file's name, sorted, with `/` between its folders. Hidden files are left out.
    pub fn files(&self) -> Result<Vec<String>> {
        let (mut folders, mut files) = (vec![String::new()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.0.join(&folder))? {
                let entry = entry?;
                match entry.file_name().to_string_lossy() {
                    name if name.starts_with('.') => {}
                    name if entry.path().is_dir() => folders.push(format!("{folder}{name}/")),
                    name => files.push(format!("{folder}{name}")),
                }
            }
        }
        files.sort();
        Ok(files)
    }

    pub fn edit_index(&self, old: &str, new: &str) -> Result<()> {
        self.write(INDEX, replace_once(&self.text(INDEX)?, old, new)?)
    }

    /// Adds a `data-` attribute to the loader's script tag.
    pub fn tell_loader(&self, name: &str, value: &str) -> Result<()> {
        self.edit_index("data-full=", &format!("data-{name}=\"{}\" data-full=", escape(value)))
    }

    pub fn stylesheet(&self) -> Result<String> {
        Ok(between(&self.text(INDEX)?, "rel=\"stylesheet\" href=\"./", "\"")?.to_owned())
    }

    /// The names of the JavaScript and the WebAssembly that Trunk wrote.
    pub fn program(&self) -> Result<[String; 2]> {
        let bindings = between(&self.text(INDEX)?, "data-full=\"", "\"")?.to_owned();
        let wasm = bindings.replace(".js", "_bg.wasm");
        Ok([bindings, wasm])
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Result<&'a str> {
    let inside = text.split_once(start).and_then(|(_, rest)| rest.split_once(end));
    Ok(inside.with_context(|| format!("found no `{start}…{end}`"))?.0)
}

/// Fails rather than publish a page that another tool has come to write differently.
pub fn replace_once(text: &str, old: &str, new: &str) -> Result<String> {
    ensure!(text.matches(old).count() == 1, "expected exactly one `{old}`");
    Ok(text.replace(old, new))
}
