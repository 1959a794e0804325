//! Draws what the loader shows before the page runs, or when it cannot.

use anyhow::Result;
use partiscope_story::course::{Course, SHOWREEL, SHOWREEL_STEP};
use partiscope_story::svg::{self, Subject, Theme, escape};
use partiscope_story::telling::Telling;
use partiscope_story::text::Language;

use crate::site::Site;
use crate::{edition, first_view};

/// Without scripts, nothing can choose by the address.
pub const SCRIPTLESS: &str = "pictures/en/home.svg";

pub fn add(site: &Site) -> Result<()> {
    for id in Course::built_in()?.lessons() {
        let edition = edition(id)?;
        let telling = Telling::new(edition.lesson.clone(), edition.lesson.starting_choices())?;
        for (language, prose) in &edition.translations {
            let subject = Subject { telling: &telling, prose, language };
            let write = |name: &str, picture| {
                site.write(&format!("pictures/{}/{name}", language.code), picture)
            };
            write(
                &format!("{id}.svg"),
                svg::still(&subject, edition.lesson.steps.len() - 1, Theme::Auto),
            )?;
            if let Some(step) = edition.lesson.step(SHOWREEL_STEP).filter(|_| id == SHOWREEL) {
                write("home.svg", svg::still(&subject, step, Theme::Auto))?;
                write("home.html", first_view::home(subject, step)?)?;
                if language.code == Language::DEFAULT {
                    let image =
                        format!(r#"<img src="{SCRIPTLESS}" alt="{}" />"#, escape(&prose.summary));
                    site.edit_index("</noscript>", &format!("{image}</noscript>"))?;
                }
            }
        }
    }
    site.tell_loader("pictures", &Vec::from_iter(Language::codes()).join(" "))
}
