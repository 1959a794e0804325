//! Watches a simulated run as the recorder watches a real one.

use partiscope_sim::cluster::event::{ClusterEvent, QuorumEvent};
use partiscope_sim::cluster::metadata::Record;
use partiscope_sim::cluster::view::ClusterView;
use partiscope_sim::run::{Cursor, Run};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, What};

use super::history::{History, list};

/// How often the leaders' logs are looked at.
const LOOK: Time = Time::from_millis(250);

/// The instants at which offsets are compared, the end included.
pub fn looks(duration: Time) -> impl Iterator<Item = Time> {
    (0..=duration.0.div_ceil(LOOK.0)).map(move |nth| (LOOK * nth).min(duration))
}

impl History {
    pub fn of(run: &Run) -> Self {
        let summary = run.summary.cluster.get().cloned().unwrap_or_default();
        let (mut history, mut cursor) = (Self { summary, ..Self::default() }, Cursor::default());
        for at in looks(run.scenario.duration) {
            if let Some(view) = run.seek(&mut cursor, at).cluster.get() {
                history.look(at, view);
            }
        }
        for (event, next) in run.trace.events.iter().zip(1..) {
            history.follow(event, &run.trace.events[next..]);
        }
        history
    }

    fn look(&mut self, at: Time, view: &ClusterView) {
        self.ends.clear();
        for replicas in &view.partitions {
            let partition = replicas.partition;
            if at == Time::ZERO {
                self.note_state(at, partition, &replicas.state);
            }
            for replica in replicas.replicas.iter().filter(|it| view.nodes[it.broker].life.is_up())
            {
                let log = &replica.log;
                self.ends.insert((partition, replica.broker), log.end());
                if replica.leads && replicas.state.leader == Some(replica.broker) {
                    let offsets = [log.start(), log.last_stable(), log.high_watermark, log.end()];
                    self.note_offsets(at, partition, offsets);
                    let removed = log.chunks_from(0).filter(|chunk| chunk.removed);
                    self.note_gaps(at, partition, &list(removed.flat_map(|it| it.offsets())));
                }
            }
        }
    }

    fn follow(&mut self, event: &Event, later: &[Event]) {
        let at = event.at;
        match cluster_event(event) {
            Some(ClusterEvent::Quorum { event: QuorumEvent::Elected, .. }) => {
                self.note_election(at)
            }
            Some(&ClusterEvent::Committed { offset, ref record }) => match *record {
                Record::Registered(broker) | Record::Fenced { broker, .. } => {
                    self.note_standing(at, broker, "fenced");
                }
                Record::Unfenced(broker) => self.note_standing(at, broker, "unfenced"),
                Record::Stopping(broker) => self.note_standing(at, broker, "stopping"),
                Record::Changed(ref change) if self.states.contains_key(&change.partition) => {
                    // Nobody sees a state that the same batch replaces.
                    let same_instant = later.iter().take_while(|other| other.at == at);
                    let replaced = same_instant.filter_map(cluster_event).any(|other| {
                        matches!(other, ClusterEvent::Committed { offset: batch, record: Record::Changed(it) }
                            if (*batch, it.partition) == (offset, change.partition))
                    });
                    if !replaced {
                        self.note_state(at, change.partition, &change.after);
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }
}

fn cluster_event(event: &Event) -> Option<&ClusterEvent> {
    if let What::Cluster(event) = &event.what { Some(event) } else { None }
}
