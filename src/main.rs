//! The Partiscope page.

use leptos::prelude::*;

fn main() {
    mount_to_body(|| view! { <h1>"Partiscope"</h1> });
}
