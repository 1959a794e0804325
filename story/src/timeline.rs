//! A trace, simulated or recorded, with the names and lookups that telling and drawing it need.

use std::ops::Range;
use std::rc::Rc;

use partiscope_sim::cluster::event::ClusterEvent;
use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::MemberId;
use partiscope_sim::scenario::cluster::{BrokerIndex, Node};
use partiscope_sim::scenario::{GroupIndex, Launch, MemberIndex, Scenario};
use partiscope_sim::sort;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, EventId, LaneState, Span, Trace, What};
use partiscope_sim::{FULL, OnlyFull};

use crate::chronicle::Chronicle;
use crate::explain::{cluster, tags};
use crate::telling::Value;

/// How many lanes are paused, from an instant on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Census {
    pub from: Time,
    pub paused: usize,
    pub lanes: usize,
}

#[derive(Debug)]
pub struct Timeline {
    pub scenario: Rc<Scenario>,
    pub trace: Rc<Trace>,
    /// The group that is told and drawn.
    pub group: GroupIndex,
    /// Every partition that the group ever wants, in order.
    pub partitions: Vec<Partition>,
    /// Every partition that the cluster ever has, in order. Empty without a cluster.
    pub cluster_partitions: Vec<Partition>,
    pub chronicle: OnlyFull<Chronicle>,
    pub census: Vec<Census>,
    /// The events that set everything else off.
    pub incidents: Vec<EventId>,
}

impl Timeline {
    pub fn new(scenario: Rc<Scenario>, trace: Rc<Trace>) -> Self {
        Self::of_group(scenario, trace, 0)
    }

    pub fn of_group(scenario: Rc<Scenario>, trace: Rc<Trace>, group: GroupIndex) -> Self {
        let lanes = || trace.lanes.iter().filter(|((reader, _), _)| *reader == group);
        let partitions = lanes().map(|(&(_, partition), _)| partition).collect();
        let census = take_census(lanes().map(|(_, spans)| spans.as_slice()));
        let chronicle = OnlyFull::new(|| {
            Some(Chronicle::new(scenario.cluster.get()?, &trace.events, scenario.duration))
        });
        let cluster_partitions = chronicle.get().map_or(Vec::new(), |it| it.partitions().collect());
        let mut timeline = Self {
            scenario,
            trace,
            group,
            partitions,
            cluster_partitions,
            chronicle,
            census,
            incidents: Vec::new(),
        };
        let is_incident = |what| tags::is_incident(what) && timeline.concerns(what);
        let events = timeline.events().iter().enumerate();
        timeline.incidents =
            events.filter(|(_, event)| is_incident(&event.what)).map(|(id, _)| id).collect();
        timeline
    }

    /// False for what happens in another group.
    pub fn concerns(&self, what: &What) -> bool {
        match (what, tags::member(what)) {
            (What::Group(group, _), _) => *group == self.group,
            (_, Some(member)) => self.scenario.members[member].group == self.group,
            _ => true,
        }
    }

    pub fn duration(&self) -> Time {
        self.scenario.duration
    }

    pub fn events(&self) -> &[Event] {
        &self.trace.events
    }

    /// How many events have happened by `at`.
    pub fn events_until(&self, at: Time) -> EventId {
        self.events().partition_point(|event| event.at <= at)
    }

    pub fn spans(&self, partition: Partition) -> impl Iterator<Item = (Range<Time>, &Span)> {
        let spans = self.trace.lanes.get(&(self.group, partition)).map_or(&[][..], Vec::as_slice);
        timed(spans, self.duration())
    }

    /// A lane's state at `at`, and who has read it most recently. `None` before it exists.
    pub fn reading_at(
        &self,
        partition: Partition,
        at: Time,
    ) -> Option<(LaneState, Option<MemberIndex>)> {
        let spans = self.trace.lanes.get(&(self.group, partition))?;
        let past = &spans[..spans.partition_point(|span| span.from <= at)];
        let reader = |span: &Span| {
            if let LaneState::Read(member) = span.state { Some(member) } else { None }
        };
        Some((past.last()?.state, past.iter().rev().find_map(reader)))
    }

