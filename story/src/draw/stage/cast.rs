//! What the stage has to say about each actor, before any of it is placed.

use std::rc::Rc;

use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::Message;
use partiscope_sim::scenario::{Fault, GiveUp, MemberIndex, Retry, Source};
use partiscope_sim::snapshot::{
    Activity, GroupView, PartitionView, ProcessView, SeatView, Snapshot,
};
use partiscope_sim::summary::PauseCause;
use partiscope_sim::time::Time;
use partiscope_sim::trace::{LaneState, What};

use super::standing::{is_out, speaks_consumer, status, style};
use crate::draw::{Scene, Tone};

/// A ring that has drained this far is spelled out.
const WORTH_A_COUNTDOWN: f32 = 0.9;

pub(super) struct Cast<'a> {
    pub scene: &'a Scene<'a>,
    snapshot: Rc<Snapshot>,
    pub actors: Vec<Actor<'a>>,
    /// `None` keeps the place of a partition that does not exist yet.
    pub slots: Vec<Option<Slot>>,
    /// Where failed records go, and how many have.
    pub sinks: Vec<(String, u64, Tone)>,
}

pub(super) struct Actor<'a> {
    pub member: MemberIndex,
    pub name: &'a str,
    pub initials: String,
    pub started: bool,
    pub running: bool,
    /// Running, and a member as far as it knows, or in no need of being one.
    pub in_group: bool,
    pub status: String,
    pub status_tone: Tone,
    pub detail: String,
    /// The share that is left of each timeout.
    pub poll: Option<f32>,
    pub session: Option<f32>,
    pub wire: Wire,
    pub flight: Option<Flight<'a>>,
    pub focused: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wire {
    None,
    Live,
    /// The coordinator counts a member that it does not hear from.
    Silent,
}

pub(super) struct Flight<'a> {
    pub message: &'a Message,
    pub progress: f32,
    pub lost: bool,
}

pub(super) struct Slot {
    pub view: PartitionView,
    pub label: String,
    /// Who reads it or, while it is paused, whom it waits for. Several in a share group, and
    /// while a process that has been replaced reads on.
    pub holders: Vec<MemberIndex>,
    pub has_records: bool,
    pub focused: bool,
}

impl Slot {
    pub fn tone(&self) -> Tone {
        match self.view.state {
            LaneState::Read(_) if self.holders.len() > 1 => Tone::Accent,
            LaneState::Read(member) => Tone::Member(member),
            LaneState::Paused(_) => Tone::Pause,
        }
    }
}

