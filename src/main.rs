//! The Partiscope page.

mod browser;
mod diagram;
mod icons;
mod player;
mod site;
mod words;

fn main() {
    leptos::mount::mount_to_body(site::site);
}
