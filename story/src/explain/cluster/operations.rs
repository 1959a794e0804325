//! The names and fields of what concerns ACLs, quotas, versions and the migration.

use partiscope_sim::cluster::acl::{Acl, Ruling};
use partiscope_sim::cluster::event::{ClusterEvent, OperationsEvent};
use partiscope_sim::cluster::metadata::Record;
use partiscope_sim::cluster::quota::Quota;
use partiscope_sim::cluster::upgrade::Refusal;
use partiscope_sim::scenario::cluster::{Admin, Node, Release};

use crate::telling::Value;
use crate::timeline::Timeline;

/// `ruled` stands for any ruling, and `step-refused` for any refusal.
pub const FAMILIES: [&str; 2] = ["ruled", "step-refused"];
const PHASES: [&str; 5] =
    ["back-on-zookeeper", "pre-migration", "hybrid", "dual-write", "migration-finalized"];
const OTHERS: &str = "asked-to-add-acl asked-to-set-quota asked-to-set-version acl-added quota-set \
    version-set throttled installed allowed-super-user allowed-no-acl allowed-by-acl denied-no-acl \
    denied-by-acl denied-unmatched refused-no-quorum refused-has-quorum refused-not-copied \
    refused-quorum-in-control refused-needs-zookeeper refused-needs-quorum refused-finalized \
    refused-needs-kraft refused-migrating refused-unsupported refused-format-changed \
    refused-below-metadata";

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    OTHERS.split(' ').chain(PHASES).chain(FAMILIES)
}

pub(super) fn tag(event: &OperationsEvent) -> &'static str {
    match *event {
        OperationsEvent::Ruled { ruling, .. } => match ruling {
            Ruling::SuperUser => "allowed-super-user",
            Ruling::NoAcl { allowed: true } => "allowed-no-acl",
            Ruling::Allowed(_) => "allowed-by-acl",
            Ruling::NoAcl { allowed: false } => "denied-no-acl",
            Ruling::Denied(_) => "denied-by-acl",
            Ruling::Unmatched => "denied-unmatched",
        },
        OperationsEvent::Throttled { .. } => "throttled",
        OperationsEvent::Installed(..) => "installed",
        OperationsEvent::Entered(phase) => PHASES[phase as usize],
        OperationsEvent::Refused(refusal) => {
            let named = |tag: &&str| tag.strip_prefix("refused-") == Some(refusal.name());
            all().find(named).unwrap_or_default()
        }
    }
}

pub(super) fn family(event: &ClusterEvent) -> Option<&'static str> {
    match event {
        ClusterEvent::Operations(OperationsEvent::Ruled { .. }) => Some(FAMILIES[0]),
        ClusterEvent::Operations(OperationsEvent::Refused(_)) => Some(FAMILIES[1]),
        _ => None,
    }
}

pub(super) fn node(event: &OperationsEvent) -> Option<Node> {
    use Refusal::{NeedsQuorum, NeedsZooKeeper, NotCopied, Unsupported};
    match *event {
        OperationsEvent::Throttled { producer, .. } => Some(Node::Producer(producer)),
        OperationsEvent::Installed(node, _)
        | OperationsEvent::Refused(
            NotCopied(node) | NeedsZooKeeper(node) | NeedsQuorum(node) | Unsupported(node, _),
        ) => Some(node),
        _ => None,
    }
}

/// The producer or the group that a ruling is about.
pub(super) fn client<'a>(side: &'a Timeline, event: &ClusterEvent) -> Option<&'a str> {
    let ClusterEvent::Operations(OperationsEvent::Ruled { client, .. }) = *event else {
        return None;
    };
    Some(&side.scenario.cluster.get()?.access.clients[client].name)
}

/// As `kafka-acls.sh` and the audit log would have it, but shorter.
pub fn acl_text(acl: &Acl) -> String {
    let verdict = if acl.allows { "ALLOW" } else { "DENY" };
    format!("{verdict} {} {} {}", acl_user(acl), acl.operation.name(), acl_resource(acl))
}

pub fn acl_user(acl: &Acl) -> String {
    let host = if acl.host == "*" { String::new() } else { format!("@{}", acl.host) };
    format!("User:{}{host}", acl.user)
}

pub fn acl_resource(acl: &Acl) -> String {
    let rest = if acl.prefixed { "*" } else { "" };
    format!("{}:{}{rest}", acl.resource.kind.name(), acl.resource.name)
}

pub fn quota_entity(quota: &Quota) -> String {
    let parts = [("user", &quota.user), ("client-id", &quota.client_id)];
    let given = parts.iter().filter_map(|(key, name)| Some(format!("{key}={}", name.as_ref()?)));
    given.collect::<Vec<_>>().join(",")
}

pub(super) fn fields(side: &Timeline, event: &ClusterEvent) -> Vec<(&'static str, Value)> {
    use ClusterEvent::{Asked, Committed, Operations};
    use Refusal::{BelowMetadata, FormatChanged, NeedsKraft, Unsupported};
    let Some(access) = side.scenario.cluster.get().map(|setup| &setup.access) else {
        return Vec::new();
    };
    let text = |text: &str| Value::Text(text.to_owned());
    let version = |release: Release| ("version", text(release.name()));
    let acl = |number: usize| {
        [
            ("acl", Value::Number(number as u64 + 1)),
            ("rule", text(&acl_text(&access.acls[number].rule))),
        ]
    };
    match *event {
        Asked(Admin::AddAcl(number)) | Committed { record: Record::Acl(number), .. } => {
            acl(number).into()
        }
        Asked(Admin::SetQuota(number)) | Committed { record: Record::Quota(number), .. } => {
            let quota = &access.quotas[number].rule;
            vec![
                ("entity", text(&quota_entity(quota))),
                ("quota", Value::Bytes(quota.bytes_per_second)),
            ]
        }
        Asked(Admin::SetVersion(release))
        | Committed { record: Record::Version(release), .. }
        | Operations(OperationsEvent::Refused(
            NeedsKraft(release)
            | Unsupported(_, release)
            | FormatChanged(release)
            | BelowMetadata(release),
        )) => vec![version(release)],
        Operations(OperationsEvent::Installed(_, software)) => {
            vec![version(software.release), ("mode", text(software.mode.name()))]
        }
        Operations(OperationsEvent::Throttled { broker, delay, rate, quota, .. }) => vec![
            ("to", text(&side.node_name(Node::Broker(broker)))),
            ("delay", Value::Duration(delay)),
            ("rate", Value::Bytes(rate)),
            ("quota", Value::Bytes(quota)),
        ],
        Operations(OperationsEvent::Ruled { client, operation, ref resource, ruling }) => {
            let client = &access.clients[client];
            let own = [
                ("member", text(&client.name)),
                ("principal", text(&format!("User:{}", client.user))),
                ("listener", text(&access.listeners[client.listener].name)),
                ("operation", text(operation.name())),
                ("resource", text(&resource.name)),
                ("ruling", text(ruling.name())),
                ("allowed", Value::Number(ruling.allows().into())),
            ];
            own.into_iter().chain(ruling.acl().into_iter().flat_map(acl)).collect()
        }
        _ => Vec::new(),
    }
}
