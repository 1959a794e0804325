//! What the application does when processing a record throws.

use super::Consumer;
use super::app::Step;
use super::batch::Batch;
use crate::env::Env;
use crate::log::Flaw;
use crate::partition::{Partition, TopicIndex};
use crate::scenario::{GiveUp, Retry};
use crate::trace::{Exit, MemberEvent, Reaction};

impl Consumer {
    pub(super) fn handle_failure(&mut self, env: &mut Env, partition: Partition, offset: u64) {
        match self.dispose_of_failure(env, partition, offset) {
            Reaction::Retry(retry @ (Retry::Resubscribe | Retry::Reopen)) => {
                self.plan_resubscribing(env, retry);
            }
            Reaction::GiveUp(GiveUp::Exit) => {
                self.abandon_batch();
                self.plan_exit(Exit::GaveUp);
            }
            Reaction::GiveUp(GiveUp::Drop) => self.plan.push_front(Step::Process),
            // The application waits until the record is safe elsewhere, and goes on with the batch.
            _ => {
                self.plan.push_front(Step::Process);
                self.plan.push_front(Step::Sleep(env.network.round_trip()));
            }
        }
    }

    /// Decides on a reaction, and does the part of it that any thread can do.
    pub(super) fn dispose_of_failure(
        &mut self,
        env: &mut Env,
        partition: Partition,
        offset: u64,
    ) -> Reaction {
        let flaw = env.logs.throw(self.group, partition, offset);
        let policy = &self.launch.app.on_error;
        let retries = match policy.retry {
            Some(Retry::Resend { .. }) => flaw.retries,
            _ => self.resubscribes.get(&(self.group, partition, offset)).copied().unwrap_or(0),
        };
        let retry = policy.retry.filter(|_| policy.max_retries.is_none_or(|cap| retries < cap));
        let reaction = retry.map_or(Reaction::GiveUp(policy.give_up), Reaction::Retry);
        env.tracer.cause = None;
        self.record_trouble(
            env,
            MemberEvent::RecordFailed { partition, offset, retries, reaction },
        );

        let meter = &mut env.meters[self.group];
        meter.failures.thrown += 1;
        match reaction {
            Reaction::Retry(Retry::Resubscribe | Retry::Reopen) => {
                meter.failures.resubscribed += 1;
                self.resubscribes.insert((self.group, partition, offset), retries + 1);
            }
            Reaction::Retry(Retry::Resend { topic }) => {
                meter.failures.resent += 1;
                let flaw = Flaw { retries: retries + 1, ..flaw };
                self.forward(env, partition, offset, topic.unwrap_or(partition.topic), flaw);
            }
            Reaction::GiveUp(GiveUp::DeadLetter { topic }) => {
                meter.failures.dead_lettered += 1;
                self.forward(env, partition, offset, topic, Flaw::default());
            }
            Reaction::GiveUp(GiveUp::Park) => {
                meter.failures.parked += 1;
                meter.ledger.cover(partition, offset..offset + 1);
            }
            Reaction::GiveUp(GiveUp::Drop) => meter.failures.dropped += 1,
            Reaction::GiveUp(GiveUp::Exit) => {}
        }
        reaction
    }

    fn plan_resubscribing(&mut self, env: &Env, retry: Retry) {
        // `close()` waits for the parked fetch, so that it can end the fetch session.
        let closing = self.parked_fetch_limit(env, self.batch.polled_at) - env.now;
        self.abandon_batch();
        let sleep = Step::Sleep(self.launch.app.on_error.retry_delay);
        if retry == Retry::Reopen {
            self.plan_close();
            self.plan.extend([Step::Sleep(closing), sleep, Step::Reopen, Step::Resubscribe]);
        } else {
            self.plan.extend([Step::LetGo, Step::Leave, sleep, Step::Resubscribe]);
        }
    }

    fn abandon_batch(&mut self) {
        self.batch = Batch::default();
        self.plan.clear();
    }

    /// Writes a copy to the same partition number of `topic`, wrapping round if it has fewer.
    fn forward(
        &mut self,
        env: &mut Env,
        from: Partition,
        offset: u64,
        topic: TopicIndex,
        flaw: Flaw,
    ) {
        let number = from.number % env.logs.partition_counts()[topic];
        env.logs.append(Partition { topic, number }, 1, flaw, env.now);
        env.meters[self.group].ledger.cover(from, offset..offset + 1);
    }
}
