//! What a run shows from outside, in the same terms whether it was recorded or simulated.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::iter::repeat_n;

use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::{GroupIndex, MemberIndex, Scenario};
use partiscope_sim::summary::{GroupSummary, Summary};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Callback, GroupEvent, MemberEvent, ShareStep, Span, Trace, What};

/// What one check is about, within a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Rebalances,
    Evictions,
    /// One member's callbacks that carry partitions, in order.
    Callbacks(MemberIndex),
    /// Stands in for [`Self::Callbacks`] in a tie: kinds and sizes, whoever had them.
    TiedCallbacks,
    /// How many callbacks carry no partition. Each extra round adds some.
    EmptyCallbacks,
    /// How often members met this error. A member meets it once until it is next assigned,
    /// because repeats only count the heartbeats and commits that it sent meanwhile.
    Error(&'static str),
    /// Who holds what at the end or, in a tie, only the sizes of the shares.
    Assignment,
    /// How often a partition paused or, in a tie, all of them together.
    Pauses(Option<Partition>),
    /// The length of that partition's nth pause from 0 or, in a tie, of the nth longest.
    Pause(Option<Partition>, usize),
    /// A figure of the summary that counts records. Only scenarios without a `rate` have these:
    /// with one, they depend on the instant at which each record lands.
    Records(&'static str),
    /// When a share group, for the nth time from 0, delivered a record again.
    Redelivery(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Count(u64),
    Length(Time),
    Text(String),
}

pub(crate) type View = BTreeMap<Subject, Value>;

/// One group's part in one run.
pub(crate) struct Observer<'a> {
    pub scenario: &'a Scenario,
    pub group: GroupIndex,
    /// Whether Java's hash order of random member ids decides who gets what.
    pub tied: bool,
}

impl Observer<'_> {
    pub fn view(&self, trace: &Trace, summary: &Summary) -> View {
        let summary = &summary.groups[self.group];
        let mut view = View::new();
        view.insert(Subject::Rebalances, Value::Count(summary.rebalances));
        view.insert(Subject::Evictions, Value::Count(summary.evictions));
        view.insert(Subject::Assignment, Value::Text(self.assignment(summary)));
        self.add_callbacks_and_errors(trace, &mut view);
        self.add_pauses(trace, &mut view);
        if self.scenario.topics.iter().all(|topic| topic.records_per_kilosecond == 0) {
            add_records(summary, &mut view);
            self.add_redeliveries(trace, &mut view);
        }
        view
    }

    fn assignment(&self, summary: &GroupSummary) -> String {
        let shares = summary.assignment.iter().map(|(name, owned)| match self.tied {
            true => owned.len().to_string(),
            false => format!("{name} [{}]", owned.join(" ")),
        });
        sorted_list(shares.collect())
    }

    fn add_callbacks_and_errors(&self, trace: &Trace, view: &mut View) {
        let mut callbacks: BTreeMap<MemberIndex, Vec<String>> = BTreeMap::new();
        let mut met = BTreeSet::new();
        for (member, sighting) in trace.events.iter().filter_map(|event| sighting(&event.what)) {
            if self.scenario.members[member].group != self.group {
                continue;
            }
            match sighting {
                Sighting::Error(name) if met.insert((member, name)) => {
                    count(view, Subject::Error(name));
                }
                Sighting::Error(_) => {}
                Sighting::Callback(callback, partitions) => {
                    met.retain(|&(who, _)| who != member || callback != Callback::Assigned);
                    if partitions.is_empty() {
                        count(view, Subject::EmptyCallbacks);
                    } else {
                        callbacks.entry(member).or_default().push(self.spell(callback, partitions));
                    }
                }
            }
        }
        if self.tied {
            let orders = callbacks.into_values().map(|order| order.join(", "));
            view.insert(Subject::TiedCallbacks, Value::Text(sorted_list(orders.collect())));
            return;
        }
        for (member, named) in self.scenario.members.iter().enumerate() {
            if named.group == self.group {
                let order = callbacks.remove(&member).unwrap_or_default().join(", ");
                view.insert(Subject::Callbacks(member), Value::Text(order));
            }
        }
    }

    fn spell(&self, callback: Callback, partitions: &[Partition]) -> String {
        let verb = match callback {
            Callback::Revoked => "revoked",
            Callback::Lost => "lost",
            Callback::Assigned => "assigned",
        };
        if self.tied {
            return format!("{verb} {}", partitions.len());
        }
        let names = partitions.iter().map(|&partition| self.scenario.partition_name(partition));
        format!("{verb} {}", names.collect::<Vec<_>>().join(" "))
    }

    fn add_redeliveries(&self, trace: &Trace, view: &mut View) {
        let times = trace.events.iter().flat_map(|event| match &event.what {
            What::Group(group, GroupEvent::Share(share))
                if *group == self.group && share.step == ShareStep::Redelivered =>
            {
                repeat_n(event.at, share.offsets.clone().count())
            }
            _ => repeat_n(event.at, 0),
        });
        view.extend(
            times.enumerate().map(|(nth, at)| (Subject::Redelivery(nth), Value::Length(at))),
        );
    }

    fn add_pauses(&self, trace: &Trace, view: &mut View) {
        let mut lanes: BTreeMap<Option<Partition>, Vec<Time>> = BTreeMap::new();
        for (&(_, partition), spans) in trace.lanes.iter().filter(|(lane, _)| lane.0 == self.group)
        {
            let lane = lanes.entry((!self.tied).then_some(partition)).or_default();
            lane.extend(pauses(spans, self.scenario.duration));
        }
        for (partition, mut lengths) in lanes {
            if self.tied {
                lengths.sort_by(|one, other| other.cmp(one));
            }
            view.insert(Subject::Pauses(partition), Value::Count(lengths.len() as u64));
            for (nth, length) in lengths.into_iter().enumerate() {
                view.insert(Subject::Pause(partition, nth), Value::Length(length));
            }
        }
    }
}

