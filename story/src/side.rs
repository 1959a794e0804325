//! One variant's run: its timeline, and the world at any instant of it.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use partiscope_sim::run::{Cursor, Run};
use partiscope_sim::snapshot::Snapshot;
use partiscope_sim::time::Time;

pub use crate::timeline::GROUP;
use crate::timeline::Timeline;

#[derive(Debug)]
pub struct Side {
    pub name: String,
    pub run: Run,
    timeline: Timeline,
    cursor: RefCell<Cursor>,
    /// Several panels ask for the same instant in each frame.
    latest: RefCell<Option<Rc<Snapshot>>>,
}

impl Side {
    pub fn new(name: String, run: Run) -> Self {
        let timeline = Timeline::new(run.scenario.clone(), run.trace.clone());
        Self { name, run, timeline, cursor: RefCell::default(), latest: RefCell::default() }
    }

    pub fn snapshot(&self, at: Time) -> Rc<Snapshot> {
        let mut latest = self.latest.borrow_mut();
        let known = latest.take().filter(|snapshot| snapshot.at == at);
        let snapshot =
            known.unwrap_or_else(|| Rc::new(self.run.seek(&mut self.cursor.borrow_mut(), at)));
        latest.insert(snapshot).clone()
    }
}

impl Deref for Side {
    type Target = Timeline;

    fn deref(&self) -> &Timeline {
        &self.timeline
    }
}
