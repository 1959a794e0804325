//! Rules that every run must keep. They are checked from the trace alone, by code that shares no
//! state with the actors.

mod cluster;
mod epochs;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use self::cluster::ClusterRules;
use self::epochs::Epochs;
use crate::assignor::Assignor;
use crate::partition::Partition;
use crate::protocol::{
    Assignments, Body, Enrolment, Header, MemberId, Message, ProcessIndex, Request, Response,
};
use crate::scenario::{GroupProtocol, MemberIndex, Scenario, Source};
use crate::time::Time;
use crate::trace::{
    Callback, EventId, GroupEvent, GroupState, MemberEvent, Removal, TopicEvent, Trace, What,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The first event that breaks the rule.
    pub event: EventId,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Time never runs backwards, and a cause comes before its effect.
    CausesComeFirst,
    /// The coordinator never pushes: it answers a request once, after it has arrived.
    OnlyAnswers,
    /// The group follows Kafka's state diagram, and only the end of a join phase raises its
    /// generation.
    LegalTransitions,
    /// A member id that was removed or replaced is never served again.
    GoneForGood,
    /// No partition has two owners in one generation. Under KIP-848, nobody is given a partition
    /// before whoever had it has reported it gone, has left, or has been removed.
    OneOwner,
    /// An assignment gives subscribers every partition that the leader can know of, apart from
    /// those that a cooperative member must first revoke.
    CompleteAssignment,
    /// A cooperative assignment gives nobody a partition that only others claim.
    RevokeBeforeHandover,
    /// SyncGroup relays what the leader computed.
    FaithfulRelay,
    /// The group epoch rises by one, and no other epoch runs ahead of the one that it follows.
    EpochsInOrder,
    /// Callbacks take away only what is held, and add only what is not.
    CallbacksAddUp,
    /// No epoch of the quorum, or of a partition, has two leaders.
    OneLeader,
    /// Each committed change begins where the last one ended, and raises the epochs.
    MetadataIsOneHistory,
    /// A leader is unfenced and in the ISR. Unless its election is unclean, it was there or
    /// eligible before, or has just caught up to complete a reassignment.
    FitLeaders,
}

pub fn check(scenario: &Scenario, trace: &Trace) -> Result<(), Violation> {
    let mut checker = Checker::new(scenario, trace);
    let mut before = Time::ZERO;
    for (id, event) in trace.events.iter().enumerate() {
        let ordered = before <= event.at && event.cause.is_none_or(|cause| cause < id);
        require(ordered, Rule::CausesComeFirst)
            .and_then(|()| checker.see(event.at, &event.what))
            .map_err(|rule| Violation { event: id, rule })?;
        before = event.at;
    }
    Ok(())
}

type Verdict = Result<(), Rule>;

fn require(holds: bool, rule: Rule) -> Verdict {
    if holds { Ok(()) } else { Err(rule) }
}

struct Checker<'a> {
    scenario: &'a Scenario,
    partition_counts: Vec<u32>,
    groups: Vec<Group<'a>>,
    holders: Vec<Holder>,
    cluster: ClusterRules<'a>,
    /// Each unanswered request, and when it arrives.
    requests: BTreeMap<(ProcessIndex, u32), (&'a Request, Option<Time>)>,
}

struct Group<'a> {
    /// While the group runs KIP-848, this checks it instead.
    epochs: Option<Epochs>,
    state: GroupState,
    generation: i32,
    gone: BTreeSet<MemberId>,
    /// For a static member's later ids, its first.
    first_ids: BTreeMap<MemberId, MemberId>,
    /// By leader and generation, since generations start again when an empty group is converted.
    member_lists: BTreeMap<(MemberIndex, i32), &'a [Enrolment]>,
    computed: BTreeMap<i32, &'a Assignments>,
}

/// What the callbacks have told one member.
#[derive(Clone, Default)]
struct Holder {
    processes: u32,
    /// `None` once two processes bear the name, since events do not say whose they are.
    holds: Option<BTreeMap<Partition, bool>>,
    /// A founder may hold partitions that no callback announced.
    founder: bool,
}

