//! Turns a series of frames into one set of elements, each of which knows when it shows and how it
//! moves. What stays the same is written once.

use std::collections::BTreeMap;
use std::ops::Range;

use super::element::{self, Attribute, Element};
use super::tween::{self, Keyframe};
use crate::draw::Key;

/// Where a shape is: its layer's origin, and its key there.
type Slot = (String, Key);

#[derive(Default)]
pub(super) struct Film {
    /// Each frame's time, in milliseconds. The loop ends with the last.
    times: Vec<u32>,
    tracks: Vec<Track>,
    /// The tracks' numbers, from back to front.
    order: Vec<usize>,
    /// Each track's number, by its slot and by all that cannot glide.
    known: BTreeMap<(Slot, String), usize>,
    /// The text that each slot showed last.
    texts: BTreeMap<Slot, String>,
}

/// One element through the whole film.
struct Track {
    element: Element,
    /// The frames in which it shows, with its attributes in them.
    poses: Vec<(Range<usize>, Vec<Attribute>)>,
}

impl Film {
    /// Unless the frame `counts`, a text that differs only in its digits stays as it was.
    pub fn add(&mut self, time: u32, mut elements: Vec<Element>, counts: bool) {
        self.steady_numbers(&mut elements, counts);
        let identity = |it: &Element| ((it.origin.clone(), it.key), fixed_part(it));
        let identities: Vec<_> = elements.iter().map(identity).collect();
        let mut places = vec![0; self.tracks.len()];
        self.order.iter().enumerate().for_each(|(place, &number)| places[number] = place);
        let places: Vec<_> =
            identities.iter().map(|it| self.known.get(it).map(|&number| places[number])).collect();
        // SVG cannot reorder elements, so one that has changed its depth needs a new track.
        let places = longest_rising(&places);

        let (earlier, mut passed) = (std::mem::take(&mut self.order), 0);
        for ((element, identity), place) in elements.into_iter().zip(identities).zip(places) {
            let attributes = element.attributes.clone();
            if let Some(place) = place {
                self.order.extend(&earlier[passed..=place]);
                passed = place + 1;
            } else {
                self.known.insert(identity, self.tracks.len());
                self.order.push(self.tracks.len());
                self.tracks.push(Track { element, poses: Vec::new() });
            }
            self.tracks[self.order[self.order.len() - 1]].pose(self.times.len(), attributes);
        }
        self.order.extend(&earlier[passed..]);
        self.times.push(time);
    }

    fn steady_numbers(&mut self, elements: &mut [Element], counts: bool) {
        let mut earlier = std::mem::take(&mut self.texts);
        for element in elements.iter_mut().filter(|element| !element.content.is_empty()) {
            let slot = (element.origin.clone(), element.key);
            if let Some(text) = earlier.remove(&slot).filter(|_| !counts)
                && without_numbers(&text) == without_numbers(&element.content)
            {
                element.content = text;
            }
            self.texts.insert(slot, element.content.clone());
        }
    }

    pub fn write(&self) -> String {
        let tracks = self.order.iter().map(|&number| &self.tracks[number]);
        let tracks: Vec<_> = tracks.map(|track| (track, track.appearances())).collect();
        let layers = tracks.chunk_by(|one, next| one.0.element.origin == next.0.element.origin);
        let layers = layers.map(|layer| {
            let groups = layer.chunk_by(|one, next| one.1 == next.1).map(|group| {
                let moving = group.iter().map(|(track, _)| track.element.write(&self.moves(track)));
                self.shown_during(&group[0].1, moving.collect())
            });
            element::shifted(&layer[0].0.element.origin, groups.collect())
        });
        layers.collect()
    }

    fn time(&self, frame: usize) -> u32 {
        self.times[frame.min(self.times.len() - 1)]
    }

    fn length(&self) -> u32 {
        self.time(self.times.len())
    }

