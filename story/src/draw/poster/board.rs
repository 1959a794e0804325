//! Places the sides and their panels, as the player does on a wide screen.

use super::{CORNER, GAP, Moment, Subject, fitted};
use crate::draw::canvas::Canvas;
use crate::draw::{Area, Arrangement, Drawing, Label, Point, Tone};
use crate::figures::settings_note;
use crate::lesson::Panel;

const SOLO_PANEL: f32 = 300.0;
const VERSUS_PANEL: f32 = 236.0;
const SIDE_HEADER: f32 = 32.0;
const PANEL_TITLE: f32 = 20.0;
const PADDING: f32 = 8.0;
const STACKED_LANES: f32 = 66.0;
const STACKED_NAMES: f32 = 140.0;

pub(super) fn height(subject: &Subject, step: usize) -> f32 {
    let (telling, cast) = (subject.telling, subject.telling.cast(step));
    let foot = foot_height(subject, step);
    match telling.arrangement(step) {
        Arrangement::Solo if telling.sides.len() > 1 => SIDE_HEADER + SOLO_PANEL + foot,
        Arrangement::Solo => SOLO_PANEL + foot,
        Arrangement::Versus => SIDE_HEADER + VERSUS_PANEL + foot,
        Arrangement::Stack => {
            let rows = cast.iter().map(|&side| STACKED_LANES + ruler_height(subject, step, side));
            rows.sum::<f32>() + 2.0 * PADDING
        }
    }
}

fn timed_panel(subject: &Subject, step: usize) -> Option<Panel> {
    subject.telling.panels(step).iter().copied().find(|panel| panel.is_timed())
}

/// The timed panel under the others, with all that surrounds it.
fn foot_height(subject: &Subject, step: usize) -> f32 {
    let telling = subject.telling;
    let title =
        if telling.arrangement(step) == Arrangement::Solo { GAP + PANEL_TITLE } else { 0.0 };
    timed_panel(subject, step).map_or(0.0, |_| {
        let [height, ..] = telling.timed_size(step, &telling.sides[telling.cast(step)[0]]);
        title + height + 2.0 * PADDING
    })
}

fn ruler_height(subject: &Subject, step: usize, side: usize) -> f32 {
    let telling = subject.telling;
    telling.place(step, &telling.sides[side]).ruler_height(telling.axis(step))
}

/// Draws the cards on `canvas`, and gives each panel's drawing with its origin.
pub(super) fn draw(
    canvas: &mut Canvas,
    subject: &Subject,
    moment: Moment,
    area: Area,
) -> Vec<(Point, Drawing)> {
    let cast = subject.telling.cast(moment.step);
    let arrangement = subject.telling.arrangement(moment.step);
    canvas.begin("board", arrangement as usize);
    let mut board = Board { canvas, subject, moment, panels: Vec::new() };
    match arrangement {
        Arrangement::Solo => board.solo(cast[0], area),
        Arrangement::Versus => {
            for (column, &side) in cast.iter().enumerate() {
                let column = area.inset(-GAP / 2.0, 0.0).column(column, cast.len());
                board.versus(side, column.inset(GAP / 2.0, 0.0));
            }
        }
        Arrangement::Stack => board.stack(cast, area),
    }
    board.panels
}

struct Board<'a> {
    canvas: &'a mut Canvas,
    subject: &'a Subject<'a>,
    moment: Moment,
    panels: Vec<(Point, Drawing)>,
}

impl Board<'_> {
    fn solo(&mut self, side: usize, mut area: Area) {
        let (telling, step) = (self.subject.telling, self.moment.step);
        if telling.sides.len() > 1 {
            self.header(side, area.cut_top(SIDE_HEADER).inset(4.0, 0.0));
        }
        let mut foot = area.cut_bottom(foot_height(self.subject, step));
        foot.cut_top(GAP);
        let panels = telling.panels(step);
        for (place, &panel) in panels.iter().enumerate().rev() {
            if panel.is_timed() {
                self.titled(side, panel, foot);
            } else if place == 0 {
                self.titled(side, panel, area);
            } else {
                let aside = area.cut_right(if panels[0].is_stage() { 290.0 } else { 340.0 });
                area.cut_right(GAP);
                self.titled(side, panel, aside);
            }
        }
    }

    fn versus(&mut self, side: usize, mut area: Area) {
        let step = self.moment.step;
        self.canvas.rect("card", Tone::Soft, area, CORNER);
        self.header(side, area.cut_top(SIDE_HEADER).inset(14.0, 0.0));
        self.rule_above(area);
        if let Some(timed) = timed_panel(self.subject, step) {
            let foot = area.cut_bottom(foot_height(self.subject, step));
            self.rule_above(foot);
            self.panel(side, timed, foot.inset(12.0, PADDING));
        }
        let listed = &self.subject.telling.lesson.steps[step];
        let main = if listed.lead.is_timed() { listed.panels[0] } else { listed.lead };
        self.panel(side, main, area.inset(PADDING, PADDING));
    }

    fn stack(&mut self, cast: &[usize], area: Area) {
        let (subject, step) = (self.subject, self.moment.step);
        self.canvas.rect("card", Tone::Soft, area, CORNER);
        let mut area = area.inset(14.0, PADDING);
        let rulers: f32 = cast.iter().map(|&side| ruler_height(subject, step, side)).sum();
        let lanes = (area.height - rulers) / cast.len() as f32;
        for (place, &side) in cast.iter().enumerate() {
            let mut row = area.cut_top(lanes + ruler_height(subject, step, side));
            // The first side has the ruler above its lanes, and the last one below.
            let middle = if place == 0 { row.bottom() - lanes / 2.0 } else { row.y + lanes / 2.0 };
            let names = row.cut_left(STACKED_NAMES);
            let name = fitted(Label::new(subject.side_name(side)).size(12.0).bold(), names.width);
            self.canvas.text(Tone::Ink, Point { x: names.x, y: middle }, name);
            self.panel(side, subject.telling.panels(step)[0], row);
        }
    }

    fn header(&mut self, side: usize, area: Area) {
        let sides = &self.subject.telling.sides;
        let name = fitted(Label::new(self.subject.side_name(side)).size(15.0).bold(), area.width);
        let note = Label::new(settings_note(&sides[side], self.moment.at, sides)).mono().ending();
        let note = note.fit(area.width - name.width() - 12.0);
        self.canvas.text(Tone::Ink, area.at(0.0, 0.5), name);
        self.canvas.text(Tone::Soft, area.at(1.0, 0.5), note);
    }

    fn rule_above(&mut self, area: Area) {
        self.canvas.line("lifeline", Tone::Soft, &[area.at(0.0, 0.0), area.at(1.0, 0.0)]);
    }

    /// A panel on a card of its own, under its title if it has one.
    fn titled(&mut self, side: usize, panel: Panel, card: Area) {
        self.canvas.rect("card", Tone::Soft, card, CORNER);
        let mut area = card.inset(10.0, PADDING);
        if let Some(title) = self.subject.language.get(&format!("panel.{}-title", panel.name())) {
            let at = area.cut_top(PANEL_TITLE).inset(4.0, 0.0).at(0.0, 0.45);
            self.canvas.text(Tone::Soft, at, Label::new(title).bold().fit(area.width));
        }
        self.panel(side, panel, area);
    }

    fn panel(&mut self, side: usize, panel: Panel, area: Area) {
        let (scene, frame) =
            (self.subject.scene(side, self.moment), Area::sized(area.width, area.height));
        let drawing = self.subject.telling.draw(self.moment.step, panel, &scene, frame, None);
        self.panels.push((area.at(0.0, 0.0), drawing));
    }
}
