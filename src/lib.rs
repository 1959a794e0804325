//! The Partiscope page.
//!
//! It is built twice. The lean build must fit the byte budget, so it leaves out whatever stands
//! behind `partiscope_sim::FULL`. `loader.js` chooses by the address, and hands over between them.
// As in the simulator, `clippy.toml` names what would add too many bytes.
#![warn(clippy::disallowed_methods)]

mod breaker;
mod browser;
mod copy;
mod diagram;
mod element;
mod icons;
mod loader;
mod player;
mod reactive;
mod site;
mod turns;
mod words;

pub fn start() {
    if loader::is_element() { element::define() } else { site::start() }
}
