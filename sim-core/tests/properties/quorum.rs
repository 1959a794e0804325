//! Voters lose their leader at almost the same instant, as recordings of real Kafka show.

use partiscope_sim::run::{Options, Run};
use partiscope_sim::scenario;

#[test]
fn some_elections_split_the_vote_and_some_do_not() {
    let needs_second_round = |seed: &u64| {
        let text = format!(
            "version = 1\nseed = {seed}\nduration = '20s'\ntopics.t.partitions = 1\n\
             actions = [{{ at = '2s', crash = 'controller-1' }}]"
        );
        let scenario = scenario::read(&text).unwrap().variants.remove(0).scenario;
        let run = Run::new(scenario, Options::default()).unwrap();
        let summary = run.summary.cluster.get().unwrap();
        assert_eq!(summary.gauges.active_controllers, 1);
        summary.without_controller.millis() > 2_100
    };
    let split = (0..40).filter(needs_second_round).count();
    assert!((8..=32).contains(&split), "{split} of 40");
}
