//! Takes the comments out of what every visit loads.

use anyhow::Result;

use crate::site::{INDEX, Site};

pub fn comments(site: &Site) -> Result<()> {
    site.write(INDEX, without(&site.text(INDEX)?, "<!--", "-->"))?;
    let stylesheet = site.stylesheet()?;
    site.write(&stylesheet, without(&site.text(&stylesheet)?, "/*", "*/"))?;
    let loader = site.text("loader.js")?;
    let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with("/**");
    site.write(
        "loader.js",
        Vec::from_iter(loader.lines().map(str::trim).filter(is_code)).join("\n"),
    )
}

fn without(text: &str, start: &str, end: &str) -> String {
    let mut parts = text.split(start);
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.split_once(end).map_or(part, |(_, rest)| rest))).collect()
}
