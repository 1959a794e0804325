//! One variant's run: its timeline, and the world at any instant of it.

use std::cell::{OnceCell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use partiscope_sim::FULL;
use partiscope_sim::run::{Cursor, Run};
use partiscope_sim::scenario::GroupIndex;
use partiscope_sim::snapshot::Snapshot;
use partiscope_sim::summary::GroupSummary;
use partiscope_sim::time::Time;

use crate::timeline::Timeline;

#[derive(Debug)]
pub struct Side {
    pub name: String,
    pub run: Rc<Run>,
    timeline: Timeline,
    longest_log: OnceCell<u64>,
    cursor: RefCell<Cursor>,
    /// Several panels ask for the same instant in each frame.
    latest: RefCell<Option<Rc<Snapshot>>>,
    /// So do a cluster's figures for the end, which must not move the cursor.
    last: OnceCell<Rc<Snapshot>>,
}

impl Side {
    pub fn new(name: String, run: Run) -> Self {
        Self::of_group(name, Rc::new(run), 0)
    }

    pub fn of_group(name: String, run: Rc<Run>, group: GroupIndex) -> Self {
        let timeline = Timeline::of_group(run.scenario.clone(), run.trace.clone(), group);
        Self {
            name,
            run,
            timeline,
            longest_log: OnceCell::new(),
            cursor: RefCell::default(),
            latest: RefCell::default(),
            last: OnceCell::new(),
        }
    }

    /// What the group measured over the whole run.
    pub fn summary(&self) -> &GroupSummary {
        &self.run.summary.groups[self.group]
    }

    /// The most records that one of the group's partitions holds at the end.
    pub fn longest_log(&self) -> u64 {
        *self.longest_log.get_or_init(|| {
            let partitions = &self.run.snapshot(self.duration()).groups[self.group].partitions;
            partitions.iter().map(|view| view.log_end).max().unwrap_or(0)
        })
    }

    pub fn snapshot(&self, at: Time) -> Rc<Snapshot> {
        if FULL && at == self.duration() {
            return self.last.get_or_init(|| Rc::new(self.run.snapshot(at))).clone();
        }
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
