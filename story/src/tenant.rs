//! Producers that share a quota, and what a trace with routine messages says of their requests.

use std::collections::BTreeMap;

use partiscope_sim::cluster::event::ClusterEvent;
use partiscope_sim::cluster::message::{Body, Envelope};
use partiscope_sim::scenario::cluster::{Access, Node, ProducerIndex};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{Event, What};

use crate::timeline::Timeline;

/// A recent request is one that was answered within this.
const RECENTLY: Time = Time::from_secs(5);

#[derive(Debug)]
pub struct Tenant {
    pub name: String,
    /// Never empty.
    pub producers: Vec<ProducerIndex>,
}

fn message(event: &Event) -> Option<(&Envelope, Time)> {
    let What::Cluster(cluster) = &event.what else { return None };
    let ClusterEvent::Message { envelope, arrives } = &**cluster else { return None };
    Some((envelope, (*arrives)?))
}

/// As the scenario's quotas divide them in the end. Those that none binds go by their user.
fn tenant_name(access: &Access, producer: ProducerIndex) -> String {
    let (client, all) = (&access.clients[producer], Vec::from_iter(0..access.quotas.len()));
    match access.allowance(&all, producer).map(|it| it.tenant.1) {
        Some([true, true]) => format!("User:{}, {}", client.user, client.client_id),
        Some([false, _]) => client.client_id.clone(),
        _ => format!("User:{}", client.user),
    }
}

impl Tenant {
    pub fn all(side: &Timeline) -> Vec<Self> {
        let mut tenants: Vec<Self> = Vec::new();
        let Some(setup) = side.scenario.cluster.get() else { return tenants };
        for producer in 0..setup.producers.len() {
            let name = tenant_name(&setup.access, producer);
            match tenants.iter_mut().find(|tenant| tenant.name == name) {
                Some(tenant) => tenant.producers.push(producer),
                None => tenants.push(Self { name, producers: vec![producer] }),
            }
        }
        tenants
    }

    fn has(&self, node: Node) -> bool {
        matches!(node, Node::Producer(producer) if self.producers.contains(&producer))
    }

    /// Bytes a second to its busiest broker, in each `slice` of time that has begun by `until`.
    pub fn throughput(&self, side: &Timeline, slice: Time, until: Time) -> Vec<u64> {
        let mut sums = BTreeMap::<_, u64>::new();
        for event in &side.events()[..side.events_until(until)] {
            if let Some((Envelope { from, to, body: Body::Produce(request) }, _)) = message(event)
                && self.has(*from)
            {
                let bytes: u64 = request.batches.iter().map(|batch| batch.bytes).sum();
                *sums.entry((event.at.0 / slice.0, *to)).or_default() += bytes;
            }
        }
        let mut rates = vec![0; until.0.div_ceil(slice.0) as usize];
        for ((place, _), bytes) in sums {
            if let Some(rate) = rates.get_mut(place as usize) {
                *rate = ((bytes as f64 / slice.secs()) as u64).max(*rate);
            }
        }
        rates
    }

    /// The mean time from a request to its answer, lately.
    pub fn recent_latency(&self, side: &Timeline, at: Time) -> Option<Time> {
        let recent = &side.events()[side.events_until(at - RECENTLY)..side.events_until(at)];
        let waits = recent.iter().filter_map(|event| {
            let (Envelope { to, body, .. }, arrives) = message(event)?;
            let is_answer = matches!(body, Body::Produced { .. }) && self.has(*to);
            Some(arrives - side.events()[event.cause.filter(|_| is_answer)?].at)
        });
        let (count, sum) = waits.fold((0, 0), |(count, sum), wait| (count + 1, sum + wait.0));
        sum.checked_div(count).map(Time)
    }
}
