//! Keeps an SVG element equal to a list of keyed shapes, touching only what has changed.

use partiscope_story::draw::{Area, Drawing, Shape};
use web_sys::Element;

const SVG: Option<&str> = Some("http://www.w3.org/2000/svg");

struct Drawn {
    shape: Shape,
    attributes: Vec<(&'static str, String)>,
    element: Element,
}

pub(super) struct Picture {
    root: Element,
    frame: Area,
    description: String,
    drawn: Vec<Drawn>,
}

impl Picture {
    pub fn new(host: &Element, role: &str) -> Option<Self> {
        let root = create(host, "svg")?;
        set(&root, "role", role);
        // The frame is in whole pixels. Covering it, rather than fitting it, never shrinks text.
        set(&root, "preserveAspectRatio", "xMinYMin slice");
        host.append_child(&root).ok()?;
        Some(Self { root, frame: Area::default(), description: String::new(), drawn: Vec::new() })
    }

    pub fn show(&mut self, frame: Area, drawing: Drawing) {
        if self.frame != frame {
            set(
                &self.root,
                "viewBox",
                &format!("0 0 {} {}", frame.width as u32, frame.height as u32),
            );
            self.frame = frame;
        }
        if self.description != drawing.description {
            set(&self.root, "aria-label", &drawing.description);
            self.description = drawing.description;
        }
        // Shapes keep their order from frame to frame, so a match is nearly always the next one.
        let mut old = std::mem::take(&mut self.drawn).into_iter();
        for shape in drawing.shapes {
            let same =
                |drawn: &Drawn| drawn.shape.key == shape.key && drawn.shape.tag() == shape.tag();
            let found = old.as_slice().iter().position(same).and_then(|skipped| {
                old.by_ref().take(skipped).for_each(|gone| gone.element.remove());
                old.next()
            });
            let drawn = match found {
                Some(drawn) if drawn.shape == shape => Some(drawn),
                Some(drawn) => {
                    Some(paint(drawn.element, Some((&drawn.shape, &drawn.attributes)), shape))
                }
                None => self.insert(shape, old.as_slice().first()),
            };
            self.drawn.extend(drawn);
        }
        old.for_each(|gone| gone.element.remove());
    }

    fn insert(&self, shape: Shape, before: Option<&Drawn>) -> Option<Drawn> {
        let drawn = paint(create(&self.root, shape.tag())?, None, shape);
        self.root.insert_before(&drawn.element, before.map(|next| next.element.as_ref())).ok()?;
        Some(drawn)
    }
}

fn paint(element: Element, was: Option<(&Shape, &[(&str, String)])>, shape: Shape) -> Drawn {
    let attributes = shape.attributes();
    for (index, attribute) in attributes.iter().enumerate() {
        if was.and_then(|(_, old)| old.get(index)) != Some(attribute) {
            set(&element, attribute.0, &attribute.1);
        }
    }
    if was.and_then(|(old, _)| old.text()) != shape.text() {
        element.set_text_content(shape.text());
    }
    Drawn { shape, attributes, element }
}

fn create(neighbour: &Element, tag: &str) -> Option<Element> {
    neighbour.owner_document()?.create_element_ns(SVG, tag).ok()
}

/// Only an invalid name can fail, and the names are constants.
fn set(element: &Element, name: &str, value: &str) {
    element.set_attribute(name, value).ok();
}