impl<'a> Cast<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        let snapshot = scene.side.snapshot(scene.at);
        let mut cast =
            Self { scene, snapshot, actors: Vec::new(), slots: Vec::new(), sinks: Vec::new() };
        cast.actors = scene.side.members().map(|member| cast.actor(member)).collect();
        cast.slots = scene.side.partitions.iter().map(|&partition| cast.slot(partition)).collect();
        cast.sinks = cast.sinks();
        cast
    }

    pub fn group(&self) -> &GroupView {
        &self.snapshot.groups[self.scene.side.group]
    }

    /// Where a member comes among the actors.
    pub fn place(&self, member: MemberIndex) -> usize {
        member - self.scene.side.members().start
    }

    pub fn say(&self, key: &str) -> String {
        self.scene.language.say(key)
    }

    fn actor(&self, member: MemberIndex) -> Actor<'a> {
        let name = self.scene.side.member_name(member);
        let process = self.snapshot.members[member].as_ref();
        let seats = &self.group().seats;
        let seat = seats[..seats.partition_point(|seat| seat.id.member <= member)]
            .last()
            .filter(|seat| seat.id.member == member);
        let running = process.is_some_and(ProcessView::is_running);
        let (status, status_tone) = process
            .map_or(("not-started", Tone::Soft), |process| status(process, self.has_read(member)));
        let share = |left: Time, whole: Time| (left.secs() / whole.secs()) as f32;
        let poll = process
            .and_then(|it| Some(share(it.poll_time_left?, it.launch.config.max_poll_interval)));
        let heard = process.is_some_and(|process| {
            !is_out(process)
                && !matches!(process.activity, Activity::Faulty(Fault::Freeze | Fault::Isolate))
        });
        let flight = self.flight(member);
        let wire = match (seat, heard) {
            (Some(_), true) => Wire::Live,
            (Some(_), false) if flight.as_ref().is_none_or(|flight| flight.lost) => Wire::Silent,
            _ if flight.is_some() => Wire::Live,
            _ => Wire::None,
        };
        Actor {
            member,
            name,
            initials: self.scene.side.initials(member),
            started: process.is_some(),
            running,
            in_group: running
                && process.is_some_and(|it| {
                    !is_out(it) || matches!(it.launch.app.source, Source::Assign(_))
                }),
            status: self.say(&format!("status.{status}")),
            status_tone,
            detail: process
                .map(|process| self.detail(process, seat, wire, poll))
                .unwrap_or_default(),
            poll,
            session: seat.map(|seat| share(seat.session_time_left, seat.session_timeout)),
            wire,
            flight,
            focused: self.scene.focuses_on(name),
        }
    }

    /// Whether a member has been reading something until just now, or still is.
    fn has_read(&self, member: MemberIndex) -> bool {
        let Scene { side, at, .. } = *self.scene;
        let mut readers = side
            .partitions
            .iter()
            .take(64)
            .filter_map(|&partition| side.reading_at(partition, at)?.1);
        readers.any(|reader| reader == member)
    }

    /// The timeout that is running out, or else the member's standing in the group.
    fn detail(
        &self,
        process: &ProcessView,
        seat: Option<&SeatView>,
        wire: Wire,
        poll: Option<f32>,
    ) -> String {
        let language = self.scene.language;
        let countdown = |key, left| language.fill(key, &[("time", &language.duration(left))]);
        if let (Some(seat), Wire::Silent) = (seat, wire) {
            return countdown("stage.session-left", seat.session_time_left);
        }
        if let Some(left) =
            process.poll_time_left.filter(|_| poll < Some(WORTH_A_COUNTDOWN) && seat.is_some())
        {
            return countdown("stage.poll-left", left);
        }
        if process.backlog > 0 {
            return language.count("stage.pool", process.backlog);
        }
        let mut parts = Vec::new();
        if !process.is_running() {
            return String::new();
        } else if let Source::Assign(_) = process.launch.app.source {
            return "assign()".to_owned();
        } else if process.member_id.is_none() {
            return self.say("stage.no-id");
        }
        if self.scene.side.scenario.launches().any(|other| style(other) != style(&process.launch)) {
            parts.push(self.say(style(&process.launch)));
        }
        parts.extend((process.member_id == self.group().leader).then(|| self.say("stage.leader")));
        parts.extend(process.launch.instance_id.is_some().then(|| self.say("stage.static")));
        let counter = if speaks_consumer(process) || self.scene.side.is_share_group() {
            "stage.epoch"
        } else {
            "stage.gen"
        };
        parts.extend(
            (process.generation > 0).then(|| language.count(counter, process.generation as u64)),
        );
        parts.join(" · ")
    }

    /// One wire shows one message, and a routine one gives way.
    fn flight(&self, member: MemberIndex) -> Option<Flight<'a>> {
        let Scene { side, at, .. } = *self.scene;
        let flights = side.events_around(at, at).iter().filter_map(|event| match &event.what {
            What::Message { message, arrives } if message.header.member == member => Some(Flight {
                message,
                progress: side.flight_progress(event, at),
                lost: arrives.is_none(),
            }),
            _ => None,
        });
        flights
            .filter(|flight| flight.progress < 1.0)
            .max_by_key(|flight| !flight.message.is_routine())
    }

    fn slot(&self, partition: Partition) -> Option<Slot> {
        let side = self.scene.side;
        let partitions = &self.group().partitions;
        let view = partitions
            [partitions.binary_search_by_key(&partition, |view| view.partition).ok()?]
        .clone();
        let holder = match view.state {
            LaneState::Read(member) => Some(member),
            LaneState::Paused(PauseCause::Undetected | PauseCause::Reserved) => {
                side.reading_at(partition, self.scene.at)?.1
            }
            LaneState::Paused(_) => None,
        };
        let shares = |member: &MemberIndex| {
            let process = self.snapshot.members[*member].as_ref();
            process
                .is_some_and(|it| it.activity == Activity::Reading && it.owned.contains(&partition))
        };
        let others =
            side.members().filter(|&member| Some(member) != holder && !view.state.is_paused());
        let holders = holder.into_iter().chain(others.filter(shares)).collect();
        let fed = side.run.scenario.topics[partition.topic].records_per_kilosecond > 0;
        let label = side.partition_label(partition);
        let focused = self.scene.focuses_on(&label);
        Some(Slot {
            has_records: fed || view.next < Some(view.log_end),
            view,
            label,
            holders,
            focused,
        })
    }

    fn sinks(&self) -> Vec<(String, u64, Tone)> {
        let side = self.scene.side;
        let Some(policy) = side.founder().map(|founder| &founder.app.on_error) else {
            return Vec::new();
        };
        let failures = self.snapshot.summary.groups[self.scene.side.group].failures;
        let topic = |topic: usize| side.run.scenario.topics[topic].name.clone();
        let mut sinks = Vec::new();
        if let Some(Retry::Resend { topic: target }) = policy.retry {
            sinks.push((
                target.map_or_else(|| self.say("stage.resent"), topic),
                failures.resent,
                Tone::Accent,
            ));
        }
        sinks.extend(match policy.give_up {
            GiveUp::Exit => None,
            GiveUp::Drop => Some((self.say("stage.dropped"), failures.dropped, Tone::Pause)),
            GiveUp::Park => Some((self.say("stage.store"), failures.parked, Tone::Accent)),
            GiveUp::DeadLetter { topic: target } => {
                Some((topic(target), failures.dead_lettered, Tone::Accent))
            }
        });
        sinks
    }

    pub fn describe(&self) -> String {
        let slots = self
            .slots
            .iter()
            .flatten()
            .take(16)
            .map(|slot| format!("{}: {}.", slot.label, self.slot_status(slot)));
        let actors =
            self.actors.iter().take(8).map(|actor| format!("{}: {}.", actor.name, actor.status));
        let coordinator =
            format!("{}: {}.", self.say("stage.coordinator"), self.group().state.name());
        slots.chain(actors).chain([coordinator]).collect::<Vec<_>>().join(" ")
    }

    pub fn slot_status(&self, slot: &Slot) -> String {
        match slot.view.state {
            LaneState::Read(_) if slot.holders.len() > 1 => {
                self.scene.language.count("stage.readers", slot.holders.len() as u64)
            }
            LaneState::Read(member) => self
                .scene
                .language
                .fill("stage.read-by", &[("member", self.actors[self.place(member)].name)]),
            LaneState::Paused(_) => self.say("stage.paused"),
        }
    }
}
