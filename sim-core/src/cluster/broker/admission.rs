//! What a broker allows a producer: whether it may write, and how fast (`KafkaApis`).

use alloc::collections::BTreeMap;

use super::Broker;
use crate::cluster::access::first_denied;
use crate::cluster::acl::{Operation, ResourceType};
use crate::cluster::context::Cx;
use crate::cluster::event::{ClusterEvent, OperationsEvent};
use crate::cluster::message::ErrorCode;
use crate::cluster::quota::SampledRate;
use crate::cluster::view::QuotaView;
use crate::scenario::cluster::{Allowance, ProducerIndex};
use crate::time::Time;

#[derive(Clone, Debug, Default)]
pub(super) struct Admission {
    terms: BTreeMap<ProducerIndex, Terms>,
    /// By [`Allowance::tenant`].
    rates: BTreeMap<(ProducerIndex, [bool; 2]), SampledRate>,
}

/// They are worked out again only when an ACL or a quota has been added.
#[derive(Clone, Copy, Debug)]
struct Terms {
    rules: usize,
    refusal: Option<ErrorCode>,
    allowance: Option<Allowance>,
}

impl Broker {
    fn terms(&mut self, cx: &mut Cx, producer: ProducerIndex) -> Option<Terms> {
        let (access, image) = (&cx.setup.access, &self.memory.metadata.as_ref()?.image);
        let (rules, known) =
            (image.acls.len() + image.quotas.len(), &mut self.memory.admission.terms);
        if !access.is_unused() && known.get(&producer).is_none_or(|terms| terms.rules != rules) {
            let writes = &access.clients[producer].writes;
            let refusal =
                first_denied(cx, image, producer, Operation::Write, writes).map(
                    |kind| match kind {
                        ResourceType::TransactionalId => {
                            ErrorCode::TransactionalIdAuthorizationFailed
                        }
                        _ => ErrorCode::TopicAuthorizationFailed,
                    },
                );
            let allowance = access.allowance(&image.quotas, producer);
            known.insert(producer, Terms { rules, refusal, allowance });
        }
        known.get(&producer).copied()
    }

    pub(super) fn refusal(&mut self, cx: &mut Cx, producer: ProducerIndex) -> Option<ErrorCode> {
        self.terms(cx, producer)?.refusal
    }

    /// Counts a request that has been handled, and gives the time for which its sender is muted.
    pub(super) fn throttle(&mut self, cx: &mut Cx, producer: ProducerIndex, bytes: u64) -> Time {
        let Some(allowance) = self.terms(cx, producer).and_then(|terms| terms.allowance) else {
            return Time::ZERO;
        };
        let (rate, quota) =
            (self.memory.admission.rates.entry(allowance.tenant).or_default(), allowance.quota);
        let delay = rate.charge(bytes, cx.now(), quota);
        let throttled = &mut cx.commons.meter.producers[producer].summary.throttled;
        let traced = cx.env.trace_routine || *throttled == Time::ZERO;
        *throttled += delay;
        if delay > Time::ZERO && traced {
            let (broker, rate) = (self.index, rate.read(cx.now()));
            let event = OperationsEvent::Throttled { broker, producer, delay, rate, quota };
            cx.note(ClusterEvent::Operations(event));
        }
        delay
    }

    /// One for each producer that a quota has bound here.
    pub fn quota_views(&self, now: Time) -> impl Iterator<Item = QuotaView> {
        let Admission { terms, rates } = &self.memory.admission;
        terms.iter().filter_map(move |(&producer, terms)| {
            Some(QuotaView {
                broker: self.index,
                producer,
                rate: rates.get(&terms.allowance?.tenant)?.read(now),
                muted_for: self.memory.server.muted_until(producer) - now,
            })
        })
    }
}
