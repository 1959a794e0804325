//! Reads the lines of a take on a real cluster.

use std::collections::{BTreeMap, BTreeSet};

use partiscope_sim::cluster::message::ErrorCode;
use partiscope_sim::cluster::metadata::PartitionState;
use partiscope_sim::cluster::summary::{PartitionSummary, ProducerSummary};
use partiscope_sim::partition::Partition;
use partiscope_sim::scenario::Scenario;
use partiscope_sim::scenario::cluster::{BrokerIndex, ClusterSetup, Node, ProducerIndex};
use partiscope_sim::time::Time;

use super::history::{History, Offsets};
use crate::BadLine;
use crate::recording::line::Line;
use crate::recording::{Lines, ReadTake};

/// What the recorder did, and a node's end. They explain the other lines, and are not compared.
const DEEDS: [&str; 15] = [
    "start",
    "stop",
    "exit",
    "crash",
    "freeze",
    "thaw",
    "isolate",
    "reconnect",
    "lose-answer",
    "send",
    "commit",
    "abort",
    "produce",
    "elect",
    "reassign",
];
/// No take is this long, so a larger count is a fault in the file.
const MOST_RECORDS: u64 = 1_000_000;

/// One playing of the scenario.
#[derive(Clone, Debug, PartialEq)]
pub struct Take {
    /// The longest that the recording machine held anything up.
    pub delay: Time,
    /// Its summary has the partitions' states and offsets, and the producers' records and errors.
    pub history: History,
}

impl ReadTake for Take {
    fn read(delay: Time, lines: Lines, scenario: &Scenario) -> Result<Self, BadLine> {
        let mut reader = Reader::new(scenario);
        for (index, text, line) in lines {
            reader.follow(&line).ok_or_else(|| BadLine::new(index, text))?;
        }
        Ok(Self { delay, history: reader.finish() })
    }
}

/// A record that a log holds at the end.
struct Held {
    offset: u64,
    /// `None` if a `produce` action brought it.
    producer: Option<ProducerIndex>,
    number: u64,
}

struct Reader<'a> {
    scenario: &'a Scenario,
    history: History,
    logs: BTreeMap<(Partition, BrokerIndex), Vec<Held>>,
    truncated: BTreeMap<Partition, u64>,
    acknowledged: BTreeMap<ProducerIndex, BTreeSet<u64>>,
}

