//! An ambiguity is named, and the user decides it.

use partiscope_import::Plan;
use serde_json::json;

use crate::support::{answering, plan, sample, scenario, troubles, words};

fn names(plan: &Plan) -> Vec<&str> {
    plan.groups.iter().map(|group| group.name.as_str()).collect()
}

#[test]
fn files_that_disagree_give_no_value_until_one_is_chosen() {
    let files = ["max.poll.records=10", "KAFKA_MAX_POLL_RECORDS=20", "max.poll.records=10"];
    let open = plan(&files);
    assert!(words(&open).contains("max.poll.records has several values: 10 | 20."));
    assert!(!scenario(&open).contains("\"max.poll.records\""));
    let decided = answering(&files, &[("max.poll.records", "20")]);
    assert!(troubles(&decided).is_empty());
    assert!(scenario(&decided).contains("\"max.poll.records\" = 20  # input 2, line 1"));
}

#[test]
fn of_several_groups_the_settings_or_the_user_choose_one() {
    let table = sample("11");
    assert_eq!(names(&plan(&[&table])), ["bakery-orders", "old-export", "stock-tally"]);
    assert_eq!(names(&plan(&[&table, &sample("06")])), ["bakery-orders"]);
    let other = answering(&[&table, &sample("06")], &[("group", "stock-tally")]);
    assert_eq!(names(&other), ["stock-tally"]);
    assert!(other.groups[0].config.is_empty());
    assert_eq!(troubles(&answering(&[&table], &[("group", "absent")])), ["bad-answer"]);
}

#[test]
fn one_groups_settings_join_anothers_table_with_a_note() {
    let plan = plan(&[&sample("02"), &sample("07")]);
    assert_eq!((names(&plan), troubles(&plan)), (vec!["parcel-sorter"], vec!["groups-differ"]));
    assert!(scenario(&plan).contains("\"max.poll.records\" = 200"));
}

#[test]
fn no_profile_is_read_until_one_is_active() {
    let file = sample("03").replace("active: prod", "x: y");
    assert_eq!(troubles(&plan(&[&file])), ["which-profile"]);
    assert_eq!(plan(&[&file]).json().unwrap()["config"]["max.poll.records"], 100);
    let misspelt = sample("03").replace("active: prod", "active: Prod");
    assert_eq!(troubles(&plan(&[&misspelt])), ["which-profile"]);
    let laptop = answering(&[&sample("03")], &[("profile", "laptop")]).json().unwrap();
    assert_eq!(laptop["config"]["group.id"], "ferry-bookings-laptop");
}

#[test]
fn each_service_keeps_its_own_settings_and_replicas() {
    let compose = "services:
      a: { environment: [NAME=a, KAFKA_MAX_POLL_RECORDS=1], scale: 2 }
      b: { environment: [NAME=b], scale: 5 }";
    let spring = "spring.kafka.consumer.group-id=${NAME}";
    let plan = plan(&[compose, spring]);
    let members: Vec<u64> = plan.groups.iter().map(|group| group.members).collect();
    assert_eq!((names(&plan), members), (vec!["a", "b"], vec![2, 5]));
    let configs = json!([{"group.id": "a", "max.poll.records": 1}, {"group.id": "b"}]);
    assert_eq!(plan.json().unwrap()["configs"], configs);
}