    /// How long an event takes to cross the network. A dropped message is given the usual time.
    pub fn flight(&self, event: &Event) -> Time {
        let takes =
            |arrives: Option<Time>| arrives.map_or(self.scenario.latency, |it| it - event.at);
        arrival(&event.what).map_or(Time::ZERO, takes)
    }

    /// From 0 when it is sent to 1 when it has arrived.
    pub fn flight_progress(&self, event: &Event, at: Time) -> f32 {
        let (flown, flight) = (at - event.at, self.flight(event));
        if flown >= flight { 1.0 } else { (flown.secs() / flight.secs()) as f32 }
    }

    /// The events by `at` that may still be in flight at `from`, and all after it.
    pub fn events_around(&self, from: Time, at: Time) -> &[Event] {
        let sent_since = from - self.scenario.latency * 2;
        &self.events()
            [self.events().partition_point(|event| event.at < sent_since)..self.events_until(at)]
    }

    /// How long a partition has been paused by `at`, in all.
    pub fn paused_for(&self, partition: Partition, at: Time) -> Time {
        let pauses = self.spans(partition).filter(|(_, span)| span.state.is_paused());
        pauses.fold(Time::ZERO, |sum, (time, _)| sum + (time.end.min(at) - time.start))
    }

    /// The stretches in which every partition is paused.
    pub fn world_stops(&self) -> impl Iterator<Item = Range<Time>> {
        let stopped = |census: &Census| census.paused == census.lanes;
        let mut runs =
            self.census.chunk_by(move |one, next| stopped(one) == stopped(next)).peekable();
        std::iter::from_fn(move || {
            let first = runs.find(|run| stopped(&run[0]))?[0];
            Some(first.from..runs.peek().map_or(self.duration(), |next| next[0].from))
        })
    }

    /// The members of the group, whenever they run.
    pub fn members(&self) -> Range<MemberIndex> {
        let before = |group| self.scenario.members.partition_point(|member| member.group < group);
        before(self.group)..before(self.group + 1)
    }

    pub fn member_name(&self, member: MemberIndex) -> &str {
        &self.scenario.members[member].name
    }

    /// The member whose place a renamed pod such as `c01-2` takes, or else the member itself.
    pub fn forebear(&self, member: MemberIndex) -> MemberIndex {
        let renamed =
            self.member_name(member).rsplit_once('-').filter(|(_, nth)| nth.parse::<u32>().is_ok());
        renamed.and_then(|(name, _)| self.member_named(name)).unwrap_or(member)
    }

    /// One or two letters for a member. Numbered names differ at their ends, and a renamed pod
    /// has a prime.
    pub fn initials(&self, member: MemberIndex) -> String {
        let name = self.member_name(self.forebear(member));
        let initials = match name.len()
            - name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()
        {
            0 => name.chars().take(1).collect(),
            digits => name[name.len() - digits.min(2)..].to_owned(),
        };
        if self.forebear(member) == member { initials } else { initials + "'" }
    }

    /// Kafka ends a member id with a UUID. A serial number shows better when an id has changed.
    pub fn member_id(&self, id: MemberId) -> String {
        format!("{}-{:04}", self.member_name(id.member), id.serial)
    }

    pub fn member_named(&self, name: &str) -> Option<MemberIndex> {
        let own = &self.scenario.members[self.members()];
        let place = own.binary_search_by(|member| member.name.as_str().cmp(name)).ok()?;
        Some(self.members().start + place)
    }

    /// The first process of the group, whose settings stand for all.
    pub fn founder(&self) -> Option<&Launch> {
        self.scenario.groups.get(self.group)?.founders.first()
    }

    pub fn is_share_group(&self) -> bool {
        FULL && self.scenario.groups.get(self.group).is_some_and(|group| group.share)
    }

