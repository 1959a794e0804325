//! Writes the site's zip and the element's npm tarball into `packages/`.

use std::io::{Cursor, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::site::Site;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MANIFEST: &str = "package.json";

pub fn add(site: &Site, checkout: &Site) -> Result<()> {
    site.write(&format!("packages/partiscope-site-{VERSION}.zip"), zip(site, checkout)?)?;
    site.write(&format!("packages/partiscope-{VERSION}.tgz"), tarball(site, checkout)?)
}

fn zip(site: &Site, checkout: &Site) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let files = site.files()?.into_iter().map(|name| (site, name));
    for (folder, name) in files.chain([(checkout, "LICENSE".to_owned())]) {
        zip.start_file(format!("partiscope-{VERSION}/{name}"), SimpleFileOptions::default())?;
        zip.write_all(&folder.bytes(&name)?)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The files that `package.json` lists.
fn tarball(site: &Site, checkout: &Site) -> Result<Vec<u8>> {
    let mut manifest: Map<String, Value> = serde_json::from_str(&checkout.text(MANIFEST)?)?;
    ensure!(manifest["version"] == VERSION, "{MANIFEST} must have Cargo.toml's version, {VERSION}");
    // It builds from source, and npm would ask for leave to run it.
    manifest.remove("scripts");
    let listed = manifest["files"].as_array().context("package.json lists no files")?;
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for name in listed.iter().filter_map(Value::as_str).chain([MANIFEST]) {
        let bytes = match name.strip_prefix("dist/") {
            Some(built) => site.bytes(built)?,
            None if name == MANIFEST => serde_json::to_vec_pretty(&manifest)?,
            None => checkout.bytes(name)?,
        };
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, format!("package/{name}"), &bytes[..])?;
    }
    Ok(tar.into_inner()?.finish()?)
}
