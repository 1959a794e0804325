//! One share consumer and its application, which acknowledges each record explicitly.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use rand::rngs::Xoshiro256PlusPlus;

use super::Place;
use crate::agenda::{ShareTimer, Timer, Wakeup};
use crate::consumer::Life;
use crate::env::Env;
use crate::network::one_way;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::MemberId;
use crate::scenario::{Fault, GroupIndex, Launch, OnThrow, Source, Verb};
use crate::time::Time;
use crate::trace::{EventId, MemberEvent, ShareEvent, ShareStep, What};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    /// Its fetch waits at the broker.
    Parked,
    /// A batch is on its way.
    Receiving,
    Working,
    /// Its verdicts and its next fetch are on their way.
    Sending,
}

#[derive(Clone, Debug)]
pub(super) struct Process {
    group: GroupIndex,
    place: Place,
    pub launch: Launch,
    jitter: Xoshiro256PlusPlus,
    pub life: Life,
    /// How many of each [`Fault`] are in force.
    faults: [u32; 3],
    /// Its latest mishap.
    pub trouble: Option<EventId>,

    /// Set while the coordinator counts it as a member.
    pub id: Option<MemberId>,
    /// What the coordinator will tell it at its next heartbeat.
    pub target: Vec<Partition>,
    pub assignment: Vec<Partition>,
    pub epoch: i32,

    pub phase: Phase,
    /// What is left of the phase while a fault holds it up.
    held: Option<Time>,
    pub polled_at: Time,
    batches: u32,
    pub todo: VecDeque<(Partition, u64)>,
    pub verdicts: Vec<(Partition, u64, ShareStep)>,

    pub step_timer: Timer,
    pub heartbeat_timer: Timer,
    pub session_timer: Timer,
}

impl Process {
    pub fn new(
        env: &mut Env,
        group: GroupIndex,
        place: Place,
        launch: Launch,
        jitter: Xoshiro256PlusPlus,
    ) -> Self {
        let timer = |timer| Timer::new(Wakeup::Share(group, timer));
        let mut heartbeat_timer = timer(ShareTimer::Heartbeat(place));
        heartbeat_timer.set(&mut env.agenda, env.now + env.network.round_trip());
        Self {
            group,
            place,
            launch,
            jitter,
            life: Life::Running,
            faults: [0; 3],
            trouble: env.tracer.cause,
            id: None,
            target: Vec::new(),
            assignment: Vec::new(),
            epoch: 0,
            phase: Phase::Parked,
            held: None,
            polled_at: env.now,
            batches: 0,
            todo: VecDeque::new(),
            verdicts: Vec::new(),
            step_timer: timer(ShareTimer::Step(place)),
            heartbeat_timer,
            session_timer: timer(ShareTimer::Session(place)),
        }
    }

    pub fn is_running(&self) -> bool {
        matches!(self.life, Life::Running | Life::AskedToStop)
    }

    pub fn has(&self, fault: Fault) -> bool {
        self.faults[fault as usize] > 0
    }

    pub fn is_faulty(&self) -> bool {
        self.faults != [0; 3]
    }

    pub fn topics(&self) -> &[TopicIndex] {
        match &self.launch.app.source {
            Source::Subscribe(topics) => topics,
            Source::Assign(_) => &[],
        }
    }

    /// Each batch begins with another partition, so that none starves.
    pub fn partitions_in_turn(&self) -> Vec<Partition> {
        let first = (self.batches as usize).checked_rem(self.assignment.len()).unwrap_or(0);
        [&self.assignment[first..], &self.assignment[..first]].concat()
    }

    /// How long it has been away from `poll()`.
    pub fn away(&self, now: Time) -> Time {
        if self.phase == Phase::Parked && !self.app_is_held() {
            Time::ZERO
        } else {
            now - self.polled_at
        }
    }

    pub fn record(&self, env: &mut Env, event: MemberEvent) -> EventId {
        env.record(What::Member(self.launch.member, event))
    }

