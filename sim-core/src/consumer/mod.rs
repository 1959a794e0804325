//! One consumer process: the Java client and the application around it.
//!
//! It has two threads. The background thread sends heartbeats on a timer. The application thread
//! (`app`) works through a plan of steps, and calls `poll()` (`poll`) whenever it has none left.
//! Both leave whatever concerns membership to a group protocol (`protocol`).

mod app;
mod batch;
mod classic;
mod commit;
mod failure;
mod fault;
mod fetch;
mod incremental;
mod poll;
mod pool;
mod protocol;
mod replicated;
mod status;

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;

use self::app::{Step, Wait};
use self::batch::Batch;
use self::classic::Membership;
pub(crate) use self::classic::{compute_assignments, group_topics};
use self::fault::Faults;
use self::fetch::Holdings;
use self::incremental::Reconciler;
use self::pool::Pool;
use crate::agenda::{ConsumerTimer, Timer, Wakeup};
use crate::assignor::Assignor;
use crate::env::Env;
use crate::log::PerRecord;
use crate::network::Delivery;
use crate::partition::{Partition, TopicIndex};
use crate::protocol::{Api, Body, Header, MemberId, Message, ProcessIndex, Request, Response};
use crate::scenario::{GroupIndex, Launch, Reposition, Source};
use crate::time::Time;
use crate::trace::{EventId, Exit, MemberEvent, What};

/// An answer that has reached the process.
#[derive(Clone, Debug)]
struct Answer {
    header: Header,
    response: Response,
    event: Option<EventId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Life {
    Running,
    /// Will close after its batch.
    AskedToStop,
    Exited(Exit),
    Crashed,
}

#[derive(Clone, Debug)]
pub(crate) struct Consumer {
    process: ProcessIndex,
    pub group: GroupIndex,
    pub launch: Launch,
    pub life: Life,
    faults: Faults,
    /// Its standing under the classic protocol, and under KIP-848. A process uses one of them.
    membership: Membership,
    reconciler: Reconciler,
    pub holdings: Holdings,
    pub batch: Batch,
    pub pool: Pool,
    /// Calls of `seek()` that wait for the application thread.
    seeks: Vec<Reposition>,
    /// Each topic's number of partitions at the last refresh.
    metadata: Rc<[u32]>,

    plan: VecDeque<Step>,
    wait: Wait,
    /// An error that the next `poll()` throws.
    fatal: Option<Exit>,
    /// Answers that no thread has looked at yet.
    inbox: VecDeque<Answer>,
    next_correlation: u32,
    unanswered: u32,
    next_auto_commit: Time,
    /// When the last fetch from before its latest rejoin comes back at the latest.
    parked_until: Time,
    /// How often it has resubscribed over each record.
    resubscribes: PerRecord,
    /// The latest event on the application thread.
    last_event: Option<EventId>,

    app_timer: Timer,
    poll_deadline: Timer,
    heartbeat_timer: Timer,
    metadata_timer: Timer,
    pool_timer: Timer,
}

impl Consumer {
    pub fn new(env: &mut Env, process: ProcessIndex, group: GroupIndex, launch: Launch) -> Self {
        let timer = |timer| Timer::new(Wakeup::Consumer(process, timer));
        let mut consumer = Self {
            process,
            group,
            life: Life::Running,
            faults: Faults::default(),
            membership: Membership::default(),
            reconciler: Reconciler::default(),
            holdings: Holdings::default(),
            batch: Batch::default(),
            pool: Pool::default(),
            seeks: Vec::new(),
            metadata: env.logs.partition_counts().clone(),
            plan: VecDeque::new(),
            wait: Wait::InPoll,
            fatal: None,
            inbox: VecDeque::new(),
            next_correlation: 0,
            unanswered: 0,
            next_auto_commit: Time::ZERO,
            parked_until: Time::ZERO,
            resubscribes: PerRecord::new(),
            last_event: env.tracer.cause,
            app_timer: timer(ConsumerTimer::App),
            poll_deadline: timer(ConsumerTimer::PollDeadline),
            heartbeat_timer: timer(ConsumerTimer::Heartbeat),
            metadata_timer: timer(ConsumerTimer::Metadata),
            pool_timer: timer(ConsumerTimer::Pool),
            launch,
        };
        consumer.subscribe(env);
        consumer.app_timer.set(&mut env.agenda, env.now);
        consumer
    }

    /// Puts the process in the state that joining before 0:00 left it in.
    pub fn settle(&mut self, env: &mut Env, founding: Founding) {
        self.protocol().settle(self, &founding);
        self.holdings.add(&founding.partitions, Some(0));
        self.grant(env, &founding.partitions);
        self.heartbeat_timer.set(&mut env.agenda, founding.first_heartbeat);
    }

    pub fn start_auto_commit_at(&mut self, first: Time) {
        self.next_auto_commit = first;
    }

    pub fn is_running(&self) -> bool {
        matches!(self.life, Life::Running | Life::AskedToStop)
    }

    pub fn subscribes(&self) -> bool {
        matches!(self.launch.app.source, Source::Subscribe(_))
    }

