//! Plain shapes, and the SVG element that each one is. Colours come from `style/diagram.css`.

use partiscope_sim::scenario::MemberIndex;
use partiscope_sim::scenario::cluster::BrokerIndex;
use partiscope_sim::trace::EventId;

use super::geometry::{Area, Point, Px};
use super::label::{Align, Label};

const MEMBER_COLOURS: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// From back to front.
    pub shapes: Vec<Shape>,
    /// What the picture says, for those who cannot see it.
    pub description: String,
}

/// Tells a shape from the others, and stays the same from frame to frame: what it belongs to,
/// which one of those, its class, and which one of that class.
pub type Key = (&'static str, usize, &'static str, usize);

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub key: Key,
    pub class: &'static str,
    pub tone: Tone,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Ink,
    Soft,
    Accent,
    /// Paused, failed or lost, and nothing else.
    Pause,
    Member(MemberIndex),
    /// Brokers take the members' colours, and never share a panel with them.
    Broker(BrokerIndex),
    /// What worker pools hold.
    Backlog,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Rect {
        area: Area,
        radius: f32,
    },
    Circle {
        centre: Point,
        radius: f32,
    },
    Path(String),
    Text {
        at: Point,
        label: Label,
    },
    /// An invisible button that selects an event.
    Target {
        area: Area,
        event: EventId,
        name: String,
    },
}

impl Shape {
    pub fn tag(&self) -> &'static str {
        match self.form {
            Form::Rect { .. } | Form::Target { .. } => "rect",
            Form::Circle { .. } => "circle",
            Form::Path(_) => "path",
            Form::Text { .. } => "text",
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Form::Text { label, .. } = &self.form { Some(&label.text) } else { None }
    }

    /// Shapes of one form always give the same attributes, in the same order.
    pub fn attributes(&self) -> Vec<(&'static str, String)> {
        let px = |name, length| (name, Px(length).to_string());
        let frame = |area: &Area| {
            [
                px("x", area.x),
                px("y", area.y),
                px("width", area.width.max(0.0)),
                px("height", area.height.max(0.0)),
            ]
        };
        let mut class = match self.tone {
            Tone::Ink => format!("{} ink", self.class),
            Tone::Soft => format!("{} soft", self.class),
            Tone::Accent => format!("{} accent", self.class),
            Tone::Pause => format!("{} pause", self.class),
            Tone::Backlog => format!("{} backlog", self.class),
            Tone::Member(index) | Tone::Broker(index) => {
                format!("{} member-{}", self.class, index % MEMBER_COLOURS)
            }
        };
        let mut attributes = Vec::new();
        match &self.form {
            Form::Rect { area, radius } => {
                attributes.extend(frame(area).into_iter().chain([px("rx", *radius)]))
            }
            Form::Circle { centre, radius } => {
                attributes.extend([px("cx", centre.x), px("cy", centre.y), px("r", *radius)]);
            }
            Form::Path(path) => attributes.push(("d", path.clone())),
            Form::Text { at, label } => {
                class += if label.bold { " bold" } else { "" };
                class += if label.mono { " mono" } else { "" };
                let anchor = match label.align {
                    Align::Start => "start",
                    Align::Middle => "middle",
                    Align::End => "end",
                };
                let baseline = at.y + 0.35 * label.size;
                attributes.extend([px("x", at.x), px("y", baseline), px("font-size", label.size)]);
                attributes.push(("text-anchor", anchor.to_owned()));
            }
            Form::Target { area, event, name } => {
                attributes.extend(frame(area));
                attributes.extend([("role", "button".to_owned()), ("tabindex", "0".to_owned())]);
                attributes
                    .extend([("aria-label", name.clone()), ("data-event", event.to_string())]);
            }
        }
        attributes.push(("class", class));
        attributes
    }
}
