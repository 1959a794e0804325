//! Writes the site's zip and the element's npm tarball into `packages/`.

use std::io::{Cursor, Write};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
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

/// What `npm pack` would make of the checkout.
fn tarball(site: &Site, checkout: &Site) -> Result<Vec<u8>> {
    let manifest: Value = serde_json::from_str(&checkout.text(MANIFEST)?)?;
    ensure!(manifest["version"] == VERSION, "{MANIFEST} must have Cargo.toml's version, {VERSION}");
    let listed = manifest["files"].as_array().context("package.json lists no files")?;
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
    for name in listed.iter().filter_map(Value::as_str).chain([MANIFEST]) {
        let bytes = name
            .strip_prefix("dist/")
            .map_or_else(|| checkout.bytes(name), |built| site.bytes(built))?;
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, format!("package/{name}"), &bytes[..])?;
    }
    Ok(tar.into_inner()?.finish()?)
}
