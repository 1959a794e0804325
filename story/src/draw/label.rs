//! A line of text, and an estimate of how wide it is in the reader's system font.

use super::geometry::{Area, Point};

/// Nothing is drawn smaller.
const SMALLEST: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub text: String,
    pub size: f32,
    pub bold: bool,
    pub mono: bool,
    pub align: Align,
}

impl Label {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), size: SMALLEST, bold: false, mono: false, align: Align::Start }
    }

    pub(super) fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub(super) fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub(super) fn mono(self) -> Self {
        Self { mono: true, ..self }
    }

    pub(super) fn centred(self) -> Self {
        Self { align: Align::Middle, ..self }
    }

    pub(super) fn ending(self) -> Self {
        Self { align: Align::End, ..self }
    }

    /// Errs on the wide side.
    pub(super) fn width(&self) -> f32 {
        let em = |letter: char| match letter {
            '\u{1100}'..='\u{11ff}' | '\u{2e80}'.. => 0.95,
            _ if self.mono => 0.605,
            'i' | 'j' | 'l' | 'I' | ' ' | '\u{a0}' | '.' | ',' | ':' | '·' | '\'' => 0.29,
            'f' | 'r' | 't' | '(' | ')' | '-' => 0.4,
            'm' | 'w' | 'M' | 'W' | '…' => 0.9,
            'A'..='Z' => 0.69,
            '0'..='9' => 0.63,
            _ => 0.59,
        };
        let weight = if self.bold && !self.mono { 1.04 } else { 1.0 };
        self.text.chars().map(em).sum::<f32>() * self.size * weight
    }

    /// Drops parts after a " · " from the end, and then letters, until it fits.
    pub(super) fn fit(mut self, width: f32) -> Self {
        while self.width() > width
            && let Some(last_part) = self.text.rfind(" · ")
        {
            self.text.truncate(last_part);
        }
        while self.width() > width && !self.text.is_empty() {
            self.text.truncate(self.text.trim_end_matches('…').len());
            if self.text.pop().is_some() && !self.text.is_empty() {
                self.text.push('…');
            }
        }
        self
    }

    /// What the letters cover, when `at` is on their middle line.
    pub fn bounds(&self, at: Point) -> Area {
        let width = self.width();
        let before = match self.align {
            Align::Start => 0.0,
            Align::Middle => width / 2.0,
            Align::End => width,
        };
        Area::new(at.x - before, at.y - self.size / 2.0, width, self.size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitting_drops_whole_parts_before_it_cuts_letters() {
        let fitted = |width| Label::new("reading · joining").mono().fit(width).text;
        assert_eq!(
            [200.0, 60.0, 30.0, 1.0].map(fitted),
            ["reading · joining", "reading", "rea…", ""]
        );
    }
}
