//! A whole step on one sheet, for pictures that leave the page: the caption above the same
//! panels, legend and figures that the player shows.

mod board;
mod figures;
mod legend;
mod wrap;

use partiscope_sim::time::Time;

use super::canvas::Canvas;
use super::geometry::point;
use super::{Area, Drawing, Label, Point, Scene, Shape, Tone};
use crate::lesson::Prose;
use crate::telling::Telling;
use crate::text::{Language, Piece, Rich, Style, precise_clock};
use crate::within::Within;

/// About the width of a README's column.
const WIDTH: f32 = 880.0;
const MARGIN: f32 = 16.0;
const GAP: f32 = 10.0;
const CORNER: f32 = 12.0;
const EYEBROW: f32 = 22.0;
const INNER_WIDTH: f32 = WIDTH - 2.0 * MARGIN;
const LINE_SPACING: f32 = 1.5;

/// What a poster tells, and in which words.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub telling: &'a Telling,
    pub prose: &'a Prose,
    pub language: &'a Language,
}

#[derive(Clone, Copy)]
pub struct Moment {
    pub step: usize,
    pub at: Time,
    /// As in a [`Scene`].
    pub motion: f32,
}

/// Shapes whose places count from `origin`.
pub struct Layer {
    pub origin: Point,
    pub shapes: Vec<Shape>,
}

/// A line of the heading or the caption. `at` is the start of its baseline.
pub struct TextLine {
    pub at: Point,
    pub size: f32,
    pub text: Rich,
}

pub struct Poster {
    /// From back to front.
    pub layers: Vec<Layer>,
    pub lines: Vec<TextLine>,
    /// What the panels say, for those who cannot see them.
    pub descriptions: Vec<String>,
}

/// A size that suits some steps, so that nothing jumps from one to the next.
#[derive(Clone, Copy)]
pub struct Sheet {
    pub area: Area,
    words_height: f32,
}

impl Sheet {
    /// A mark along the lower edge: one bar for each step, filled as far as `done` steps.
    pub fn progress(self, steps: usize, done: f32) -> Layer {
        let mut canvas = Canvas::default();
        let strip = Area::new(MARGIN, self.area.bottom() - 10.0, INNER_WIDTH, 4.0);
        for step in 0..steps {
            let track = strip.column(step, steps).inset(2.0, 0.0);
            let width = track.width * (done - step as f32).within(0.0, 1.0);
            canvas.begin("progress", step);
            canvas.rect("record-done", Tone::Soft, track, 2.0);
            canvas.rect("solid", Tone::Accent, Area { width, ..track }, 2.0);
        }
        Layer { origin: Point::default(), shapes: canvas.finish(String::new()).shapes }
    }
}