impl<'a> Checker<'a> {
    fn new(scenario: &'a Scenario, trace: &Trace) -> Self {
        let mut holders = vec![Holder::default(); scenario.members.len()];
        let mut groups = Vec::new();
        for (index, group) in scenario.groups.iter().enumerate() {
            let founders = if group.cold { &[][..] } else { &group.founders };
            for founder in founders {
                holders[founder.member] =
                    Holder { processes: 1, holds: Some(BTreeMap::new()), founder: true };
            }
            let joined = founders
                .iter()
                .filter(|founder| matches!(founder.app.source, Source::Subscribe(_)));
            let subscribes = |member| joined.clone().any(|founder| founder.member == member);
            let count = joined.clone().count() as i32;
            let mut group = Group::new(count > 0, count.min(1));
            if scenario.first_protocol(index) == GroupProtocol::Consumer {
                group.epochs = Some(Epochs::founded(1 + count, index, trace, subscribes));
            }
            groups.push(group);
        }
        let partition_counts = scenario.topics.iter().map(|topic| topic.partitions).collect();
        let (cluster, requests) = Default::default();
        Self { scenario, partition_counts, groups, holders, cluster, requests }
    }

    fn see(&mut self, at: Time, what: &'a What) -> Verdict {
        match what {
            What::Cluster(event) => self.cluster.see(event),
            What::Message { message: Message { header, body }, arrives } => {
                let key = (header.process, header.correlation);
                let response = match body {
                    Body::Response(response) => response,
                    Body::Request { request, .. } => {
                        self.requests.insert(key, (request, *arrives));
                        return Ok(());
                    }
                };
                // A routine request is left out of the trace even when its answer is an error.
                let asked = self.requests.remove(&key);
                let arrived =
                    asked.map_or(header.routine, |(_, when)| when.is_some_and(|t| t <= at));
                require(arrived, Rule::OnlyAnswers)?;
                let group = self.group_of(header.member);
                match &mut group.epochs {
                    Some(epochs) => epochs.see_answer(header, asked.map(|asked| asked.0), response),
                    None => group.see_answer(header, response),
                }
            }
            What::Group(group, event) => self.groups[*group].see(event),
            What::Member(member, MemberEvent::Computed { assignor, generation, assignments }) => {
                let group = self.group_of(*member);
                group.computed.insert(*generation, assignments);
                let members =
                    group.member_lists.get(&(*member, *generation)).copied().unwrap_or_default();
                self.check_assignment(*assignor, members, assignments)
            }
            What::Member(member, event) => self.holders[*member].see(event),
            What::Topic(topic, TopicEvent::Grown { partitions }) => {
                self.partition_counts[*topic] = *partitions;
                Ok(())
            }
            What::Topic(..) => Ok(()),
        }
    }

    fn group_of(&mut self, member: MemberIndex) -> &mut Group<'a> {
        &mut self.groups[self.scenario.members[member].group]
    }

    fn check_assignment(
        &self,
        assignor: Assignor,
        members: &[Enrolment],
        assignments: &Assignments,
    ) -> Verdict {
        let listed = members.iter().map(|member| &member.id);
        require(listed.eq(assignments.iter().map(|(id, _)| id)), Rule::CompleteAssignment)?;
        let subscriptions = || members.iter().map(|member| &member.join.subscription);
        let mut claimed = BTreeSet::new();
        if assignor == Assignor::CooperativeSticky {
            claimed.extend(subscriptions().flat_map(|each| each.owned.iter().copied()));
        }
        // The leader's metadata may be old, but it knows each topic as it was at 0:00.
        let mut known: Vec<u32> = self.scenario.topics.iter().map(|t| t.partitions).collect();
        let mut given = BTreeSet::new();
        for (subscription, (_, partitions)) in subscriptions().zip(assignments.iter()) {
            for partition @ &Partition { topic, number } in partitions.iter() {
                require(given.insert(*partition), Rule::OneOwner)?;
                let free = subscription.owned.contains(partition) || !claimed.contains(partition);
                require(free, Rule::RevokeBeforeHandover)?;
                let exists = number < self.partition_counts[topic];
                require(exists && subscription.topics.contains(&topic), Rule::CompleteAssignment)?;
                known[topic] = known[topic].max(number + 1);
            }
        }
        let topics: BTreeSet<_> = subscriptions().flat_map(|each| &each.topics).collect();
        let mut wanted = (topics.into_iter())
            .flat_map(|&topic| (0..known[topic]).map(move |number| Partition { topic, number }));
        let complete = wanted.all(|each| given.contains(&each) || claimed.contains(&each));
        require(complete, Rule::CompleteAssignment)
    }
}

