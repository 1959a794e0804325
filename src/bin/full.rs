//! The build with every page in it.

fn main() {
    partiscope::start(Some(partiscope::HeavyPages::ALL));
}