    pub fn receive(&mut self, env: &mut Env, acquired: &[ShareEvent]) {
        for ShareEvent { partition, offsets, .. } in acquired {
            self.todo.extend(offsets.clone().map(|offset| (*partition, offset)));
        }
        (self.polled_at, self.batches) = (env.now, self.batches.wrapping_add(1));
        self.travel(env, Phase::Receiving);
    }

    /// Ends the present phase, and says whether a fetch has reached the broker.
    pub fn step(&mut self, env: &mut Env) -> bool {
        match self.phase {
            Phase::Parked | Phase::Sending => return true,
            Phase::Receiving => {}
            Phase::Working => self.finish_record(env),
        }
        if self.todo.is_empty() {
            self.travel(env, Phase::Sending);
        } else {
            let app = &self.launch.app;
            let takes = env.work(self.group, app, 1, app.process) - env.now;
            self.enter(env, Phase::Working, takes);
        }
        false
    }

    fn finish_record(&mut self, env: &mut Env) {
        let Some((partition, offset)) = self.todo.pop_front() else { return };
        let (meter, record) = (&mut env.meters[self.group], offset..offset + 1);
        let verdict = if env.logs.first_failure(self.group, partition, &record).is_some() {
            env.logs.throw(self.group, partition, offset);
            meter.failures.thrown += 1;
            let rejects = self.launch.app.share == Some(OnThrow::Reject);
            if rejects { ShareStep::Rejected } else { ShareStep::Released }
        } else {
            meter.process_shared(partition, offset);
            ShareStep::Accepted
        };
        self.verdicts.push((partition, offset, verdict));
    }

    pub fn ask_to_stop(&mut self, env: &mut Env) {
        self.trouble = Some(self.record(env, MemberEvent::AskedToStop));
        self.life = Life::AskedToStop;
        if self.phase == Phase::Parked {
            self.polled_at = env.now - self.away(env.now);
            self.travel(env, Phase::Sending);
        }
    }

    /// Takes a crash, or the beginning or the end of a fault.
    pub fn suffer(&mut self, env: &mut Env, verb: &Verb) {
        self.polled_at = env.now - self.away(env.now);
        let event = match *verb {
            _ if !self.is_running() => return,
            Verb::Crash(_) => MemberEvent::Crashed,
            Verb::Begin(fault, _) => {
                self.faults[fault as usize] += 1;
                MemberEvent::FaultBegan(fault)
            }
            Verb::End(fault, _) if self.has(fault) => {
                self.faults[fault as usize] -= 1;
                if self.has(fault) {
                    return;
                }
                self.heartbeat_timer.set(&mut env.agenda, env.now);
                MemberEvent::FaultEnded(fault)
            }
            _ => return,
        };
        env.tracer.cause = None;
        self.trouble = Some(self.record(env, event));
        if let Verb::Crash(_) = verb {
            return self.end(env, Life::Crashed);
        }
        self.report_condition(env);
        if let Some(left) = self.held.take().or(self.step_timer.deadline().map(|at| at - env.now)) {
            self.enter(env, self.phase, left);
        }
    }

    pub fn report_condition(&self, env: &mut Env) {
        for &partition in &self.assignment {
            env.lanes(self.group).set_stuck(partition, self.place, self.is_faulty());
        }
    }

    pub fn end(&mut self, env: &mut Env, life: Life) {
        self.life = life;
        for partition in core::mem::take(&mut self.assignment) {
            env.lanes(self.group).set_dead(partition, self.place);
        }
        (self.todo, self.verdicts) = Default::default();
        self.step_timer.clear();
        self.heartbeat_timer.clear();
    }

    fn app_is_held(&self) -> bool {
        self.has(Fault::Stall) || self.has(Fault::Freeze)
    }

    fn travel(&mut self, env: &mut Env, phase: Phase) {
        let takes = one_way(env.network.latency, &mut self.jitter);
        self.enter(env, phase, takes);
    }

    fn enter(&mut self, env: &mut Env, phase: Phase, takes: Time) {
        self.phase = phase;
        if self.app_is_held() || self.has(Fault::Isolate) && phase != Phase::Working {
            self.held = Some(takes);
            self.step_timer.clear();
        } else {
            self.step_timer.set(&mut env.agenda, env.now + takes);
        }
    }
}