    fn timer(&mut self, which: ConsumerTimer) -> &mut Timer {
        match which {
            ConsumerTimer::App => &mut self.app_timer,
            ConsumerTimer::PollDeadline => &mut self.poll_deadline,
            ConsumerTimer::Heartbeat => &mut self.heartbeat_timer,
            ConsumerTimer::Metadata => &mut self.metadata_timer,
            ConsumerTimer::Pool => &mut self.pool_timer,
        }
    }

    pub fn handle_timer(&mut self, env: &mut Env, which: ConsumerTimer) {
        if !self.timer(which).fire(&mut env.agenda, env.now) || !self.is_running() {
            return;
        }
        match which {
            _ if self.faults.frozen() => self.faults.overdue.push(which),
            ConsumerTimer::App => self.handle_app_timer(env),
            ConsumerTimer::PollDeadline => self.handle_poll_deadline(env),
            ConsumerTimer::Heartbeat => self.protocol().handle_heartbeat_timer(self, env),
            ConsumerTimer::Metadata => self.refresh_metadata(env),
            ConsumerTimer::Pool => self.handle_pool_timer(env),
        }
    }

    pub fn handle_delivery(&mut self, env: &mut Env, delivery: Delivery) {
        let Message { header, body: Body::Response(response) } = delivery.message else { return };
        self.unanswered = self.unanswered.saturating_sub(1);
        if self.is_running() {
            self.inbox.push_back(Answer { header, response, event: delivery.event });
            self.read_network(env);
        }
    }

    /// Lets whichever thread is doing network work take the answers that have come.
    fn read_network(&mut self, env: &mut Env) {
        let app_listens = !self.faults.holds_app() && self.wait.listens();
        if app_listens || (!self.faults.frozen() && self.protocol().listens(self)) {
            self.take_answers(env);
            self.nudge(env);
        }
    }

    fn take_answers(&mut self, env: &mut Env) {
        while let Some(Answer { header, response, event }) = self.inbox.pop_front() {
            env.tracer.cause = event;
            if let Some(error) = response.error() {
                env.meters[self.group].count_error(error.name());
            }
            match response {
                Response::Metadata(counts) => self.metadata = counts,
                Response::Offsets(offsets) => self.handle_offsets(env, &header, &offsets),
                response => match response.api() {
                    Api::OffsetCommit => self.handle_commit_answer(env, &header, response.error()),
                    _ => self.protocol().handle_answer(self, env, &header, response),
                },
            }
        }
    }

    fn refresh_metadata(&mut self, env: &mut Env) {
        self.send(env, Request::Metadata, true);
        self.schedule_metadata_refresh(env);
    }

    fn schedule_metadata_refresh(&mut self, env: &mut Env) {
        // The client never asks more often than `retry.backoff.ms`.
        let age = self.launch.config.metadata_max_age.max(Time::from_millis(100));
        self.metadata_timer.set(&mut env.agenda, env.now + age);
    }

    pub fn header(&self, routine: bool) -> Header {
        let (member_id, generation) = self.protocol().identity(self);
        Header {
            process: self.process,
            member: self.launch.member,
            correlation: self.next_correlation,
            member_id,
            generation,
            routine,
        }
    }

    /// Gives the request's correlation number.
    fn send(&mut self, env: &mut Env, request: Request, routine: bool) -> u32 {
        self.send_as(env, self.header(routine), request)
    }

    fn send_as(&mut self, env: &mut Env, header: Header, request: Request) -> u32 {
        let instance_id = self.launch.instance_id.clone().filter(|_| self.subscribes());
        self.next_correlation += 1;
        self.unanswered += 1;
        env.send(Message { header, body: Body::Request { instance_id, request } });
        header.correlation
    }

    fn record(&mut self, env: &mut Env, event: MemberEvent) -> EventId {
        *self.last_event.insert(env.record(What::Member(self.launch.member, event)))
    }

    /// Records something to which a later timeout may be due.
    fn record_trouble(&mut self, env: &mut Env, event: MemberEvent) {
        env.troubles[self.process] = Some(self.record(env, event));
    }

    fn fail(&mut self, env: &Env, exit: Exit) {
        self.fatal.get_or_insert(exit);
        self.last_event = env.tracer.cause;
    }

    fn grant(&self, env: &mut Env, partitions: &[Partition]) {
        for &partition in partitions {
            let mut lanes = env.lanes(self.group);
            lanes.grant(partition, self.process, self.launch.member);
            lanes.set_stuck(partition, self.process, self.faults.any());
        }
    }

    /// `leaving` is going away, as opposed to giving way in a rebalance.
    fn release(&self, env: &mut Env, partitions: &[Partition], leaving: bool) {
        let reserved_for =
            self.launch.instance_id.as_ref().filter(|_| leaving).map(|_| self.launch.member);
        for &partition in partitions {
            env.lanes(self.group).release(partition, self.process, reserved_for);
        }
    }

    pub fn owned(&self) -> Vec<Partition> {
        self.holdings.iter().map(|holding| holding.partition).collect()
    }
}

/// A founder's share of the rebalance that formed its group.
pub(crate) struct Founding {
    pub id: MemberId,
    pub generation: i32,
    /// The group's topics, for the one who leads.
    pub watched: Option<Vec<TopicIndex>>,
    pub assignor: Option<Assignor>,
    pub partitions: Rc<[Partition]>,
    pub interval: Time,
    pub first_heartbeat: Time,
}
