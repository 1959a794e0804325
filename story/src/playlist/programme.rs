//! A playlist with its lessons, as the slides that a clicker moves through.

use std::ops::RangeInclusive;
use std::rc::Rc;

use partiscope_sim::document::Error;

use super::{Activity, Item, Playlist, Selection, step_notes};
use crate::lesson::{Choices, Lesson, LessonError, Prose};
use crate::telling::Telling;
use crate::text::{Language, Rich};

// As addresses write them.
const CLOSING: &str = "end";
const TAKEAWAY: &str = "takeaway";

/// Items and steps count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slide {
    Opening,
    Step {
        item: usize,
        step: usize,
    },
    /// What to do in production, after a lesson's last step.
    Takeaway {
        item: usize,
    },
    /// A challenge, a discussion or a break.
    Whole {
        item: usize,
    },
    Closing,
}

impl Slide {
    pub fn item(self) -> Option<usize> {
        match self {
            Self::Step { item, .. } | Self::Takeaway { item } | Self::Whole { item } => Some(item),
            Self::Opening | Self::Closing => None,
        }
    }
}

/// The part of a lesson that an item shows.
pub struct Excerpt {
    pub id: String,
    pub lesson: Rc<Lesson>,
    pub prose: Rc<Prose>,
    pub steps: RangeInclusive<usize>,
    pub choices: Choices,
    notes: Vec<(String, String)>,
}

impl Selection {
    /// The steps and the "what if" values that it names.
    pub fn resolve(&self, lesson: &Lesson) -> Result<(RangeInclusive<usize>, Choices), Error> {
        let lacks = |what: String| Error::new(None, format!("`{}` has no {what}", self.id));
        let steps = match &self.steps {
            Some(name) => {
                lesson.step_range(name).ok_or_else(|| lacks(format!("steps `{name}`")))?
            }
            None => lesson.all_steps(),
        };
        let mut choices = lesson.starting_choices();
        for (control, stop) in &self.what_if {
            let chosen = lesson.choose(&mut choices, control, stop);
            chosen.ok_or_else(|| lacks(format!("\"what if\" value `{control} = {stop}`")))?;
        }
        Ok((steps, choices))
    }

    /// The reverse of [`Self::resolve`]. Steps are named by id, which outlasts their numbers.
    pub fn of(id: &str, lesson: &Lesson, steps: RangeInclusive<usize>, choices: &Choices) -> Self {
        let [first, last] = [steps.start(), steps.end()].map(|&step| &lesson.steps[step].id);
        let moved = lesson.controls.iter().zip(choices).filter(|(it, stop)| it.start != **stop);
        Self {
            id: id.to_owned(),
            steps: (steps != lesson.all_steps()).then(|| format!("{first}-{last}")),
            what_if: moved
                .map(|(it, &stop)| (it.id.clone(), it.stops[stop].name.clone()))
                .collect(),
        }
    }
}

impl Excerpt {
    pub fn tell(&self) -> Result<Telling, LessonError> {
        Telling::new(self.lesson.clone(), self.choices.clone())
    }

    pub fn heading(&self, step: usize) -> &str {
        let passage = self.prose.passage(&self.lesson.steps[step].id);
        passage.map_or("", |passage| &passage.heading)
    }

    /// What to say at a step. Many have nothing.
    pub fn note(&self, step: usize) -> &str {
        let id = &self.lesson.steps[step].id;
        self.notes.iter().find(|(step, _)| step == id).map_or("", |(_, note)| note)
    }
}

pub struct Programme {
    pub playlist: Playlist,
    /// For each item that is a lesson.
    pub excerpts: Vec<Option<Excerpt>>,
    /// Never empty.
    pub slides: Vec<Slide>,
}

/// A lesson's id, and its files.
pub type Shelved = (String, Rc<Lesson>, Rc<Prose>);

