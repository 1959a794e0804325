//! Pictures of a telling that stand alone, without scripts, fonts or other files.

mod animation;
mod element;
mod film;
mod paint;
mod rules;
mod tween;

pub use self::animation::animated;
use self::element::Element;
pub use self::element::escape;
use self::paint::Palette;
use crate::draw::Area;
use crate::draw::poster::Moment;
pub use crate::draw::poster::Subject;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// Follows the viewer's preference.
    #[default]
    Auto,
    Light,
    Dark,
}

impl Theme {
    pub const ALL: [Self; 3] = [Self::Auto, Self::Light, Self::Dark];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Light => "light",
            Self::Dark => "dark",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|theme| theme.name() == name)
    }
}

/// One step, counted from 0. The text is a whole SVG file, and may also stand inside HTML.
pub fn still(subject: &Subject, step: usize, theme: Theme) -> String {
    let (sheet, mut palette) = (subject.sheet(&[step]), Palette::new(theme));
    let poster = subject.poster(sheet, resting(subject, step));
    let description = [vec![narration(subject, step)], poster.descriptions.clone()].concat();
    let body = element::write_all(&Element::all_of(&poster, &mut palette));
    document(subject, sheet.area, &description, &palette, &body)
}

fn resting(subject: &Subject, step: usize) -> Moment {
    Moment { step, at: subject.telling.step_time(step), motion: 0.0 }
}

fn narration(subject: &Subject, step: usize) -> String {
    let [heading, body] = subject.words(step);
    format!("{heading}. {body}")
}

fn document(
    subject: &Subject,
    area: Area,
    description: &[String],
    palette: &Palette,
    body: &str,
) -> String {
    let [width, height] = [area.width, area.height].map(|length| length as u32);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" lang=\"{}\">\
         <title>{}</title><desc>{}</desc>\n{}\n{body}</svg>",
        subject.language.code,
        escape(&subject.prose.title),
        escape(&description.join(" ")),
        palette.definitions(),
    )
}
