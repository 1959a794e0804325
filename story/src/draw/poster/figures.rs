//! The measured values: one number each for a single run, and a table with bars for a comparison.

use super::{CORNER, Moment, Subject, fitted};
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Label, Tone};
use crate::figures::{Reading, conditions_note, reading};

const PADDING: f32 = 9.0;
const ROW: f32 = 21.0;
const SINGLE_VALUE: f32 = 26.0;
const COMPARED_SIZE: f32 = 13.0;
const WIDEST_NAME: f32 = 132.0;

pub(super) fn height(subject: &Subject, step: usize) -> f32 {
    let values = match subject.telling.cast(step).len() {
        _ if subject.telling.lesson.figures.is_empty() => return 0.0,
        1 => SINGLE_VALUE,
        sides => ROW * (sides + usize::from(conditions(subject, step).is_some())) as f32,
    };
    ROW + values + 2.0 * PADDING
}

fn conditions(subject: &Subject, step: usize) -> Option<String> {
    let telling = subject.telling;
    let sides: Vec<_> = telling.cast(step).iter().map(|&side| &telling.sides[side]).collect();
    conditions_note(&sides, &telling.lesson.figures, subject.language)
}

pub(super) fn draw(canvas: &mut Canvas, subject: &Subject, moment: Moment, card: Area) {
    let Subject { telling, language, .. } = *subject;
    let (figures, cast) = (&telling.lesson.figures, telling.cast(moment.step));
    if figures.is_empty() {
        return;
    }
    canvas.begin("figures", 0);
    canvas.rect("card", Tone::Soft, card, CORNER);
    let mut area = card.inset(14.0, PADDING);
    if let Some(note) = conditions(subject, moment.step) {
        canvas.text(
            Tone::Soft,
            area.cut_bottom(ROW).at(0.0, 0.6),
            Label::new(note).fit(area.width),
        );
    }
    if cast.len() > 1 {
        let name = |&side| fitted(Label::new(subject.side_name(side)).size(12.0), WIDEST_NAME);
        let names: Vec<_> = cast.iter().map(name).collect();
        let column = area.cut_left(names.iter().map(Label::width).fold(0.0, f32::max) + 12.0);
        for (row, name) in names.into_iter().enumerate() {
            canvas.text(Tone::Ink, column.row(row + 1, cast.len() + 1).at(0.0, 0.5), name);
        }
    }
    for (index, figure) in figures.iter().enumerate() {
        canvas.begin("figure", index);
        let mut column = area.column(index, figures.len());
        let name = Label::new(language.say(&format!("figure.name.{figure}"))).size(12.0);
        canvas.text(Tone::Soft, column.cut_top(ROW).at(0.0, 0.5), name.fit(column.width - 4.0));
        let readings = |at: Option<_>| -> Vec<_> {
            let sides = cast.iter().map(|&side| &telling.sides[side]);
            sides.map(|it| reading(it, figure, at.unwrap_or(it.duration()), language)).collect()
        };
        match &readings(Some(moment.at))[..] {
            [only] => value(canvas, only, 19.0, column),
            now => bars(canvas, now, &readings(None), column),
        }
    }
}

fn value(canvas: &mut Canvas, reading: &Reading, size: f32, area: Area) {
    let tone = if reading.alarming { Tone::Pause } else { Tone::Ink };
    canvas.text(tone, area.at(0.0, 0.5), Label::new(&reading.text).size(size).bold());
}

/// The scale leaves room for the values at the end, so that bars grow as the run goes on.
fn bars(canvas: &mut Canvas, now: &[Reading], end: &[Reading], column: Area) {
    let longest = now.iter().chain(end).map(|reading| reading.amount).fold(1, u64::max);
    let width = |it: &Reading| Label::new(&it.text).size(COMPARED_SIZE).bold().width();
    let widest = now.iter().chain(end).map(width).fold(48.0, f32::max);
    for (row, reading) in now.iter().enumerate() {
        let mut area = column.row(row, now.len());
        value(canvas, reading, COMPARED_SIZE, area.cut_left(widest + 8.0));
        area.cut_right(28.0);
        let track = area.at_most(area.width, 6.0);
        let width = track.width * reading.amount as f32 / longest as f32;
        canvas.rect("band", Tone::Soft, track, 3.0);
        let tone = if reading.alarming { Tone::Pause } else { Tone::Accent };
        canvas.rect("solid", tone, Area { width, ..track }, 3.0);
    }
}
