//! Starts the page.

fn main() {
    partiscope::start();
}