impl Programme {
    /// `shelf` has each of [`Playlist::lessons`].
    pub fn new(playlist: Playlist, shelf: &[Shelved], language: &Language) -> Result<Self, Error> {
        let (mut excerpts, mut slides) = (Vec::new(), vec![Slide::Opening]);
        for (item, Item { activity, .. }) in playlist.items.iter().enumerate() {
            let Activity::Lesson(selection) = activity else {
                excerpts.push(None);
                slides.push(Slide::Whole { item });
                continue;
            };
            let found = shelf.iter().find(|(id, ..)| *id == selection.id).cloned();
            let missing = || Error::new(None, format!("`{}` is not loaded", selection.id));
            let (id, lesson, prose) = found.ok_or_else(missing)?;
            let (steps, choices) = selection.resolve(&lesson)?;
            slides.extend(steps.clone().map(|step| Slide::Step { item, step }));
            // It concludes the whole lesson, and so does not follow a range that ends sooner.
            if steps.end() == lesson.all_steps().end() {
                slides.push(Slide::Takeaway { item });
            }
            let notes = step_notes(&id, language)?;
            excerpts.push(Some(Excerpt { id, lesson, prose, steps, choices, notes }));
        }
        slides.push(Slide::Closing);
        Ok(Self { playlist, excerpts, slides })
    }

    /// One lesson by itself, at a minute for each step.
    pub fn of_lesson(shelved: &Shelved, language: &Language) -> Result<Self, Error> {
        let (id, lesson, prose) = shelved;
        let whole = Activity::Lesson(Selection { id: id.clone(), ..Selection::default() });
        let items = vec![Item::new(whole, lesson.steps.len() as u32)];
        let playlist = Playlist { title: prose.title.clone(), summary: String::new(), items };
        let mut programme = Self::new(playlist, std::slice::from_ref(shelved), language)?;
        programme.slides.retain(|slide| slide.item().is_some());
        Ok(programme)
    }

    pub fn excerpt(&self, item: usize) -> Option<&Excerpt> {
        self.excerpts.get(item)?.as_ref()
    }

    /// The slide that an address's `item` and `step` name, or else the item's first.
    pub fn place(&self, item: Option<&str>, step: Option<&str>) -> usize {
        let number = item.and_then(|item| item.parse::<usize>().ok()?.checked_sub(1));
        let item = match (item, number) {
            (Some(CLOSING), _) => return self.slides.len() - 1,
            (_, Some(item)) => Some(item),
            (_, None) => self.slides[0].item(),
        };
        let named = item.and_then(|item| match step? {
            TAKEAWAY => Some(Slide::Takeaway { item }),
            name => Some(Slide::Step { item, step: self.excerpt(item)?.lesson.step(name)? }),
        });
        let exact = self.slides.iter().position(|&slide| Some(slide) == named);
        exact.or_else(|| self.slides.iter().position(|slide| slide.item() == item)).unwrap_or(0)
    }

    /// The reverse of [`Self::place`].
    pub fn name(&self, place: usize) -> [Option<String>; 2] {
        let slide = self.slides[place];
        let item = slide.item().filter(|_| self.slides[0] == Slide::Opening);
        let item = item.map(|item| (item + 1).to_string());
        match slide {
            Slide::Step { step, .. } => [item, Some((step + 1).to_string())],
            Slide::Takeaway { .. } => [item, Some(TAKEAWAY.to_owned())],
            Slide::Opening | Slide::Whole { .. } => [item, None],
            Slide::Closing => [Some(CLOSING.to_owned()), None],
        }
    }

    pub fn heading(&self, slide: Slide, language: &Language) -> String {
        match slide {
            Slide::Opening => self.title(language),
            Slide::Step { item, step } => {
                Rich::parse(self.excerpt(item).map_or("", |it| it.heading(step))).to_string()
            }
            Slide::Takeaway { .. } => language.say("player.takeaway"),
            Slide::Whole { item } => self.playlist.items[item].title(language),
            Slide::Closing => language.say("present.closing"),
        }
    }

    pub fn title(&self, language: &Language) -> String {
        let title = &self.playlist.title;
        if title.trim().is_empty() { language.say("workshop.untitled") } else { title.clone() }
    }

    /// When a slide should begin and end, in seconds. An item's slides share its time evenly.
    pub fn planned(&self, place: usize) -> [u32; 2] {
        let slide = self.slides[place];
        let Some(item) = slide.item() else {
            return [if slide == Slide::Opening { 0 } else { self.playlist.minutes() * 60 }; 2];
        };
        let count = |slides: &[Slide]| slides.iter().filter(|it| it.item() == Some(item)).count();
        let (before, all) = (count(&self.slides[..place]) as u32, count(&self.slides) as u32);
        let (start, length) = (self.playlist.start_of(item), self.playlist.items[item].minutes);
        [before, before + 1].map(|done| start * 60 + length * 60 * done / all)
    }
}
