//! Packs the full build and its data into `partiscope.html` and `partiscope.js`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::pictures::SCRIPTLESS;
use crate::site::{INDEX, Site, between, replace_once};

/// Data folders that only the site's other pages read.
const NOT_FOR_THE_ELEMENT: [&str; 5] = ["cases", "pictures", "recordings", "scenarios", "text"];

pub fn add(site: &Site, checkout: &Site) -> Result<()> {
    let [bindings, wasm] = site.program()?;
    let wasm = squeeze(&site.bytes(&wasm)?)?;
    let bindings = classic(&site.text(&bindings)?)?;
    let unpacking = checkout.text("src/packed.js")?;
    let script = |packed: Value, rest: &str| {
        ascii(&format!(
            "(() => {{\n\"use strict\";\nconst PACKED = {packed};\n{bindings}\n{unpacking}\n{rest}\n}})();\n"
        ))
    };
    let style = site.text(&site.stylesheet()?)?;

    let packed = json!({ "wasm": wasm, "files": data(site, &[])? });
    let page = single_file(site, &style, &script(packed, "window.partiscopePacked = packed;"))?;
    site.write("partiscope.html", page)?;

    let packed = json!({
        "wasm": wasm,
        "files": data(site, &NOT_FOR_THE_ELEMENT)?,
        "style": in_pixels(&(style.replace(":root", ".stage-root") + &checkout.text("src/element/element.css")?)),
        "trouble": between(&site.text(INDEX)?, "<template>", "</template>")?,
    });
    site.write("partiscope.js", script(packed, &checkout.text("src/element/element.js")?))
}

fn single_file(site: &Site, style: &str, unpacker: &str) -> Result<String> {
    let index = site.text(INDEX)?;
    let image = |name| {
        Ok::<_, anyhow::Error>(format!(
            "data:image/svg+xml;base64,{}",
            BASE64_STANDARD.encode(site.bytes(name)?)
        ))
    };
    let settings = between(&index, r#"<script defer src="loader.js""#, "></script>")?;
    let script = format!("{unpacker}{}", site.text("loader.js")?);
    ensure!(
        !script.contains("</script") && !script.contains("<!--"),
        "the script cannot stand inside HTML"
    );
    let edits = [
        (format!(r#"<script defer src="loader.js"{settings}></script>"#), String::new()),
        ("logo.svg".to_owned(), image("logo.svg")?),
        (SCRIPTLESS.to_owned(), image(SCRIPTLESS)?),
        // A host that forbids inline scripts shows no <noscript>. The loader removes this if it runs.
        ("<noscript>".to_owned(), r#"<div class="scriptless">"#.to_owned()),
        ("</noscript>".to_owned(), "</div>".to_owned()),
        (
            format!(r#"<link rel="stylesheet" href="./{}"/>"#, site.stylesheet()?),
            format!("<style>{style}</style>"),
        ),
        ("</body>".to_owned(), format!("<script{settings}>{script}</script></body>")),
    ];
    edits.iter().try_fold(index.clone(), |page, (old, new)| replace_once(&page, old, new))
}

/// Every file in a folder of the site is data that the page may fetch.
fn data(site: &Site, left_out: &[&str]) -> Result<String> {
    let mut files = BTreeMap::new();
    for name in site.files()? {
        if name.split_once('/').is_some_and(|(folder, _)| !left_out.contains(&folder)) {
            let text = site.text(&name)?;
            files.insert(name, text);
        }
    }
    squeeze(&serde_json::to_vec(&files)?)
}

fn squeeze(bytes: &[u8]) -> Result<String> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
    gzip.write_all(bytes)?;
    Ok(BASE64_STANDARD.encode(gzip.finish()?))
}

/// wasm-bindgen's module as one function, because `file://` and sandboxed frames load no modules.
fn classic(module: &str) -> Result<String> {
    let start = "return __wbg_init({ module_or_path: wasmBytes });";
    let body = replace_once(module, "export { initSync, __wbg_init as default };", start)?;
    let body =
        replace_once(&body, "import.meta.url", "undefined")?.replace("export class", "class");
    ensure!(
        !body.lines().any(|line| line.starts_with("export ") || line.starts_with("import ")),
        "the bindings are still a module"
    );
    Ok(format!("function instantiate(wasmBytes) {{\n{body}\n}}"))
}

/// A classic script is read in its host page's encoding, whatever that is.
fn ascii(script: &str) -> String {
    let mut escaped = String::with_capacity(script.len());
    for unit in script.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}

/// `rem` reaches into a shadow root, and documentation themes set it to anything from 10 to 20 px.
fn in_pixels(style: &str) -> String {
    let pieces = style.split_inclusive("rem").map(|piece| {
        let Some(head) = piece.strip_suffix("rem") else { return piece.to_owned() };
        let before = head.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let length = head[before.len()..].parse::<f64>();
        length.map_or_else(|_| piece.to_owned(), |rem| format!("{before}{}px", rem * 16.0))
    });
    pieces.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lengths_become_pixels() {
        let style = ".remove { margin: -0.75rem 2rem; width: calc(var(--remainder) * .5rem); }";
        assert_eq!(
            in_pixels(style),
            ".remove { margin: -12px 32px; width: calc(var(--remainder) * 8px); }"
        );
    }

    #[test]
    fn a_script_is_written_in_ascii() {
        assert_eq!(ascii("'é한😀'"), r"'\u00e9\ud55c\ud83d\ude00'");
    }
}
