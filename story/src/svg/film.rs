//! Turns a series of frames into one set of elements, each of which knows when it shows and how it
//! moves. What stays the same is written once.

use std::collections::{BTreeMap, BTreeSet};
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
    /// The tracks that have lain directly behind it.
    behind: BTreeSet<usize>,
}

impl Film {
    /// Unless the frame `counts`, a text that differs only in its digits stays as it was.
    pub fn add(&mut self, time: u32, elements: Vec<Element>, counts: bool) {
        let (frame, mut previous) = (self.times.len(), None);
        let mut earlier_texts = std::mem::take(&mut self.texts);
        self.times.push(time);
        for mut element in elements {
            let slot = (element.origin.clone(), element.key);
            let is_recount =
                |text: &String| without_numbers(text) == without_numbers(&element.content);
            if let Some(text) = earlier_texts.remove(&slot).filter(|it| !counts && is_recount(it)) {
                element.content = text;
            }
            self.texts.insert(slot.clone(), element.content.clone());
            let attributes = element.attributes.clone();
            let number = *self.known.entry((slot, fixed_part(&element))).or_insert_with(|| {
                self.tracks.push(Track { element, poses: Vec::new(), behind: BTreeSet::new() });
                self.tracks.len() - 1
            });
            let track = &mut self.tracks[number];
            track.behind.extend(previous.replace(number));
            match track.poses.last_mut() {
                Some((frames, same)) if frames.end == frame && *same == attributes => {
                    frames.end += 1
                }
                _ => track.poses.push((frame..frame + 1, attributes)),
            }
        }
    }

    pub fn write(&self) -> String {
        let tracks = self.back_to_front().into_iter().map(|number| &self.tracks[number]);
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

    /// An order that suits every frame: each track after all that have lain behind it.
    fn back_to_front(&self) -> Vec<usize> {
        let (mut order, mut met) = (Vec::new(), vec![false; self.tracks.len()]);
        for first in 0..self.tracks.len() {
            let mut pending = vec![(first, false)];
            while let Some((number, is_ready)) = pending.pop() {
                if is_ready {
                    order.push(number);
                } else if !std::mem::replace(&mut met[number], true) {
                    pending.push((number, true));
                    pending.extend(self.tracks[number].behind.iter().rev().map(|&it| (it, false)));
                }
            }
        }
        order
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
    fn appearances(&self) -> Vec<Range<usize>> {
        let unbroken = self.poses.chunk_by(|one, next| one.0.end == next.0.start);
        unbroken.map(|poses| poses[0].0.start..poses[poses.len() - 1].0.end).collect()
    }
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
