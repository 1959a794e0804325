//! What only the group's leader does: run the assignor, and watch for new partitions.

use alloc::rc::Rc;
use alloc::vec::Vec;

use super::membership::watch;
use crate::assignor::{Assignor, Subscriber};
use crate::consumer::Consumer;
use crate::consumer::fetch::FETCH_WAIT;
use crate::env::Env;
use crate::partition::TopicIndex;
use crate::protocol::{Assignments, Enrolment, Joined, NO_GENERATION};
use crate::sort;
use crate::time::Time;
use crate::trace::MemberEvent;

pub(crate) fn compute_assignments(
    assignor: Assignor,
    partition_counts: &[u32],
    members: &[Enrolment],
) -> Assignments {
    let subscribers: Vec<_> = members.iter().map(|member| subscriber(assignor, member)).collect();
    let shares = assignor.assign(partition_counts, &subscribers);
    members.iter().zip(shares).map(|(member, share)| (member.id, share.into())).collect()
}

fn subscriber(assignor: Assignor, member: &Enrolment) -> Subscriber<'_> {
    let subscription = &member.join.subscription;
    let (owned, generation) = match (assignor, &subscription.remembered) {
        (Assignor::Sticky, Some((partitions, generation))) => (&partitions[..], *generation),
        (Assignor::Sticky, None) => (&[][..], NO_GENERATION),
        _ => (&subscription.owned[..], subscription.generation),
    };
    let instance_id = member.instance_id.as_deref();
    Subscriber { instance_id, topics: &subscription.topics, owned, generation }
}

pub(crate) fn group_topics(members: &[Enrolment]) -> Vec<TopicIndex> {
    let topics = members.iter().flat_map(|member| &member.join.subscription.topics);
    sort::distinct(topics.copied().collect())
}

impl Consumer {
    /// A leader fetches metadata before it assigns topics that it does not read itself
    /// (`updateGroupSubscription`). The request queues behind the fetch that it has parked.
    pub(super) fn wait_for_metadata(&self, env: &mut Env, joined: &Joined) -> Option<Time> {
        let own = joined.members.iter().find(|member| member.id == joined.member_id)?;
        if group_topics(&joined.members) == own.join.subscription.topics {
            return None;
        }
        let at_most = self.parked_until.max(self.parked_fetch_limit(env, env.now)) - env.now;
        Some(at_most.min(env.network.draw(self.process, FETCH_WAIT)) + env.network.round_trip())
    }

    /// Gives what goes into SyncGroup. The leader works from its own metadata, however old.
    pub(super) fn lead(&mut self, env: &mut Env, joined: &Joined) -> Assignments {
        let leads = joined.leader == Some(joined.member_id);
        self.membership.watched =
            leads.then(|| watch(&group_topics(&joined.members), &self.metadata));
        if !leads || joined.skip_assignment {
            return Rc::new([]);
        }
        let &Joined { assignor, generation, .. } = joined;
        let assignments = compute_assignments(assignor, &self.metadata, &joined.members);
        let computed =
            MemberEvent::Computed { assignor, generation, assignments: assignments.clone() };
        self.record(env, computed);
        assignments
    }

    pub(super) fn notice_growth(&mut self, env: &mut Env) {
        let Some(watched) = &self.membership.watched else { return };
        let grown = watched.iter().any(|&(topic, count)| self.metadata[topic] != count);
        if grown && !self.membership.wants_to_join() {
            let noticed = self.record(env, MemberEvent::NoticedGrowth);
            env.lanes(self.group).discover(&self.metadata);
            self.membership.request_rejoin(Some(noticed));
        }
    }
}
