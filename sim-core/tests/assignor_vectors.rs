//! Small assignments, worked out by Kafka's own assignors, that the lessons rely on.

use partiscope_sim::assignor::Assignor::{self, CooperativeSticky, Range, RoundRobin, Sticky};
use partiscope_sim::assignor::Subscriber;
use partiscope_sim::partition::Partition;

/// Members are written as `"A02 B1 C"`: a name, then the partitions of one topic.
#[track_caller]
fn check(assignor: Assignor, partitions: u32, before: &str, after: &str) {
    let owned = holdings(before);
    let members: Vec<_> = owned.iter().map(|owned| subscriber(&[0], owned)).collect();
    assert_eq!(assignor.assign(&[partitions], &members), holdings(after));
}

fn holdings(text: &str) -> Vec<Vec<Partition>> {
    let numbers = |word: &str| word.chars().filter_map(|c| c.to_digit(10)).collect::<Vec<_>>();
    text.split(' ').map(|word| of_topic(0, &numbers(word))).collect()
}

fn of_topic(topic: usize, numbers: &[u32]) -> Vec<Partition> {
    numbers.iter().map(|&number| Partition { topic, number }).collect()
}

fn subscriber<'a>(topics: &'a [usize], owned: &'a [Partition]) -> Subscriber<'a> {
    Subscriber { instance_id: None, topics, owned, generation: 1 }
}

#[test]
fn only_the_sticky_assignors_leave_survivors_alone() {
    check(Range, 4, "A0 B1 D3", "A01 B2 D3");
    check(RoundRobin, 4, "A0 B1 D3", "A03 B1 D2");
    check(Sticky, 4, "A0 B1 D3", "A02 B1 D3");
    check(CooperativeSticky, 4, "A0 B1 D3", "A02 B1 D3");
}

#[test]
fn an_unowned_partition_is_granted_in_one_round() {
    check(CooperativeSticky, 3, "A0 B1", "A02 B1");
}

#[test]
fn an_owned_partition_takes_two_cooperative_rounds() {
    check(CooperativeSticky, 3, "A02 B1 C", "A0 B1 C");
    check(CooperativeSticky, 3, "A0 B1 C", "A0 B1 C2");
    check(CooperativeSticky, 6, "A024 B135 C", "A02 B13 C");
    check(CooperativeSticky, 6, "A02 B13 C", "A02 B13 C45");
    check(Sticky, 6, "A024 B135 C", "A02 B13 C45");
}

/// In Kafka, hash order gives C either 2 or 3.
#[test]
fn the_first_member_id_keeps_the_spare_partition() {
    check(Sticky, 4, "A02 B13 C", "A02 B1 C3");
}

#[test]
fn leftovers_go_first_to_those_who_already_had_their_share() {
    check(CooperativeSticky, 5, "A B0 C1", "A2 B03 C14");
}

#[test]
fn range_gives_every_topics_surplus_to_the_same_member() {
    let member = subscriber(&[0, 1], &[]);
    let a = [of_topic(0, &[0, 1]), of_topic(1, &[0, 1])].concat();
    let b = [of_topic(0, &[2]), of_topic(1, &[2])].concat();
    assert_eq!(Range.assign(&[3, 3], &[member, member]), [a, b]);
}

#[test]
fn static_members_come_first_by_instance_id_as_text() {
    let members = [None, Some("c2"), Some("c10")]
        .map(|instance_id| Subscriber { instance_id, ..subscriber(&[0], &[]) });
    assert_eq!(Range.assign(&[3], &members), holdings("A2 B1 C0"));
    assert_eq!(RoundRobin.assign(&[3], &members), holdings("A2 B1 C0"));
    assert_eq!(Sticky.assign(&[3], &members), holdings("A0 B1 C2"));
}

#[test]
fn the_newer_claim_wins_and_equal_claims_cancel_out() {
    let owned = of_topic(0, &[0]);
    let old = subscriber(&[0], &owned);
    let new = Subscriber { generation: 2, ..old };
    assert_eq!(CooperativeSticky.assign(&[2], &[old, new]), holdings("A1 B0"));
    assert_eq!(CooperativeSticky.assign(&[2], &[old, old]), holdings("A B1"));
}

#[test]
fn a_partition_that_the_leader_has_not_heard_of_is_left_out() {
    check(CooperativeSticky, 2, "A02 B13", "A0 B1");
}

#[test]
fn an_empty_group_gets_nothing() {
    for assignor in Assignor::ALL {
        assert!(assignor.assign(&[3], &[]).is_empty());
    }
}
