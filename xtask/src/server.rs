//! A static file server for trying and testing the site on this machine.

use std::fs::File;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Component, Path, PathBuf};
use std::thread;

use anyhow::{Result, anyhow, ensure};
use percent_encoding::percent_decode_str;
use socket2::SockRef;
use tiny_http::{Header, Response, ResponseBox};

/// The site promises to work on hosts this strict, so it is always tried under the same rule.
const CONTENT_SECURITY_POLICY: &str = "script-src 'self' 'wasm-unsafe-eval'";

#[derive(clap::Args)]
pub struct Address {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// The path to serve the site under
    #[arg(long, value_name = "PATH", default_value = "/")]
    base: String,
}

impl Address {
    pub fn listen(&self) -> Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(|error| {
            anyhow!("cannot listen on port {}: {error}. Choose another with --port", self.port)
        })?;
        // Otherwise each small file waits 40 ms for the browser to acknowledge its headers.
        SockRef::from(&listener).set_tcp_nodelay(true)?;
        let http =
            tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        let base = format!("/{}/", self.base.trim_matches('/')).replace("//", "/");
        Ok(Server { http, base })
    }
}

pub struct Server {
    http: tiny_http::Server,
    /// Starts and ends with a slash.
    base: String,
}

impl Server {
    /// Serves until the process is stopped. Files are read on each request, so a rebuild shows.
    pub fn serve(self, site: &Path) -> Result<()> {
        ensure!(
            site.join("index.html").is_file(),
            "there is no site in {}: run `cargo xtask dist` first",
            site.display()
        );
        println!(
            "Partiscope is at http://{}{} (Ctrl+C stops it)",
            self.http.server_addr(),
            self.base
        );
        for request in self.http.incoming_requests() {
            let response = respond(site, &self.base, request.url());
            // A browser may hang up in the middle of a file, which is no fault of ours.
            thread::spawn(move || request.respond(response).ok());
        }
        Ok(())
    }
}

fn respond(site: &Path, base: &str, url: &str) -> ResponseBox {
    let path = locate(base, url).map(|relative| site.join(relative)).filter(|path| path.is_file());
    let Some((file, path)) = path.and_then(|path| Some((File::open(&path).ok()?, path))) else {
        return Response::from_string("Not found\n").with_status_code(404).boxed();
    };
    let content_type = mime_guess::from_path(&path).first_or_octet_stream();
    let mut response = Response::from_file(file)
        .with_header(header("Content-Type", content_type.as_ref()))
        .with_header(header("Cache-Control", "no-cache"));
    // The single file is one inline script, and makes no such promise.
    if !path.ends_with("partiscope.html") {
        response.add_header(header("Content-Security-Policy", CONTENT_SECURITY_POLICY));
    }
    response.boxed()
}

/// The file that `url` names, relative to the site, unless it lies outside.
fn locate(base: &str, url: &str) -> Option<PathBuf> {
    let path = percent_decode_str(url.split('?').next()?).decode_utf8().ok()?;
    let mut file = PathBuf::from(path.strip_prefix(base)?);
    if path.ends_with('/') {
        file.push("index.html");
    }
    file.components().all(|part| matches!(part, Component::Normal(_))).then_some(file)
}

fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("our headers are ASCII")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_under_the_base_name_files() {
        assert_eq!(locate("/", "/"), Some("index.html".into()));
        assert_eq!(locate("/docs/", "/docs/?embed=1"), Some("index.html".into()));
        assert_eq!(locate("/docs/", "/docs/lessons/a%20b.md"), Some("lessons/a b.md".into()));
    }

    #[test]
    fn nothing_outside_the_site_is_served() {
        for url in ["/loader.js", "/docs/../a", "/docs/%2e%2e/a", "/docs//a", "/docs/%ff"] {
            assert_eq!(locate("/docs/", url), None, "{url}");
        }
    }
}