impl<'a> Group<'a> {
    fn new(formed: bool, generation: i32) -> Self {
        Self {
            epochs: None,
            state: if formed { GroupState::Stable } else { GroupState::Empty },
            generation,
            gone: BTreeSet::new(),
            first_ids: BTreeMap::new(),
            member_lists: BTreeMap::new(),
            computed: BTreeMap::new(),
        }
    }

    fn see(&mut self, event: &'a GroupEvent) -> Verdict {
        use GroupState::{CompletingRebalance, Empty, PreparingRebalance, Stable};
        if let GroupEvent::Converted { to, generation, members } = event {
            let upgrades = *to == GroupProtocol::Consumer;
            require(upgrades == self.epochs.is_none(), Rule::LegalTransitions)?;
            // A leader may yet work on a member list from before the change.
            let member_lists = core::mem::take(&mut self.member_lists);
            *self = Self { member_lists, ..Self::new(!members.is_empty(), *generation) };
            self.computed.insert(*generation, members);
            self.epochs = upgrades.then(|| Epochs::converted(*generation, members));
            return Ok(());
        }
        if let Some(epochs) = &mut self.epochs {
            return epochs.see(event);
        }
        match *event {
            GroupEvent::Entered { state, generation } => {
                let expected = match (self.state, state) {
                    (PreparingRebalance, CompletingRebalance | Empty) => self.generation + 1,
                    (Empty | CompletingRebalance | Stable, PreparingRebalance)
                    | (CompletingRebalance, Stable) => self.generation,
                    _ => return Err(Rule::LegalTransitions),
                };
                (self.state, self.generation) = (state, generation);
                require(generation == expected, Rule::LegalTransitions)
            }
            GroupEvent::Offsets(_) | GroupEvent::Share(_) => Ok(()),
            GroupEvent::Admitted(id) => require(!self.gone.contains(&id), Rule::GoneForGood),
            // The sync deadline also names ids that were replaced before they had synced.
            GroupEvent::Removed(id, why) => {
                require(self.gone.insert(id) || why == Removal::MissedSync, Rule::GoneForGood)
            }
            GroupEvent::Replaced { old, new } => {
                self.first_ids.insert(new, self.first_id(old));
                require(self.gone.insert(old), Rule::GoneForGood)
            }
            _ => Err(Rule::LegalTransitions),
        }
    }

    fn see_answer(&mut self, header: &Header, response: &'a Response) -> Verdict {
        match response {
            Response::Joined(joined) => {
                if !joined.members.is_empty() && !joined.skip_assignment {
                    self.member_lists.insert((header.member, joined.generation), &joined.members);
                }
                let ids = [Some(joined.member_id), joined.leader];
                require(!ids.iter().flatten().any(|id| self.gone.contains(id)), Rule::GoneForGood)?;
                require(joined.generation == self.generation, Rule::LegalTransitions)
            }
            Response::Synced(partitions) => {
                let id = header.member_id.filter(|id| !self.gone.contains(id));
                let first_id = self.first_id(id.ok_or(Rule::GoneForGood)?);
                let current = (GroupState::Stable, header.generation);
                require((self.state, self.generation) == current, Rule::LegalTransitions)?;
                // Only the generation that formed before 0:00 was computed out of sight.
                let Some(computed) = self.computed.get(&header.generation) else {
                    return require(header.generation == 1, Rule::FaithfulRelay);
                };
                let share = computed.iter().find(|(id, _)| self.first_id(*id) == first_id);
                require(share.is_some_and(|(_, share)| share == partitions), Rule::FaithfulRelay)
            }
            Response::Directed(_) => Err(Rule::LegalTransitions),
            _ => Ok(()),
        }
    }

    fn first_id(&self, id: MemberId) -> MemberId {
        self.first_ids.get(&id).copied().unwrap_or(id)
    }
}

impl Holder {
    fn see(&mut self, event: &MemberEvent) -> Verdict {
        match event {
            MemberEvent::Started => {
                self.holds = (self.processes == 0).then(BTreeMap::new);
                self.processes += 1;
                self.founder = false;
            }
            MemberEvent::Crashed | MemberEvent::Exited(_) => {
                self.processes = self.processes.saturating_sub(1);
            }
            MemberEvent::CallbackBegan { callback, partitions, .. } => {
                let Some(holds) = &mut self.holds else { return Ok(()) };
                let adds = *callback == Callback::Assigned;
                for &partition in partitions.iter() {
                    let held = holds.insert(partition, adds).unwrap_or(self.founder && !adds);
                    require(held != adds, Rule::CallbacksAddUp)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
