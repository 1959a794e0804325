//! Draws any panel of a step, and says what its legend needs.

use partiscope_sim::FULL;
use partiscope_sim::time::Time;
use partiscope_sim::trace::EventId;

use super::timed::{Place, health, lag, lanes};
use super::{Area, Drawing, Scene, Tone, cluster, epochs, log, sequence, stage, tables};
use crate::lesson::{ClusterPanel, Panel};
use crate::telling::Telling;
use crate::timeline::Timeline;

/// More sides than this show only their timed panels, one above the other.
const MOST_SIDE_BY_SIDE: usize = 3;

const HEALTH: Panel = Panel::Cluster(ClusterPanel::Health);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arrangement {
    Solo,
    Versus,
    Stack,
}

/// The class that fills a swatch, and the key of its meaning.
pub type LegendEntry = (&'static str, String);

impl Telling {
    pub fn arrangement(&self, step: usize) -> Arrangement {
        match self.cast(step).len() {
            1 => Arrangement::Solo,
            2..=MOST_SIDE_BY_SIDE => Arrangement::Versus,
            _ => Arrangement::Stack,
        }
    }

    /// The panels that each side has at a step.
    pub fn panels(&self, step: usize) -> &[Panel] {
        let listed = &self.lesson.steps[step].panels;
        match (self.arrangement(step), listed.last()) {
            (Arrangement::Stack, Some(last)) if last.is_timed() => std::slice::from_ref(last),
            (Arrangement::Stack, _) if self.is_about_cluster(step) => &[HEALTH],
            (Arrangement::Stack, _) => &[Panel::Lanes],
            _ => listed,
        }
    }

    /// Whether a step tells of the cluster, and not of a group: its first panel says so.
    pub fn is_about_cluster(&self, step: usize) -> bool {
        let has_no_group = |&side: &usize| self.sides[side].scenario.groups.is_empty();
        FULL && (matches!(self.lesson.steps[step].panels[0], Panel::Cluster(_))
            || self.cast(step).iter().any(has_no_group))
    }

    pub(crate) fn shows_health(&self, step: usize) -> bool {
        FULL && self.panels(step).contains(&HEALTH)
    }

    pub fn place(&self, step: usize, side: &Timeline) -> Place {
        let is =
            |end: Option<&usize>| end.is_some_and(|&end| std::ptr::eq(&*self.sides[end], side));
        match self.arrangement(step) {
            Arrangement::Stack => {
                Place { first: is(self.cast(step).first()), last: is(self.cast(step).last()) }
            }
            Arrangement::Solo | Arrangement::Versus => Place::ALONE,
        }
    }

    pub(crate) fn timelines(&self, step: usize) -> Vec<&Timeline> {
        self.cast(step).iter().map(|&side| &*self.sides[side]).collect()
    }

    /// The height that a timed panel would like, and the margins left and right of its axis.
    pub fn timed_size(&self, step: usize, side: &Timeline) -> [f32; 3] {
        if self.shows_health(step) {
            return health::size(&self.timelines(step), side, self.axis(step));
        }
        if self.panels(step).contains(&Panel::Lag) {
            return [
                lag::HEIGHT + Place::ALONE.ruler_height(self.axis(step)),
                lag::MARGINS.0,
                lag::MARGINS.1,
            ];
        }
        let most = self.timelines(step).iter().map(|side| side.partitions.len()).max();
        let (left, right) = lanes::margins(side);
        [lanes::height(most.unwrap_or(0), self.axis(step)), left, right]
    }

    pub fn draw(
        &self,
        step: usize,
        panel: Panel,
        scene: &Scene,
        frame: Area,
        selected: Option<EventId>,
    ) -> Drawing {
        let mut drawing = match panel {
            Panel::Cluster(panel) if FULL => cluster::draw(self, step, panel, scene, frame),
            Panel::Cluster(_) => Drawing::default(),
            Panel::Stage => stage::draw(scene, frame),
            Panel::Messages if self.is_about_cluster(step) => {
                sequence::cluster::draw(scene, frame, selected)
            }
            Panel::Messages => sequence::draw(scene, frame, selected),
            Panel::Epochs => epochs::draw(scene, frame),
            Panel::Log => {
                let longest =
                    self.cast(step).iter().map(|&side| self.sides[side].longest_log()).max();
                log::draw(scene, frame, longest.unwrap_or(0))
            }
            Panel::Describe => tables::describe(scene, frame),
            Panel::Commits => tables::commits(scene, frame),
            Panel::Lag => {
                let peaks = lag::Peaks::of(&self.timelines(step));
                lag::draw(
                    &scene.of_timeline(),
                    self.axis(step),
                    frame,
                    self.place(step, scene.side),
                    peaks,
                )
            }
            Panel::Lanes => lanes::draw(
                &scene.of_timeline(),
                self.axis(step),
                frame,
                self.place(step, scene.side),
            ),
        };
        if !matches!(panel, Panel::Cluster(_)) {
            keep_colours(&mut drawing, scene.side);
        }
        drawing
    }

    /// What a step's panels have used by `until`.
    pub fn legend(&self, step: usize, until: Time) -> Vec<LegendEntry> {
        let entries = |panel: &Panel| match panel {
            Panel::Stage | Panel::Messages | Panel::Describe | Panel::Commits => Vec::new(),
            Panel::Cluster(panel) if FULL => cluster::legend(self, step, *panel, until),
            Panel::Cluster(_) => Vec::new(),
            Panel::Log => log::legend(&self.timelines(step)),
            Panel::Lag => lag::Peaks::of(&self.timelines(step)).legend(),
            Panel::Epochs => named("epochs", &epochs::LEGEND),
            Panel::Lanes => lanes::legend(&self.timelines(step), until),
        };
        self.panels(step).iter().flat_map(entries).collect()
    }
}

pub(super) fn named(section: &str, entries: &[(&'static str, &str)]) -> Vec<LegendEntry> {
    entries.iter().map(|&(class, name)| (class, format!("{section}.{name}"))).collect()
}

/// A renamed pod has its forebear's colour, so that the others keep theirs from side to side.
fn keep_colours(drawing: &mut Drawing, side: &Timeline) {
    let mut founders = 0;
    let colour = |member| {
        founders += usize::from(side.forebear(member) == member);
        founders - 1
    };
    let colours: Vec<_> = side.members().map(colour).collect();
    for shape in &mut drawing.shapes {
        if let Tone::Member(member) = &mut shape.tone {
            *member = colours.get(member.wrapping_sub(side.members().start)).copied().unwrap_or(0);
        }
    }
}
