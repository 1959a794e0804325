//! Names subjects and waits in one language.

use partiscope_sim::scenario::{Fault, GroupProtocol, MemberIndex};
use partiscope_sim::trace::Callback;

use super::{Subject, Topic, Wait};
use crate::text::{Language, number};
use crate::timeline::Timeline;

impl Subject {
    /// "P2", "P2 and 3 more", or "Rebalance 2". `alike` counts the subject itself.
    pub fn name(&self, alike: usize, side: &Timeline, language: &Language) -> String {
        match self.topic {
            Topic::Rebalance(nth) => language.count("why.rebalance", nth as u64),
            Topic::Pause(partition) if alike == 1 => side.partition_label(partition),
            Topic::Pause(partition) => language.fill(
                "why.and-more",
                &[("name", &side.partition_label(partition)), ("n", &number(alike as u64 - 1))],
            ),
        }
    }

    /// "P2 was paused for 45 s".
    pub fn headline(&self, side: &Timeline, language: &Language) -> String {
        let key = match (self.topic, self.ends) {
            (Topic::Pause(_), true) => "why.paused",
            (Topic::Pause(_), false) => "why.still-paused",
            (Topic::Rebalance(_), true) => "why.took",
            (Topic::Rebalance(_), false) => "why.unfinished",
        };
        let (name, time) = (self.name(1, side, language), language.duration(self.length()));
        language.fill(key, &[("name", &name), ("time", &time)])
    }
}

impl Wait {
    /// What follows the time: "until C's session expired".
    pub fn phrase(self, side: &Timeline, language: &Language) -> String {
        let member = self.member().map_or("", |member| side.member_name(member));
        language.fill(&format!("why.wait.{}", self.name()), &[("member", member)])
    }

    /// The setting that bounds this wait.
    pub fn setting(self, side: &Timeline) -> Option<&'static str> {
        let by_protocol = |member: MemberIndex, classic, consumer| {
            let own = side.scenario.launches().filter(|launch| launch.member == member);
            let protocols: Vec<_> = own.map(|launch| launch.protocol()).collect();
            // A member that changes protocol has both, and a share group has neither.
            let only = |protocol| protocols.iter().all(|&used| used == protocol);
            let setting = if only(GroupProtocol::Classic) { Some(classic) } else { None };
            setting
                .or(only(GroupProtocol::Consumer).then_some(consumer))
                .filter(|_| !side.is_share_group())
        };
        match self {
            Self::Session(member) => {
                by_protocol(member, "session.timeout.ms", "group.consumer.session.timeout.ms")
            }
            Self::Heartbeat(member) => {
                by_protocol(member, "heartbeat.interval.ms", "group.consumer.heartbeat.interval.ms")
            }
            Self::PollDeadline(_) | Self::RebalanceTimeout(_) | Self::JoinPhase => {
                Some("max.poll.interval.ms")
            }
            Self::InitialDelay => Some("group.initial.rebalance.delay.ms"),
            Self::Batch(_) => Some("max.poll.records"),
            Self::Metadata => Some("metadata.max.age.ms"),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Session(_) => "session",
            Self::PollDeadline(_) => "poll-deadline",
            Self::RebalanceTimeout(_) => "rebalance-timeout",
            Self::InitialDelay => "initial-delay",
            Self::JoinPhase => "join-phase",
            Self::Heartbeat(_) => "heartbeat",
            Self::Commit(_) => "commit",
            Self::Target => "target",
            Self::Batch(_) => "batch",
            Self::Poll(_) => "poll",
            Self::Callback(Callback::Revoked, _) => "revoked",
            Self::Callback(Callback::Lost, _) => "lost",
            Self::Callback(Callback::Assigned, _) => "assigned",
            Self::Fault(Fault::Stall, _) => "stall",
            Self::Fault(Fault::Freeze, _) => "freeze",
            Self::Fault(Fault::Isolate, _) => "isolation",
            Self::Start(_) => "start",
            Self::RetryDelay(_) => "retry-delay",
            Self::Answer(_) => "answer",
            Self::Metadata => "metadata",
            Self::Network => "network",
            Self::Lane(cause) => cause.name(),
            Self::Members => "members",
        }
    }
}
