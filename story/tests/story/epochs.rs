//! What a lesson can ask about a KIP-848 group.

use std::rc::Rc;

use partiscope_story::lesson::Lesson;
use partiscope_story::telling::Facts;

use crate::support::{assert_none, tell};

#[test]
fn the_facts_follow_an_upgrade_and_a_handover() {
    let scenario = r#"version = 1
        duration = "40s"
        topics.orders.partitions = 2
        groups.billing.members = ["A"]
        groups.billing.config.partition.assignment.strategy = "cooperative-sticky"
        groups.billing.member.B.config.group.protocol = "consumer"
        actions = [{ at = "5s", start = "B" }]"#;
    let script = r#"show = ["stage"]
        steps = [
          { id = "waits", at = { event = "must-wait" } },
          { id = "revokes", at = { event = "must-revoke" } },
          { id = "gets", at = { event = "new-assignment", member = "B" } },
        ]
        [proves]
        protocol = "start.protocol == 'classic' and waits.protocol == 'consumer' and end.classic_members == 1"
        epochs = "waits.group_epoch == 2 and waits.assignment_epoch == 2 and waits.assignor == 'uniform'"
        members = "waits.epoch.A == 1 and waits.epoch.B == 2 and waits.event.partitions == 'P1'"
        targets = "waits.target.A == 'P0' and waits.current.A == 'P0 P1' and waits.target.B == 'P1'"
        revocation = "revokes.revoking.A == 'P1' and revokes.reconciliation.A == 'UNREVOKED_PARTITIONS'"
        answer = "gets.event.epoch == 2 and gets.event.partitions == 'P1' and end.epoch.A == 2"
        setting = "config.group.consumer.heartbeat.interval.ms == 5s"
        "#;
    let telling = tell(&Rc::new(Lesson::read(script, scenario).unwrap()), Vec::new());
    let facts = Facts { telling: &telling, step: 0 };
    let claims = &telling.lesson.claims;
    assert_eq!(claims.len(), 7);
    let unmet = claims.iter().filter(|(_, claim)| !facts.holds(claim).unwrap());
    assert_none(unmet.map(|(name, _)| name.clone()));
}
