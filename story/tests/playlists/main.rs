//! Tests of the ready workshops, of playlists as links, and of breaking something live.

mod detours;
mod links;
mod workshops;

use std::rc::Rc;

use partiscope_story::audit::Edition;
use partiscope_story::playlist::{Playlist, Programme};
use partiscope_story::text::Language;

fn programme(playlist: Playlist, language: &Language) -> Result<Programme, String> {
    let shelve = |id: &str| {
        let Edition { lesson, translations } = Edition::built_in(id).unwrap();
        let (_, prose) = translations.into_iter().find(|(it, _)| it.code == language.code).unwrap();
        (id.to_owned(), lesson, Rc::new(prose))
    };
    let shelf: Vec<_> = playlist.lessons().into_iter().map(shelve).collect();
    Programme::new(playlist, &shelf, language).map_err(|error| error.to_string())
}
