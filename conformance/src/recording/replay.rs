//! Feeds a take to the instruments that measure simulated runs, so that both mean the same by a
//! pause, a move or a repeat.

use std::collections::BTreeMap;

use partiscope_sim::measure::{LaneEditor, Meter};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::{GroupIndex, Scenario, Source, limits};
use partiscope_sim::summary::{GroupSummary, PauseCause, Summary};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{GroupEvent, GroupState, TopicEvent, Trace, Tracer, What};

use super::line::Line;
use super::process::Process;

pub(super) struct Replay<'a> {
    pub scenario: &'a Scenario,
    /// `None` in the warm-up.
    now: Option<Time>,
    tracer: Tracer,
    pub meters: Vec<Meter>,
    pub partition_counts: Vec<u32>,
    pub processes: Vec<Process<'a>>,
    /// The offset after the furthest record that each group has processed or committed.
    pub passed: BTreeMap<(GroupIndex, Partition), u64>,
    end_lags: Vec<u64>,
    /// Each share group's epoch at 0:00.
    first_epochs: BTreeMap<GroupIndex, u32>,
}

impl<'a> Replay<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            now: None,
            tracer: Tracer { trace: Some(Trace::default()), ..Tracer::default() },
            meters: scenario.groups.iter().map(|_| Meter::new(scenario.topics.len())).collect(),
            partition_counts: scenario.topics.iter().map(|topic| topic.partitions).collect(),
            processes: Vec::new(),
            passed: BTreeMap::new(),
            end_lags: vec![0; scenario.groups.len()],
            first_epochs: BTreeMap::new(),
        }
    }

    /// Gives `None` for a line that makes no sense in this scenario.
    pub fn follow(&mut self, line: &Line<'a>) -> Option<()> {
        // Lines of one millisecond are set a microsecond apart, so that the shortest pause counts.
        let next = self.now.map_or(Time::ZERO, |now| now + Time(1));
        self.now = line.at.map(|at| at.max(next).min(self.scenario.duration));
        if line.verb == "grown" {
            self.grow(line)
        } else if line.actor.contains('/') {
            self.follow_process(line)
        } else {
            let group = self.scenario.groups.iter().position(|group| group.name == line.actor)?;
            self.follow_coordinator(group, line)
        }
    }

    fn follow_coordinator(&mut self, group: GroupIndex, line: &Line) -> Option<()> {
        let state = match line.verb {
            "preparing" | "stable" | "converted" | "reset" | "reset-refused" => return Some(()),
            "epoch" => {
                self.meters[group].rebalances += u64::from(!self.scenario.groups[group].share);
                return Some(());
            }
            "share-epoch" => {
                let epoch = line.number(0)?;
                let rise = epoch.checked_sub(*self.first_epochs.entry(group).or_insert(epoch))?;
                self.meters[group].rebalances = rise.into();
                return Some(());
            }
            "lag" => {
                self.pass(group, self.partition(line.word(0)?)?, line.number(2)?.into());
                self.end_lags[group] += u64::from(line.number(1)?);
                return Some(());
            }
            "completing" => GroupState::CompletingRebalance,
            "empty" => GroupState::Empty,
            "evicted" | "removed" => {
                self.meters[group].evictions += u64::from(line.verb == "evicted");
                // A member that never read its JoinGroup answer has no name, and holds nothing.
                if let Some(process) = self.find_process(line.word(0)?) {
                    let member = self.processes[process].launch.member;
                    self.lanes(group).remove(process, member);
                }
                return Some(());
            }
            "offsets" => return self.note_offsets(group, line),
            _ => return None,
        };
        self.meters[group].rebalances += u64::from(self.now.is_some());
        let generation = line.word(0)?.parse().ok()?;
        self.record(What::Group(group, GroupEvent::Entered { state, generation }));
        Some(())
    }

    fn note_offsets(&mut self, group: GroupIndex, line: &Line) -> Option<()> {
        let (partition, log_end) = (self.partition(line.word(0)?)?, line.number(2)?);
        if let Some(commit) = line.number(1) {
            self.pass(group, partition, commit.into());
            if self.meters[group].lanes.states().any(|(wanted, _)| wanted == partition) {
                self.end_lags[group] += u64::from(log_end.saturating_sub(commit));
            }
        }
        Some(())
    }

    fn grow(&mut self, line: &Line) -> Option<()> {
        let topic = self.scenario.topics.iter().position(|topic| topic.name == line.actor)?;
        let partitions = line.number(0).filter(|&count| count as usize <= limits::PARTITIONS)?;
        self.partition_counts[topic] = partitions.max(self.partition_counts[topic]);
        self.record(What::Topic(topic, TopicEvent::Grown { partitions }));
        (0..self.processes.len()).for_each(|each| self.open_lanes(each, PauseCause::Undiscovered));
        Some(())
    }

    /// Gives the process's group a lane for each partition that the process wants.
    pub fn open_lanes(&mut self, process: usize, vacancy: PauseCause) {
        let Process { launch, group, .. } = self.processes[process];
        let all_of = |&topic: &usize| {
            (0..self.partition_counts[topic]).map(move |number| Partition { topic, number })
        };
        let wanted = match &launch.app.source {
            Source::Subscribe(topics) => topics.iter().flat_map(all_of).collect(),
            Source::Assign(partitions) => partitions.clone(),
        };
        wanted.into_iter().for_each(|partition| self.lanes(group).open(partition, vacancy));
    }

    pub fn pass(&mut self, group: GroupIndex, partition: Partition, offset: u64) {
        let passed = self.passed.entry((group, partition)).or_default();
        *passed = offset.max(*passed);
    }

    pub fn lanes(&mut self, group: GroupIndex) -> LaneEditor<'_> {
        self.meters[group].lanes.edit(group, self.now.unwrap_or_default(), &mut self.tracer)
    }

    pub fn record(&mut self, what: What) {
        if let Some(now) = self.now {
            self.tracer.add(now, what);
        }
    }

    pub fn find_process(&self, label: &str) -> Option<usize> {
        self.processes.iter().position(|process| process.label == label)
    }

    pub fn partition(&self, name: &str) -> Option<Partition> {
        let (topic, number) = name.rsplit_once('-')?;
        let topic = self.scenario.topics.iter().position(|known| known.name == topic)?;
        let number = number.parse().ok().filter(|&number| number < self.partition_counts[topic])?;
        Some(Partition { topic, number })
    }

    pub fn finish(self) -> (Trace, Summary) {
        let groups = (0..self.meters.len()).map(|group| self.summarise(group)).collect();
        (self.tracer.trace.unwrap_or_default(), Summary { groups, ..Summary::default() })
    }

    fn summarise(&self, group: GroupIndex) -> GroupSummary {
        let (scenario, meter) = (self.scenario, &self.meters[group]);
        let running = self.processes.iter().filter(|each| each.group == group && each.running);
        let (mut safe, mut backlog) = (meter.ledger.clone(), 0);
        for &(partition, offset) in running.clone().flat_map(|each| &each.pool) {
            safe.cover(partition, offset..offset + 1);
            backlog += 1;
        }
        let newest: BTreeMap<_, _> = running.map(|each| (each.launch.member, each)).collect();
        let assignment = newest.into_iter().map(|(member, process)| {
            let owned = process.owned.iter().map(|&partition| scenario.partition_name(partition));
            (scenario.members[member].name.clone(), owned.collect())
        });
        let lost = meter.lanes.states().map(|(partition, _)| {
            let passed = self.passed.get(&(group, partition)).copied().unwrap_or(0);
            safe.missing_below(partition, passed)
        });
        // A share group has finished with everything but its lag.
        let unfinished = if scenario.groups[group].share { self.end_lags[group] } else { 0 };
        GroupSummary {
            name: scenario.groups[group].name.clone(),
            assignment: assignment.collect(),
            lost: lost.sum::<u64>().saturating_sub(unfinished),
            backlog,
            end_lag: self.end_lags[group],
            ..meter.report(scenario.duration)
        }
    }
}
