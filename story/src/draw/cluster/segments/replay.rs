//! The table that reading a compacted topic from its start gives.

use super::Shelf;
use super::plan::Plan;
use crate::draw::canvas::Canvas;
use crate::draw::geometry::point;
use crate::draw::{Area, Label, Tone};
use crate::records::Latest;
use crate::within::Within;

const GAP: f32 = 6.0;
/// The text equivalent names no more keys than this.
const MOST_KEYS: usize = 30;

/// Gives its text equivalent, even where it has no place.
pub(super) fn draw(shelf: &Shelf, plan: &Plan, area: Option<Area>, canvas: &mut Canvas) -> String {
    let live =
        || shelf.table.iter().filter(|(_, places)| places.iter().any(|it| it.value().is_some()));
    let rows = |spaced: bool| -> Vec<_> {
        live().take(MOST_KEYS).map(|(key, places)| (*key, row(key, places, spaced))).collect()
    };
    let texts: Vec<_> = rows(true).into_iter().map(|(_, text)| text).collect();
    let title = shelf.say("table", &[]);
    let description = format!("{title}: {}.", shelf.scene.language.list(&texts));
    let Some(mut area) = area else { return description };

    canvas.begin("table", 0);
    area.cut_top(if area.height > 60.0 { 12.0 } else { 4.0 });
    let heading = if area.height >= 40.0 { area.cut_top(plan.text + 6.0) } else { area };
    let title = if heading == area { shelf.say("table-short", &[]) } else { title };
    let title = Label::new(title).size(plan.text).bold().fit(area.width);
    if heading == area {
        area.cut_left(title.width() + 8.0);
    }
    canvas.text(Tone::Soft, point(heading.x, heading.centre().y), title);

    let line = area.at_most(area.width, 36.0).inset(0.0, 2.0);
    let chips = |size: f32, spaced| -> Vec<_> {
        let label = |text| Label::new(text).size(size).mono().bold().centred();
        rows(spaced)
            .into_iter()
            .map(|(key, text)| (key, label(text).fit(line.width - 50.0)))
            .collect()
    };
    let width = |label: &Label| label.width() + label.size;
    let mut shown = chips((line.height / 2.0).within(11.0, 16.0), true);
    if shown.iter().map(|(_, label)| width(label) + GAP).sum::<f32>() > line.width {
        shown = chips(11.0, false);
    }
    let (mut x, all) = (line.x, live().count());
    for (index, (key, label)) in shown.into_iter().enumerate() {
        let kept_free = if index + 1 < all { 34.0 } else { 0.0 };
        if x + width(&label) + kept_free > line.right() {
            let rest = Label::new(format!("+{}", all - index)).fit(line.right() - x);
            canvas.text(Tone::Soft, point(x, line.centre().y), rest);
            break;
        }
        let (chip, tone) = (Area { x, width: width(&label), ..line }, shelf.key_tone(key));
        canvas.rect("chip", tone, chip, 6.0);
        canvas.text(tone, chip.centre(), label);
        x = chip.right() + GAP;
    }
    description
}

/// A key that lies in two partitions has two values, and the order of reading decides.
fn row(key: &str, places: &[Latest], spaced: bool) -> String {
    let values: Vec<_> = places.iter().map(|place| place.value().unwrap_or("null")).collect();
    let doubt = if values.len() > 1 { "?" } else { "" };
    let (equals, or) = if spaced { (" = ", " / ") } else { ("=", "/") };
    format!("{key}{equals}{}{doubt}", values.join(or))
}
