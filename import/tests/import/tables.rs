//! The output of Kafka's tools, beyond the samples.

use serde_json::{Value, json};

use crate::support::{plan, sample, scenario, troubles};

fn groups(text: &str) -> Value {
    plan(&[text]).json().unwrap()["groups"].clone()
}

#[test]
fn the_oldest_table_has_commas_and_an_owner() {
    let text = "GROUP, TOPIC, PARTITION, CURRENT OFFSET, LOG END OFFSET, LAG, OWNER\n\
        mill, grain, 0, 5, 9, 4, mill_a-0\nmill, grain, 1, unknown, 9, unknown, none";
    let expected = json!([{"group": "mill", "members": 1, "topics": {"grain": 2}, "total_lag": 4}]);
    assert_eq!(groups(text), expected);
}

#[test]
fn a_table_without_a_group_column_is_named_by_its_command_or_the_settings() {
    let table = "CONSUMER-ID HOST CLIENT-ID #PARTITIONS ASSIGNMENT\na-1 /192.0.2.1 a 2 (0,1)\na-2 /192.0.2.1 a 3 (2,3,4)";
    assert_eq!(groups(table)[0]["group"], Value::Null);
    let typed = format!("% kafka-consumer-groups --describe --group \"mill\" --members\n{table}");
    assert_eq!(groups(&typed)[0]["group"], "mill");
    let text = scenario(&plan(&["group.id=mill", table]));
    assert!(
        text.contains("partitions = 5") && text.contains("[groups.mill]\nmembers = 2"),
        "{text}"
    );
}

#[test]
fn a_cut_off_row_is_named() {
    let table = sample("07");
    let cut = &table[..table.rfind("9200").unwrap()];
    assert_eq!(troubles(&plan(&[cut])), ["bad-row"]);
}

#[test]
fn a_table_that_is_pasted_twice_counts_once() {
    let table = sample("07");
    let later = table.replace("1250 ", "1000 ").replace("-1-", "-2-");
    let both = groups(&[table, later].concat());
    assert_eq!((&both[0]["members"], &both[0]["total_lag"]), (&json!(3), &json!(1050)));
}

#[test]
fn the_state_tells_the_protocol_and_the_members_tell_static_membership() {
    let state = "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE GROUP-EPOCH TARGET-ASSIGNMENT-EPOCH #MEMBERS\n\
        ferry-bookings k1.example.test:9092  (1) uniform Reconciling 9 9 4";
    let text = scenario(&plan(&[&sample("10"), state]));
    assert!(
        text.contains("static = true") && text.contains("\"group.protocol\" = \"consumer\""),
        "{text}"
    );
}

#[test]
fn replication_is_reported_and_left_out() {
    let plan = plan(&[&sample("12")]);
    assert_eq!(plan.topics["parcel.scans"].replicas, Some(3));
    assert!(plan.remarks.iter().any(|remark| remark.note.phrase() == "replication"));
    assert!(!scenario(&plan).contains("replicas ="));
}

#[test]
fn groups_with_unusual_names_stay_apart() {
    let read = groups(&sample("11").replace("old-", "old:").replace("stock-", "stock/"));
    assert_eq!(
        (&read[1]["group"], &read[2]["group"]),
        (&json!("old_export"), &json!("stock_tally"))
    );
}