enum Sighting<'a> {
    Callback(Callback, &'a [Partition]),
    Error(&'static str),
}

/// A callback is seen at the instant that matters to a pause: the end of an assigned one, and the
/// start of the others.
fn sighting(what: &What) -> Option<(MemberIndex, Sighting<'_>)> {
    use MemberEvent::{CallbackBegan, CallbackEnded, Raised};
    Some(match what {
        What::Message { message, arrives: Some(_) } => {
            (message.header.member, Sighting::Error(message.error()?.name()))
        }
        What::Member(member, Raised(exception)) => (*member, Sighting::Error(exception.name())),
        What::Member(
            member,
            CallbackBegan {
                callback: callback @ (Callback::Revoked | Callback::Lost),
                partitions,
                ..
            }
            | CallbackEnded { callback: callback @ Callback::Assigned, partitions },
        ) => (*member, Sighting::Callback(*callback, partitions)),
        _ => return None,
    })
}

/// The length of each unbroken pause, whatever its causes.
fn pauses(spans: &[Span], end: Time) -> Vec<Time> {
    let mut stretches = spans.chunk_by(|one, next| one.state.is_paused() == next.state.is_paused());
    let mut lengths = Vec::new();
    while let Some([first, ..]) = stretches.next() {
        if first.state.is_paused() {
            lengths.push(stretches.next().map_or(end, |reading| reading[0].from) - first.from);
        }
    }
    lengths
}

fn add_records(summary: &GroupSummary, view: &mut View) {
    let (failures, steps) = (summary.failures, summary.share.steps);
    let figures = [
        ("processed", summary.processed),
        ("duplicates", summary.duplicates),
        ("lost", summary.lost),
        ("end_lag", summary.end_lag),
        ("failures.thrown", failures.thrown),
        ("failures.resubscribed", failures.resubscribed),
        ("failures.resent", failures.resent),
        ("failures.dropped", failures.dropped),
        ("failures.parked", failures.parked),
        ("failures.dead_lettered", failures.dead_lettered),
        ("backlog", summary.backlog),
        ("share.redelivered", steps[ShareStep::Redelivered as usize]),
        ("share.accepted", steps[ShareStep::Accepted as usize]),
        ("share.rejected", steps[ShareStep::Rejected as usize]),
        ("share.out_of_order", summary.share.out_of_order),
    ];
    for (name, figure) in figures.into_iter().filter(|&(_, figure)| figure > 0) {
        view.insert(Subject::Records(name), Value::Count(figure));
    }
}

fn count(view: &mut View, subject: Subject) {
    if let Value::Count(count) = view.entry(subject).or_insert(Value::Count(0)) {
        *count += 1;
    }
}

fn sorted_list(mut items: Vec<String>) -> String {
    items.sort();
    items.join("; ")
}

impl Subject {
    /// Whether a slow machine could change it, even in a scenario that leaves room between actions.
    pub fn depends_on_timing(self) -> bool {
        !matches!(
            self,
            Self::Evictions | Self::Callbacks(_) | Self::TiedCallbacks | Self::Assignment
        )
    }

    /// In English, for reports and test failures.
    pub fn describe(self, scenario: &Scenario) -> String {
        let lane = |partition: Option<Partition>| {
            partition.map_or("any partition".into(), |partition| scenario.partition_name(partition))
        };
        match self {
            Self::Rebalances => "rebalances".into(),
            Self::Evictions => "evictions".into(),
            Self::Callbacks(member) => format!("callbacks of {}", scenario.members[member].name),
            Self::TiedCallbacks => "callbacks, up to a tie".into(),
            Self::EmptyCallbacks => "empty callbacks".into(),
            Self::Error(name) | Self::Records(name) => name.into(),
            Self::Assignment => "final assignment".into(),
            Self::Pauses(partition) => format!("pauses of {}", lane(partition)),
            Self::Pause(partition, nth) => format!("pause {} of {}", nth + 1, lane(partition)),
            Self::Redelivery(nth) => format!("time of redelivery {}", nth + 1),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Length(length) => write!(f, "{} ms", length.millis()),
            Self::Text(text) if text.is_empty() => f.write_str("none"),
            Self::Text(text) => f.write_str(text),
        }
    }
}