impl Subject<'_> {
    pub fn sheet(&self, steps: &[usize]) -> Sheet {
        let most = |height: &dyn Fn(usize) -> f32| {
            steps.iter().map(|&step| height(step)).fold(0.0, f32::max).ceil()
        };
        let words_height = most(&|step| self.lines(step).1);
        let below = most(&|step| {
            board::height(self, step) + legend::height(self, step) + figures::height(self, step)
        });
        let height = 2.0 * MARGIN + EYEBROW + words_height + GAP + below;
        Sheet { area: Area::sized(WIDTH, height), words_height }
    }

    pub fn poster(&self, sheet: Sheet, moment: Moment) -> Poster {
        let (mut canvas, mut area) = (Canvas::default(), sheet.area.inset(MARGIN, MARGIN));
        canvas.begin("sheet", 0);
        canvas.rect("paper", Tone::Soft, sheet.area.inset(0.5, 0.5), CORNER);
        self.eyebrow(&mut canvas, moment, area.cut_top(EYEBROW));
        area.cut_top(sheet.words_height + GAP);
        let figures = area.cut_bottom(figures::height(self, moment.step));
        figures::draw(&mut canvas, self, moment, figures);
        let legend = area.cut_bottom(legend::height(self, moment.step));
        let panels = board::draw(&mut canvas, self, moment, area);
        legend::draw(&mut canvas, self, moment.step, &panels, legend);

        let ground = (Point::default(), canvas.finish(String::new()));
        let (mut layers, mut descriptions) = (Vec::new(), Vec::new());
        for (origin, Drawing { shapes, description }) in [ground].into_iter().chain(panels) {
            layers.push(Layer { origin, shapes });
            descriptions.extend((!description.is_empty()).then_some(description));
        }
        Poster { layers, lines: self.lines(moment.step).0, descriptions }
    }

    /// A step's heading and caption. A picture cannot wait for an answer, so it gives it.
    pub fn words(&self, step: usize) -> [Rich; 2] {
        let caption = self.telling.caption(step, self.prose, self.language);
        let mut body = caption.body;
        if let Some(question) = caption.question {
            let piece = |style, text| Piece { style, text };
            let right = question.choices.iter().filter(|choice| choice.right);
            let answers: Vec<_> = right.map(|choice| choice.text.to_string()).collect();
            let answer = answers.join(", ");
            let answer = [("answer", answer.trim_end_matches('.'))];
            body.0.push(piece(Style::Plain, " ".to_owned()));
            body.0.push(piece(Style::Strong, self.language.fill("picture.answer", &answer) + " "));
            body.0.extend(question.explanation.0);
        }
        [caption.heading, body]
    }

    /// The wrapped heading and caption, and their height.
    fn lines(&self, step: usize) -> (Vec<TextLine>, f32) {
        let [heading, body] = self.words(step);
        let heading = Rich(vec![Piece { style: Style::Strong, text: heading.to_string() }]);
        let (mut lines, mut height) = (Vec::new(), 0.0);
        for (words, size) in [(heading, 18.0), (body, 15.0)] {
            for text in wrap::lines(&words, size, INNER_WIDTH - 8.0) {
                let at = point(MARGIN + 4.0, MARGIN + EYEBROW + height + 1.1 * size);
                lines.push(TextLine { at, size, text });
                height += LINE_SPACING * size;
            }
        }
        (lines, height)
    }

    fn eyebrow(&self, canvas: &mut Canvas, Moment { step, at, .. }: Moment, area: Area) {
        let area = area.inset(4.0, 0.0);
        let [n, all] = [step + 1, self.telling.lesson.steps.len()].map(|count| count.to_string());
        let title = fitted(Label::new(&self.prose.title).size(12.0).bold(), area.width - 320.0);
        let place = self
            .language
            .fill("player.step-of", &[("title", &title.text), ("n", &n), ("all", &all)]);
        canvas.text(Tone::Soft, area.at(0.0, 0.4), Label { text: place, ..title });
        let brand = Label::new("Partiscope").size(12.0).bold().ending();
        let clock = area.at(1.0, 0.4).shifted(-brand.width() - 12.0, 0.0);
        canvas.text(Tone::Accent, area.at(1.0, 0.4), brand);
        canvas.text(Tone::Soft, clock, Label::new(precise_clock(at)).size(12.0).mono().ending());
    }

    pub(super) fn scene(&self, side: usize, Moment { step, at, motion }: Moment) -> Scene<'_> {
        let resting = at == self.telling.step_time(step);
        Scene {
            side: &self.telling.sides[side],
            at,
            language: self.language,
            focus: if resting { &self.telling.lesson.steps[step].focus } else { &[] },
            motion,
            hide_future: false,
        }
    }

    pub fn side_name(&self, side: usize) -> String {
        let name = &self.telling.sides[side].name;
        self.prose.label(name).map_or_else(|| name.clone(), |label| Rich::parse(label).to_string())
    }
}

/// Fits an author's text, which may be far longer than any line.
fn fitted(label: Label, width: f32) -> Label {
    const MORE_THAN_A_LINE: usize = 300;
    Label { text: label.text.chars().take(MORE_THAN_A_LINE).collect(), ..label }.fit(width)
}
