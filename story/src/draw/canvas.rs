//! Collects shapes, and gives each its key.

use super::geometry::{Area, Point, polyline};
use super::{Drawing, Form, Label, Shape, Tone};
use crate::within::Within;

#[derive(Default)]
pub(super) struct Canvas {
    shapes: Vec<Shape>,
    owner: (&'static str, usize),
    /// Where the present owner's shapes begin.
    first: usize,
}

impl Canvas {
    /// The shapes that follow belong to this thing. Each thing is begun once.
    pub fn begin(&mut self, kind: &'static str, index: usize) {
        (self.owner, self.first) = ((kind, index), self.shapes.len());
    }

    pub fn add(&mut self, class: &'static str, tone: Tone, form: Form) {
        let previous = self.shapes[self.first..].iter().rfind(|shape| shape.class == class);
        let nth = previous.map_or(0, |shape| shape.key.3 + 1);
        self.shapes.push(Shape {
            key: (self.owner.0, self.owner.1, class, nth),
            class,
            tone,
            form,
        });
    }

    pub fn rect(&mut self, class: &'static str, tone: Tone, area: Area, radius: f32) {
        self.add(class, tone, Form::Rect { area, radius });
    }

    pub fn circle(&mut self, class: &'static str, tone: Tone, centre: Point, radius: f32) {
        self.add(class, tone, Form::Circle { centre, radius });
    }

    pub fn path(&mut self, class: &'static str, tone: Tone, path: String) {
        self.add(class, tone, Form::Path(path));
    }

    pub fn line(&mut self, class: &'static str, tone: Tone, points: &[Point]) {
        self.path(class, tone, polyline(points));
    }

    pub fn text(&mut self, tone: Tone, at: Point, label: Label) {
        self.styled_text("label", tone, at, label);
    }

    pub fn styled_text(&mut self, class: &'static str, tone: Tone, at: Point, label: Label) {
        if !label.text.is_empty() {
            self.add(class, tone, Form::Text { at, label });
        }
    }

    /// A member's coloured disc. It is hollow while the member is missed.
    pub fn badge(
        &mut self,
        tone: Tone,
        centre: Point,
        radius: f32,
        initials: String,
        hollow: bool,
    ) {
        let (disc, letter) =
            if hollow { ("disc-hollow", "label") } else { ("disc", "label-inverse") };
        self.circle(disc, tone, centre, radius);
        if radius >= 8.0 {
            self.styled_text(
                letter,
                tone,
                centre,
                Label::new(initials).size(radius.within(11.0, 15.0)).bold().centred(),
            );
        }
    }

    /// Brings the labels so far to the front.
    pub fn raise_labels(&mut self) {
        let labels: Vec<_> = self.shapes.extract_if(.., |shape| shape.text().is_some()).collect();
        self.shapes.extend(labels);
    }

    pub fn finish(self, description: String) -> Drawing {
        Drawing { shapes: self.shapes, description }
    }
}