    pub fn has_one_topic(&self) -> bool {
        self.partitions.first().map(|first| first.topic)
            == self.partitions.last().map(|last| last.topic)
    }

    /// "P2" where there is one topic, and otherwise Kafka's "orders-2".
    pub fn partition_label(&self, partition: Partition) -> String {
        let unambiguous = match self.scenario.cluster.get() {
            Some(_) => self.scenario.topics.len() == 1,
            None => self.has_one_topic() && self.scenario.groups.len() == 1,
        };
        if partition.topic == self.scenario.topics.len() {
            "__consumer_offsets".to_owned()
        } else if unambiguous {
            format!("P{}", partition.number)
        } else {
            self.scenario.partition_name(partition)
        }
    }

    pub fn partition_labels(&self, partitions: &[Partition]) -> Vec<String> {
        partitions.iter().map(|&partition| self.partition_label(partition)).collect()
    }

    pub fn partition_named(&self, name: &str) -> Option<Partition> {
        let named = |&partition: &Partition| {
            self.partition_label(partition) == name
                || self.scenario.partition_name(partition) == name
        };
        self.partitions.iter().chain(&self.cluster_partitions).copied().find(named)
    }

    pub fn node_name(&self, node: Node) -> String {
        self.scenario.cluster.get().map(|setup| setup.node_name(node)).unwrap_or_default()
    }

    pub fn node_named(&self, name: &str) -> Option<Node> {
        let setup = self.scenario.cluster.get()?;
        setup.nodes().find(|&node| setup.node_name(node) == name)
    }

    pub fn broker_names(&self, brokers: &[BrokerIndex]) -> Value {
        Value::Names(brokers.iter().map(|&broker| self.node_name(Node::Broker(broker))).collect())
    }

    /// Whether it names a member, a partition or a node.
    pub fn knows(&self, name: &str) -> bool {
        self.member_named(name).is_some()
            || self.partition_named(name).is_some()
            || self.node_named(name).is_some()
    }

    /// The member or the node that an event is about.
    pub fn actor(&self, what: &What) -> Option<String> {
        match what {
            What::Cluster(event) if FULL => Some(self.node_name(cluster::node(event)?)),
            _ => Some(self.member_name(tags::member(what)?).to_owned()),
        }
    }
}

/// For a message, when it arrives, which is never if the network drops it.
pub fn arrival(what: &What) -> Option<Option<Time>> {
    match what {
        What::Message { arrives, .. } => Some(*arrives),
        What::Cluster(event) => match **event {
            ClusterEvent::Message { arrives, .. } => Some(arrives),
            _ => None,
        },
        _ => None,
    }
}

/// Gives each span of a lane its stretch of time.
pub fn timed(spans: &[Span], end: Time) -> impl Iterator<Item = (Range<Time>, &Span)> {
    let ends = spans.iter().skip(1).map(|next| next.from).chain([end]);
    spans.iter().zip(ends).map(|(span, end)| (span.from..end, span))
}

fn take_census<'a>(lanes: impl Iterator<Item = &'a [Span]>) -> Vec<Census> {
    // For each instant, the change in the number of paused lanes and in the number of lanes.
    let mut changes = Vec::new();
    for spans in lanes {
        let mut before = None;
        for span in spans {
            let paused = isize::from(span.state.is_paused());
            changes.push((span.from, paused - before.unwrap_or(0), usize::from(before.is_none())));
            before = Some(paused);
        }
    }
    sort::by_key(&mut changes, |&(at, ..)| at);
    let mut census = Census { from: Time::ZERO, paused: 0, lanes: 0 };
    let instants = changes.chunk_by(|one, next| one.0 == next.0).map(|changes| {
        census.from = changes[0].0;
        census.paused =
            census.paused.saturating_add_signed(changes.iter().map(|change| change.1).sum());
        census.lanes += changes.iter().map(|change| change.2).sum::<usize>();
        census
    });
    instants.collect()
}
