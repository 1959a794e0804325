//! Settings that imply trouble.

use partiscope_sim::scenario::settings::BROKER;
use partiscope_sim::time::Time;

use crate::choices::Rate;
use crate::found::Client;
use crate::group::Group;
use crate::note::Note;
use crate::setting::{
    ASSIGNORS, HEARTBEAT, INSTANCE, POLL_INTERVAL, POLL_RECORDS, REPLICAS, SESSION, Value,
};

/// The broker's setting that has to change before it admits this group's session timeout.
pub fn session_bound(group: &Group) -> Option<(&'static str, u64)> {
    let default = |name| BROKER.find(name)?.default.parse::<u64>().ok().map(|bound| (name, bound));
    let session = group.number(SESSION);
    let low = default("group.min.session.timeout.ms").filter(|&(_, min)| session < min);
    low.or(default("group.max.session.timeout.ms").filter(|&(_, max)| session > max))
}

pub fn judge(group: &mut Group, rate: Rate, process: Time) {
    let records = group.number(POLL_RECORDS);
    let (batch, deadline) = (process * records, Time::from_millis(group.number(POLL_INTERVAL)));
    if batch >= deadline {
        group.note_on(POLL_INTERVAL, Note::BatchOutlastsDeadline { records, batch, deadline });
    }
    let shared_id = matches!(group.find(REPLICAS), Some(stated) if stated.value > Value::Number(1));
    if shared_id && group.find(INSTANCE).is_some() {
        group.note_on(INSTANCE, Note::SharedInstanceId);
    }
    if group.is_classic() {
        timers(group);
        assignors(group);
    }
    let busy = idle_members(group);
    let capacity = Rate(busy.saturating_mul(1_000_000_000) / process.0.max(1));
    if rate.0 > capacity.0 {
        group.note(Note::FallsBehind { rate, capacity });
    }
}

fn timers(group: &mut Group) {
    let [heartbeat, session] =
        [HEARTBEAT, SESSION].map(|name| Time::from_millis(group.number(name)));
    if heartbeat >= session {
        group.note_on(HEARTBEAT, Note::HeartbeatTooSlow { heartbeat, session });
    } else if heartbeat * 3 > session {
        group.note_on(HEARTBEAT, Note::FewHeartbeats { heartbeat, session });
    }
    if let Some((setting, bound)) = session_bound(group) {
        let bound = Time::from_millis(bound);
        group.note_on(SESSION, Note::SessionOutOfBounds { setting, bound });
    }
}

fn assignors(group: &mut Group) {
    let Some(Value::List(names)) = group.config.get(ASSIGNORS) else { return };
    let eager = names.iter().copied().find(|&name| name != "cooperative-sticky");
    if let Some(eager) = eager.filter(|_| names.contains(&"cooperative-sticky")) {
        let note = match group.client {
            Client::Librdkafka => Note::LibrdkafkaRefusesMix,
            _ => Note::LooksCooperative { eager },
        };
        group.note_on(ASSIGNORS, note);
    }
}

/// Returns how many members have something to read.
fn idle_members(group: &mut Group) -> u64 {
    let counts = || group.topics.values().copied().map(u64::from);
    let (members, partitions, widest) =
        (group.members, counts().sum(), counts().max().unwrap_or(0));
    let by_range =
        matches!(group.value(ASSIGNORS), Some(Value::List(names)) if names[0] == "range");
    if group.is_classic() && by_range && widest < members.min(partitions) {
        group.note(Note::RangeLeavesIdle { idle: members - widest, widest });
        return widest;
    }
    if members > partitions {
        group.note(Note::MoreMembersThanPartitions { members, partitions });
    }
    members.min(partitions)
}
