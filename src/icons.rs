//! Drawn icons, each one path on a 16 × 16 grid.

use leptos::prelude::*;

pub const BACK: &str = "M13 8H3m4-4L3 8l4 4";
pub const NEXT: &str = "M3 8h10M9 4l4 4-4 4";
pub const PLAY: &str = "M5 3v10l8-5z";
pub const PAUSE: &str = "M5.5 3v10M10.5 3v10";
pub const CLOSE: &str = "M4 4l8 8M12 4l-8 8";
pub const TICK: &str = "M3 8.5l3.5 3.5L13 4.5";
pub const OUT: &str = "M5 11l6-6M6 5h5v5";
pub const THEME: &str = "M8 2a6 6 0 100 12A6 6 0 008 2v12M10 3v10M12 4v8";
pub const TUNE: &str = "M2 5h12M2 11h12M5.5 3v4M10.5 9v4";
pub const KEYS: &str = "M6 6a2 2 0 113 1.7c-.7.4-1 .8-1 1.8M8 12v.1";

pub fn icon(path: &'static str) -> AnyView {
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
    .into_any()
}