impl<'a> Reader<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let mut history = History::default();
        let producers = scenario.cluster.get().into_iter().flat_map(|setup| &setup.producers);
        let named = producers.map(|it| ProducerSummary { name: it.name.clone(), ..<_>::default() });
        history.summary.producers = named.collect();
        let (logs, truncated, acknowledged) = Default::default();
        Self { scenario, history, logs, truncated, acknowledged }
    }

    fn setup(&self) -> Option<&'a ClusterSetup> {
        self.scenario.cluster.get().map(|setup| &**setup)
    }

    fn follow(&mut self, line: &Line) -> Option<()> {
        let at = line.at.filter(|_| line.count <= MOST_RECORDS)?;
        match (line.actor, line.verb, self.node(line.actor)) {
            (_, verb, _) if DEEDS.contains(&verb) => {}
            ("quorum", "leader", _) if at == Time::ZERO => {}
            ("quorum", "leader", _) => self.history.note_election(at),
            (name, "leader", _) => {
                self.history.note_state(at, self.partition(name)?, &state(line)?)
            }
            (_, _, Some(Node::Broker(broker))) => self.follow_broker(at, broker, line)?,
            (_, _, Some(Node::Producer(producer))) => self.follow_producer(producer, line)?,
            _ => return None,
        }
        Some(())
    }

    fn follow_broker(&mut self, at: Time, broker: BrokerIndex, line: &Line) -> Option<()> {
        if ["fenced", "unfenced", "stopping"].contains(&line.verb) {
            self.history.note_standing(at, broker, line.verb);
            return Some(());
        }
        let partition = self.partition(line.word(0)?)?;
        let leads = self.history.leader(partition) == Some(broker);
        let number = |place| line.number(place).map(u64::from);
        match line.verb {
            "offsets" | "ends" => {
                let offsets: Offsets = [number(1)?, number(2)?, number(3)?, number(4)?];
                if leads {
                    self.history.note_offsets(at, partition, offsets);
                }
                if line.verb == "ends" {
                    self.history.ends.insert((partition, broker), offsets[3]);
                }
            }
            "lacks" if leads => self.history.note_gaps(at, partition, line.word(1)?),
            "lacks" => {}
            "truncates" => {
                *self.truncated.entry(partition).or_default() +=
                    number(2)?.checked_sub(number(1)?)?;
            }
            // A transaction's marker has no number.
            "holds" if line.words.len() == 3 => {}
            "holds" => {
                let producer =
                    self.setup()?.producers.iter().position(|it| Some(&*it.name) == line.word(1));
                let (offset, number) = (number(2)?, number(3)?);
                let held = |nth| Held { offset: offset + nth, producer, number: number + nth };
                self.logs.entry((partition, broker)).or_default().extend((0..line.count).map(held));
            }
            _ => return None,
        }
        Some(())
    }

    fn follow_producer(&mut self, producer: ProducerIndex, line: &Line) -> Option<()> {
        let summary = &mut self.history.summary.producers[producer];
        match line.verb {
            "sent" => summary.sent = line.number(0)?.into(),
            "failed" => summary.failed += line.count,
            "acknowledged" => {
                let first = u64::from(line.number(0)?);
                summary.acknowledged += line.count;
                self.acknowledged.entry(producer).or_default().extend(first..first + line.count);
            }
            "error" => {
                let name = ErrorCode::NAMES.into_iter().find(|&name| Some(name) == line.word(0))?;
                summary.errors.insert(name, 1);
            }
            _ => return None,
        }
        Some(())
    }

    fn finish(mut self) -> History {
        let partitions = self.history.states.keys().map(|&it| self.partition_summary(it));
        self.history.summary.partitions = partitions.collect();
        for producer in 0..self.history.summary.producers.len() {
            self.weigh(producer);
        }
        self.history
    }

    fn leaders_log(&self, partition: Partition) -> Option<&[Held]> {
        let replica = (partition, self.history.leader(partition)?);
        self.history.ends.get(&replica)?;
        Some(self.logs.get(&replica).map_or(&[], Vec::as_slice))
    }

    fn partition_summary(&self, partition: Partition) -> PartitionSummary {
        let state = self.history.states[&partition].last().map(|(_, it)| it.clone());
        let PartitionState { leader, leader_epoch, replicas, isr, elr, .. } =
            state.unwrap_or_default();
        let [log_start, last_stable, high_watermark, log_end] =
            self.history.offsets_at(partition, self.scenario.duration);
        let log = self.leaders_log(partition).unwrap_or_default();
        PartitionSummary {
            name: self.scenario.partition_name(partition),
            leader,
            leader_epoch,
            replicas,
            isr,
            elr,
            log_start,
            last_stable,
            high_watermark,
            log_end,
            offsets: log.iter().map(|held| held.offset).collect(),
            records: log.len() as u64,
            truncated: self.truncated.get(&partition).copied().unwrap_or(0),
            ..PartitionSummary::default()
        }
    }

    /// Holds the leaders' logs against what the producer was told. While a partition has no leader
    /// that runs, nobody knows what is lost.
    fn weigh(&mut self, producer: ProducerIndex) {
        let topic = self.setup().map(|setup| setup.producers[producer].topic);
        let (mut present, mut all_led) = (BTreeSet::new(), true);
        let (mut duplicated, mut reordered) = (0, 0);
        for &partition in self.history.states.keys().filter(|it| Some(it.topic) == topic) {
            let (log, mut furthest) = (self.leaders_log(partition), 0);
            all_led &= log.is_some();
            for held in log.into_iter().flatten().filter(|it| it.producer == Some(producer)) {
                let is_new = present.insert(held.number);
                duplicated += u64::from(!is_new);
                reordered += u64::from(is_new && held.number < furthest);
                furthest = furthest.max(held.number);
            }
        }
        let promised = self.acknowledged.remove(&producer).filter(|_| all_led).unwrap_or_default();
        let summary = &mut self.history.summary.producers[producer];
        summary.acknowledged_lost = promised.difference(&present).count() as u64;
        (summary.duplicated, summary.reordered) = (duplicated, reordered);
    }

    fn node(&self, name: &str) -> Option<Node> {
        let setup = self.setup()?;
        setup.nodes().find(|&node| setup.node_name(node) == name)
    }

    fn partition(&self, name: &str) -> Option<Partition> {
        let (topic, number) = name.rsplit_once('-')?;
        let topic = self.scenario.topics.iter().position(|it| it.name == topic)?;
        Some(Partition { topic, number: number.parse().ok()? })
    }
}

/// Reads `leader 2 epoch 1 isr 2,3 elr - replicas 1,2,3`.
fn state(line: &Line) -> Option<PartitionState> {
    let brokers = |place| match line.word(place)? {
        "-" | "-1" => Some(Vec::new()),
        list => list.split(',').map(|id| id.parse::<usize>().ok()?.checked_sub(1)).collect(),
    };
    Some(PartitionState {
        leader: brokers(0)?.first().copied(),
        leader_epoch: line.number(2)?,
        isr: brokers(4)?,
        elr: brokers(6)?,
        replicas: brokers(8)?,
        ..PartitionState::default()
    })
}
