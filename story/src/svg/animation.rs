//! Plays steps as the player would, and films them.

use std::ops::RangeInclusive;

use super::element::{self, Element};
use super::film::Film;
use super::paint::Palette;
use super::{Subject, Theme, document, narration, resting};
use crate::draw::poster::{Moment, Sheet};
use crate::telling::Glide;

const FRAMES_PER_SECOND: f64 = 10.0;
/// The glides share this many frames, and those this many shapes, so that neither a long story
/// nor a large group makes a huge file. With too few frames to go round, steps are cut to.
const MOST_FRAMES: usize = 240;
const MOST_SHAPES: usize = 120_000;
/// Running numbers change in one frame of this many. Faster ones could not be read.
const FRAMES_PER_COUNT: usize = 3;
/// Nobody can pause a picture, so it waits for a slow reader: about 200 words a minute. A Korean
/// syllable is three bytes, and takes about as long as three letters.
const READING_MS_PER_BYTE: u32 = 50;
const GLANCE_MS: u32 = 1_500;
/// The film gives way to a still for a viewer who has asked for less motion.
const STILLNESS: &str = "<style>@media(prefers-reduced-motion:reduce){\
    .partiscope-film{display:none}.partiscope-still{display:inline}}</style>";

/// Some steps, counted from 0, in an endless loop. Steps that do not happen are left out.
pub fn animated(subject: &Subject, steps: RangeInclusive<usize>, theme: Theme) -> String {
    let first = *steps.start();
    let mut steps: Vec<_> =
        steps.filter(|&step| subject.telling.instants[step].is_some()).collect();
    let [_, .., last] = steps[..] else {
        return super::still(subject, steps.pop().unwrap_or(first), theme);
    };
    let (sheet, mut palette) = (subject.sheet(&steps), Palette::new(theme));
    let still = Element::all_of(&subject.poster(sheet, resting(subject, last)), &mut palette);
    let shots = shots(subject, &steps, MOST_FRAMES.min(MOST_SHAPES / still.len()));
    let film = shoot(subject, sheet, &shots, &mut palette).write();
    let body = format!(
        "{STILLNESS}<g class=\"partiscope-film\">{film}</g>\
         <g class=\"partiscope-still\" display=\"none\">{}</g>",
        element::write_all(&still)
    );
    let description: Vec<_> = steps.iter().map(|&step| narration(subject, step)).collect();
    document(subject, sheet.area, &description, &palette, &body)
}

/// For each step, the frames of the glide to it, and two that are alike but for the progress mark:
/// one as the reading begins, and one as it ends. Each has its time in milliseconds.
fn shots(subject: &Subject, steps: &[usize], most_frames: usize) -> Vec<Vec<(u32, Moment)>> {
    let telling = subject.telling;
    let before = steps[..1].iter().chain(steps).map(|&step| telling.step_time(step));
    // A step that goes back in time is cut to.
    let glides: Vec<_> = before
        .zip(steps)
        .map(|(from, &step)| telling.glide(from.min(telling.step_time(step)), step))
        .collect();
    let gliding: f64 = glides.iter().map(Glide::seconds).sum();
    let rate = FRAMES_PER_SECOND.min(most_frames as f64 / gliding);
    let (mut shots, mut now, mut motion) = (Vec::new(), 0, 0.0);
    for (&step, glide) in steps.iter().zip(&glides) {
        let (mut shot, frames) = (Vec::new(), (glide.seconds() * rate).round() as u32);
        for frame in 0..frames {
            let seconds = glide.seconds() / f64::from(frames);
            let (at, _) = glide.at(seconds * f64::from(frame));
            shot.push((now, Moment { step, at, motion }));
            now += (seconds * 1_000.0) as u32;
            motion += seconds as f32;
        }
        let reading = GLANCE_MS + READING_MS_PER_BYTE * narration(subject, step).len() as u32;
        let rest = Moment { motion, ..resting(subject, step) };
        shot.extend([(now, rest), (now + reading, rest)]);
        now += reading;
        shots.push(shot);
    }
    shots
}

fn shoot(
    subject: &Subject,
    sheet: Sheet,
    shots: &[Vec<(u32, Moment)>],
    palette: &mut Palette,
) -> Film {
    let mut film = Film::default();
    for (place, shot) in shots.iter().enumerate() {
        let (begins, ends) = (shot[0].0, shot[shot.len() - 1].0);
        for (index, &(time, moment)) in shot.iter().enumerate() {
            let mut poster = subject.poster(sheet, moment);
            let share = (time - begins) as f32 / (ends - begins) as f32;
            poster.layers.push(sheet.progress(shots.len(), place as f32 + share));
            let counts = index % FRAMES_PER_COUNT == 0 || index + 2 >= shot.len();
            film.add(time, Element::all_of(&poster, palette), counts);
        }
    }
    film
}
