//! A poster's shapes and lines as SVG elements, written briefly.

use super::paint::Palette;
use crate::draw::poster::{Poster, TextLine};
use crate::draw::{Form, Key, Point, Px, Shape};
use crate::text::{Piece, Style};

pub(super) type Attribute = (&'static str, String);

pub(super) struct Element {
    pub origin: String,
    pub key: Key,
    pub tag: &'static str,
    pub attributes: Vec<Attribute>,
    /// Markup, with its text escaped.
    pub content: String,
}

impl Element {
    pub fn all_of(poster: &Poster, palette: &mut Palette) -> Vec<Self> {
        let mut elements = Vec::new();
        for layer in &poster.layers {
            let seen = layer.shapes.iter().filter(|it| !matches!(it.form, Form::Target { .. }));
            elements.extend(seen.map(|shape| Self::of_shape(shape, layer.origin, palette)));
        }
        let lines = poster.lines.iter().enumerate();
        elements.extend(lines.map(|(index, line)| Self::of_line(index, line, palette)));
        elements
    }

    pub fn of_shape(shape: &Shape, origin: Point, palette: &mut Palette) -> Self {
        let mut attributes = shape.attributes();
        for (name, value) in &mut attributes {
            *value =
                if *name == "class" { palette.class(shape.tag(), value) } else { brief(value) };
        }
        let content = escape(shape.text().unwrap_or_default());
        let origin = brief(&origin.to_string());
        Self { origin, key: shape.key, tag: shape.tag(), attributes, content }
    }

    fn of_line(index: usize, line: &TextLine, palette: &mut Palette) -> Self {
        let lengths = [("x", line.at.x), ("y", line.at.y), ("font-size", line.size)];
        let mut attributes = lengths.map(|(name, it)| (name, brief(&Px(it).to_string()))).to_vec();
        attributes.push(("class", palette.class("text", "label ink")));
        let piece = |Piece { style, text }: &Piece| {
            let class = match style {
                Style::Plain => return escape(text),
                Style::Code => "mono",
                Style::Strong => "bold",
            };
            format!("<tspan class=\"{}\">{}</tspan>", palette.class("tspan", class), escape(text))
        };
        Self {
            origin: NO_SHIFT.to_owned(),
            key: ("caption", index, "label", 0),
            tag: "text",
            attributes,
            content: line.text.0.iter().map(piece).collect(),
        }
    }

    /// `children` go inside, after the content.
    pub fn write(&self, children: &str) -> String {
        let Self { tag, content, .. } = self;
        let said = self.attributes.iter().filter(|(name, value)| {
            !matches!((*name, &value[..]), ("rx" | "x" | "y", "0") | ("text-anchor", "start"))
        });
        let attributes: String = said.map(|(name, value)| format!(" {name}=\"{value}\"")).collect();
        if content.is_empty() && children.is_empty() {
            format!("<{tag}{attributes}/>")
        } else {
            format!("<{tag}{attributes}>{content}{children}</{tag}>")
        }
    }
}

const NO_SHIFT: &str = "0 0";

pub(super) fn write_all(elements: &[Element]) -> String {
    let layers = elements.chunk_by(|one, next| one.origin == next.origin).map(|layer| {
        shifted(&layer[0].origin, layer.iter().map(|element| element.write("")).collect())
    });
    layers.collect()
}

pub(super) fn shifted(origin: &str, markup: String) -> String {
    if origin == NO_SHIFT {
        markup + "\n"
    } else {
        format!("<g transform=\"translate({origin})\">{markup}</g>\n")
    }
}

/// Drops the `.0` of whole numbers.
fn brief(numbers: &str) -> String {
    let mut parts = numbers.split(".0");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        text + if part.starts_with(|next: char| next.is_ascii_digit()) { ".0" } else { "" } + part
    })
}

/// Text as it must stand in XML or HTML. XML has no way to write most control characters.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\t' | '\n' | '\r' => escaped.push(' '),
            ..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(letter),
        }
    }
    escaped
}
