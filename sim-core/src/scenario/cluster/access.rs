//! Who the clients are, and the ACLs and quotas that they are held to.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::ProducerIndex;
use crate::cluster::acl::{Acl, Attempt, Authorizer, Operation, Resource, Ruling};
use crate::cluster::quota::{self, Quota};
use crate::time::Time;

/// A place in [`Access::clients`].
pub type ClientIndex = usize;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Access {
    pub listeners: Vec<Listener>,
    /// The producers, and then the groups.
    pub clients: Vec<Client>,
    /// Without one, everything is allowed.
    pub authorizer: Option<Authorizer>,
    pub acls: Vec<Timed<Acl>>,
    pub quotas: Vec<Timed<Quota>>,
}

/// A rule that an operator adds at some time, or else that is there from the start.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Timed<T> {
    pub at: Option<Time>,
    pub rule: T,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Listener {
    pub name: String,
    pub protocol: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Client {
    /// The producer's or the group's.
    pub name: String,
    /// A place in [`Access::listeners`].
    pub listener: usize,
    /// Whom its listener takes it for, without the `User:`.
    pub user: String,
    pub host: String,
    pub client_id: String,
    /// What a producer needs Write on.
    pub writes: Vec<Resource>,
}

/// What a quota gives one producer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// Bytes a second, on each broker.
    pub quota: u64,
    /// Producers share the allowance if this is equal: the first producer with their user and client
    /// id, and whether each of those two counts.
    pub tenant: (ProducerIndex, [bool; 2]),
}

impl Access {
    pub fn is_unused(&self) -> bool {
        self.authorizer.is_none() && self.quotas.is_empty()
    }

    pub fn attempt<'a>(
        &'a self,
        client: ClientIndex,
        operation: Operation,
        resource: &'a Resource,
    ) -> Attempt<'a> {
        let Client { user, host, .. } = &self.clients[client];
        Attempt { user, host, operation, resource }
    }

    /// Under the ACLs with these numbers. `None` without an authorizer.
    pub fn decide(
        &self,
        in_force: &[usize],
        client: ClientIndex,
        operation: Operation,
        resource: &Resource,
    ) -> Option<Ruling> {
        let acls = in_force.iter().map(|&number| (number, &self.acls[number].rule));
        Some(self.authorizer.as_ref()?.decide(acls, &self.attempt(client, operation, resource)))
    }

    /// Under the quotas with these numbers, oldest first. `None` is no limit.
    pub fn allowance(&self, in_force: &[usize], producer: ProducerIndex) -> Option<Allowance> {
        let Client { user, client_id, .. } = &self.clients[producer];
        let quotas = in_force.iter().map(|&number| &self.quotas[number].rule);
        let quota = quota::binding(quotas, user, client_id)?;
        let own = quota.tenant(user, client_id);
        let first =
            self.clients.iter().position(|it| quota.tenant(&it.user, &it.client_id) == own)?;
        Some(Allowance {
            quota: quota.bytes_per_second,
            tenant: (first, own.map(|it| it.is_some())),
        })
    }
}

/// The numbers of the rules that are there from the start.
pub fn founding_rules<T>(rules: &[Timed<T>]) -> impl Iterator<Item = usize> {
    (0..rules.len()).filter(|&number| rules[number].at.is_none())
}