    /// A viewer that plays no animation shows the first frame.
    fn shown_during(&self, appearances: &[Range<usize>], markup: String) -> String {
        let at_first = appearances[0].start == 0;
        let mut switches = if at_first { Vec::new() } else { vec![(0, "none")] };
        for frames in appearances {
            switches.push((self.time(frames.start), "inline"));
            switches
                .extend((frames.end < self.times.len()).then(|| (self.time(frames.end), "none")));
        }
        if switches.len() == 1 {
            return markup;
        }
        let hidden = if at_first { "" } else { " display=\"none\"" };
        format!("<g{hidden}>{}{markup}</g>", tween::switch("display", &switches, self.length()))
    }

    fn moves(&self, track: &Track) -> String {
        let attribute = |(index, (name, _)): (usize, &Attribute)| {
            let mut keyframes: Vec<Keyframe> = Vec::new();
            for (place, (frames, attributes)) in track.poses.iter().enumerate() {
                let stays =
                    track.poses.get(place + 1).is_some_and(|next| next.0.start == frames.end);
                let until = self.time(if stays { frames.end - 1 } else { frames.end });
                keyframes
                    .extend([self.time(frames.start), until].map(|at| (at, &*attributes[index].1)));
            }
            tween::glide(name, keyframes, self.length())
        };
        track.element.attributes.iter().enumerate().map(attribute).collect()
    }
}

impl Track {
    fn pose(&mut self, frame: usize, attributes: Vec<Attribute>) {
        match self.poses.last_mut() {
            Some((frames, same)) if frames.end == frame && *same == attributes => frames.end += 1,
            _ => self.poses.push((frame..frame + 1, attributes)),
        }
    }

    fn appearances(&self) -> Vec<Range<usize>> {
        let unbroken = self.poses.chunk_by(|one, next| one.0.end == next.0.start);
        unbroken.map(|poses| poses[0].0.start..poses[poses.len() - 1].0.end).collect()
    }
}

/// Keeps as many of the places as can be kept in rising order, and forgets the others.
fn longest_rising(places: &[Option<usize>]) -> Vec<Option<usize>> {
    // For each length, where the lowest run of that length ends.
    let (mut ends, mut before) = (Vec::<usize>::new(), vec![None; places.len()]);
    for (index, place) in places.iter().enumerate().filter(|(_, place)| place.is_some()) {
        let length = ends.partition_point(|&end| places[end] < *place);
        before[index] = ends[..length].last().copied();
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut kept = vec![None; places.len()];
    for index in std::iter::successors(ends.pop(), |&index| before[index]) {
        kept[index] = places[index];
    }
    kept
}

/// Only numbers can glide. Where anything else changes, another element takes over.
fn fixed_part(element: &Element) -> String {
    let values = element.attributes.iter().map(|(name, value)| match *name {
        "class" => value.clone(),
        _ => without_numbers(value),
    });
    format!("{} {} {}", element.tag, values.collect::<String>(), element.content)
}

fn without_numbers(text: &str) -> String {
    text.chars().filter(|&letter| !tween::is_numeric(letter)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_keeps_its_own_order_and_only_what_changes_depth_is_written_again() {
        let frames = [&[0, 1, 2, 3][..], &[3, 0, 1, 2], &[0, 4, 2]];
        let mut film = Film::default();
        for shapes in frames {
            let element = |&nth| {
                let (origin, attributes, content) = Default::default();
                Element { origin, key: ("", nth, "", 0), tag: "rect", attributes, content }
            };
            film.add(0, shapes.iter().map(element).collect(), true);
        }
        for (frame, shapes) in frames.iter().enumerate() {
            let tracks = film.order.iter().map(|&number| &film.tracks[number]);
            let shown = tracks.filter(|it| it.appearances().iter().any(|it| it.contains(&frame)));
            assert_eq!(shown.map(|track| track.element.key.1).collect::<Vec<_>>(), *shapes);
        }
        assert_eq!(film.tracks.len(), 6);
    }
}
