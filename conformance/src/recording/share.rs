//! Follows what a share consumer is given, and what the broker makes of its verdicts.

use partiscope_sim::trace::{GroupEvent, ShareEvent, ShareStep, What};

use super::line::Line;
use super::replay::Replay;

impl Replay<'_> {
    pub(super) fn follow_share(&mut self, index: usize, line: &Line) -> Option<()> {
        let (partition, offset) = (self.partition(line.word(0)?)?, u64::from(line.number(1)?));
        let (group, member) = (self.processes[index].group, self.processes[index].launch.member);
        let step = match (line.verb, line.word(2)?) {
            ("delivered", "1") => ShareStep::Acquired,
            ("delivered", _) => ShareStep::Redelivered,
            (_, "accept") => ShareStep::Accepted,
            (_, "reject") => ShareStep::Rejected,
            (_, "refused") => ShareStep::Refused,
            // The broker does not say whether it will deliver the record again.
            (_, "release") => return Some(()),
            _ => return None,
        };
        self.meters[group].share.steps[step as usize] += 1;
        if step == ShareStep::Redelivered {
            let (offsets, deliveries) = (offset..offset + 1, line.number(2)?);
            let event = ShareEvent { step, member, partition, offsets, deliveries };
            self.record(What::Group(group, GroupEvent::Share(event)));
        }
        Some(())
    }
}
