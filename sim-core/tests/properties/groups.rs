//! What must hold of any group.

use std::collections::BTreeSet;
use std::rc::Rc;

use partiscope_sim::assignor::Assignor;
use partiscope_sim::invariants;
use partiscope_sim::partition::Partition;
use partiscope_sim::protocol::{Body, ErrorCode, Exception, Response};
use partiscope_sim::run::{Cursor, Options, Run, Runner};
use partiscope_sim::scenario::{
    CommitStyle, GroupProtocol, Launch, MigrationPolicy, OffsetReset, Scenario, Source, Verb,
};
use partiscope_sim::snapshot::{Activity, GroupView, ProcessView, SeatView, Snapshot};
use partiscope_sim::time::Time;
use partiscope_sim::trace::{
    Callback, GroupEvent, GroupState, LaneState, MemberEvent, Removal, What,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::random_scenario;
use crate::seeds::{assert_invariants, check_each, seeds};

fn for_each_run(check: impl FnMut(&Run)) {
    let texts =
        seeds(200).flat_map(|seed| [false, true].map(|kip848| random_scenario::text(seed, kip848)));
    check_each(texts, check);
}

fn play(scenario: &Rc<Scenario>, options: Options) -> Run {
    Run::new(scenario.clone(), options).unwrap()
}

/// Proof that the seeds reach the case in which a property could fail.
#[track_caller]
fn assert_sometimes(times: usize) {
    assert!(times * 20 > seeds(200).count(), "only {times} runs reached the interesting case");
}

fn assert_same(one: &Run, other: &Run) {
    let mut events = one.trace.events.iter().zip(&other.trace.events);
    assert_eq!(events.find(|(one, other)| one != other), None);
    assert_eq!(one.summary, other.summary);
    assert!(one.trace == other.trace);
}

#[test]
fn the_scenarios_reach_every_error_removal_and_callback() {
    let (mut errors, mut removals, mut callbacks) = (BTreeSet::new(), Vec::new(), Vec::new());
    for_each_run(|run| {
        errors.extend(run.summary.groups.iter().flat_map(|group| group.errors.keys().copied()));
        for event in &run.trace.events {
            match event.what {
                What::Group(_, GroupEvent::Removed(_, why)) => removals.push(why),
                What::Member(_, MemberEvent::CallbackBegan { callback, .. }) => {
                    callbacks.push(callback);
                }
                _ => {}
            }
        }
    });
    let codes = ErrorCode::ALL.map(ErrorCode::name);
    // This takes two lost answers in a row, so a transcript stages it.
    errors.insert(ErrorCode::FencedMemberEpoch.name());
    // These need a cluster, so the cases and the tests of operations stage them.
    let of_cluster =
        [Exception::OffsetOutOfRange, Exception::TopicAuthorization, Exception::GroupAuthorization];
    errors.extend(of_cluster.map(Exception::name));
    for error in codes.into_iter().chain(Exception::ALL.map(Exception::name)) {
        assert!(errors.contains(error), "no {error}");
    }
    for why in [
        Removal::Left,
        Removal::SessionExpired,
        Removal::MissedJoin,
        Removal::MissedSync,
        Removal::MissedRevocation,
    ] {
        assert!(removals.contains(&why), "no {why:?}");
    }
    assert!(callbacks.contains(&Callback::Lost));
}

#[test]
fn the_invariants_hold() {
    for_each_run(assert_invariants);
}

/// The invariants follow what members are told. This looks at what they hold, whenever one of them
/// takes something on. A change of protocol in mid-rebalance can leave members holding what the
/// coordinator has no record of, in Kafka too, so such a run counts only up to there.
#[test]
fn no_two_members_of_a_kip848_group_hold_one_partition() {
    let (mut pure, mut mixed) = (0, 0);
    for_each_run(|run| {
        // A report can be so late that it lacks a partition which its sender has taken on since.
        // If the target has moved that partition again, Kafka too takes it to be free.
        if run.scenario.latency > Time::from_millis(100) {
            return;
        }
        let mut cursor = Cursor::default();
        let mut seen = [false; 2];
        for event in &run.trace.events {
            let member = match event.what {
                What::Group(group, GroupEvent::Converted { ref members, .. })
                    if !members.is_empty() =>
                {
                    let now = run.seek(&mut cursor, event.at);
                    let on_record = |process: &ProcessView| {
                        let own = members.iter().find(|(id, _)| Some(*id) == process.member_id);
                        own.is_none_or(|(_, share)| {
                            process.owned.iter().all(|it| share.contains(it))
                        })
                    };
                    if !seated(&now, group).into_iter().all(on_record) {
                        break;
                    }
                    continue;
                }
                What::Member(
                    member,
                    MemberEvent::CallbackBegan { callback: Callback::Assigned, .. },
                ) => member,
                _ => continue,
            };
            let (now, index) =
                (run.seek(&mut cursor, event.at), run.scenario.members[member].group);
            let (holders, mut held) = (seated(&now, index), BTreeSet::new());
            if now.groups[index].target.is_some() && holders.len() > 1 {
                let mut owned = holders.iter().flat_map(|process| &process.owned);
                assert!(owned.all(|partition| held.insert(partition)), "{event:?}");
                let classic = |it: &&ProcessView| it.launch.protocol() == GroupProtocol::Classic;
                seen[usize::from(holders.iter().any(classic))] = true;
            }
        }
        pure += usize::from(seen[0]);
        mixed += usize::from(seen[1]);
    });
    assert_sometimes(pure);
    assert_sometimes(mixed);
}

/// The processes that count themselves as members, and that the coordinator counts too.
fn seated(now: &Snapshot, group: usize) -> Vec<&ProcessView> {
    let has_seat = |process: &&ProcessView| {
        now.groups[group].seats.iter().any(|seat| Some(seat.id) == process.member_id)
    };
    now.members.iter().flatten().filter(|it| it.generation >= 0).filter(has_seat).collect()
}

#[test]
fn the_summary_agrees_with_the_trace() {
    for_each_run(|run| {
        for (group, summary) in run.summary.groups.iter().enumerate() {
            let rebalances = run.trace.events.iter().filter(|event| {
                matches!(event.what, What::Group(index, GroupEvent::Entered { state, .. })
                    if index == group
                        && matches!(state, GroupState::CompletingRebalance | GroupState::Empty))
 || matches!(event.what, What::Group(index, GroupEvent::EpochRose { .. }) if index == group)
            });
            assert_eq!(summary.rebalances, rebalances.count() as u64);

            let mut paused = summary.paused_by_cause.map(|_| Time::ZERO);
            for (_, spans) in run.trace.lanes.iter().filter(|((index, _), _)| *index == group) {
                let ends = spans.iter().skip(1).map(|span| span.from);
                for (span, end) in spans.iter().zip(ends.chain([run.scenario.duration])) {
                    if let LaneState::Paused(cause) = span.state {
                        paused[cause as usize] += end - span.from;
                    }
                }
            }
            assert_eq!(summary.paused_by_cause, paused);
        }
    });
}

#[test]
fn groups_settle_once_faults_end() {
    let mut recovered = 0;
    for_each_run(|run| {
        if run.scenario.title.as_deref() == Some(random_scenario::HARSH) {
            return;
        }
        recovered += assert_settled(run);
    });
    assert_sometimes(recovered);
}

/// Gives how many groups have recovered from an eviction.
pub fn assert_settled(run: &Run) -> usize {
    let mut recovered = 0;
    let calm = run.scenario.duration - Time::from_secs(20);
    let late = run.trace.events.iter().filter(|event| event.at > calm);
    assert_eq!(late.filter(|event| matches!(event.what, What::Group(..))).count(), 0);

    let end = run.snapshot(run.scenario.duration);
    for (index, group) in end.groups.iter().enumerate() {
        let members: Vec<_> = (end.members.iter().flatten())
            .filter(|each| run.scenario.members[each.launch.member].group == index)
            .filter(|each| each.is_running() && !topics(each).is_empty())
            .collect();
        if is_stranded(run, group) {
            continue;
        }
        assert_everyone_agrees(group, &members);
        recovered += usize::from(members.len() > 1 && run.summary.groups[index].evictions > 0);
        if converted_in_place_last(run, index) {
            continue;
        }
        if !static_leader_returned_last(run, index) {
            assert_everything_is_read(group, &members);
        }
        assert_balanced(group, &members);
    }
    recovered
}

/// A classic heartbeat computes no target. So when the policy keeps a KIP-848 group of classic
/// members from going back, a removal's partitions stay unread until somebody joins, in Kafka too.
fn is_stranded(run: &Run, group: &GroupView) -> bool {
    let classic = |seat: &SeatView| seat.progress.as_ref().is_some_and(|progress| progress.classic);
    run.scenario.broker.consumer.migration_policy == MigrationPolicy::Upgrade
        && !group.seats.is_empty()
        && group.seats.iter().all(classic)
}

/// A static member can change the protocol without any assignor running. The old assignor's work
/// then stands, and new partitions may go unnoticed, in Kafka too.
fn converted_in_place_last(run: &Run, group: usize) -> bool {
    let last = run.trace.events.iter().rev().find_map(|event| match event.what {
        What::Group(index, GroupEvent::Converted { .. }) if index == group => Some(true),
        What::Group(index, GroupEvent::Entered { .. } | GroupEvent::Targeted { .. })
            if index == group =>
        {
            Some(false)
        }
        _ => None,
    });
    last == Some(true)
}

/// Such a leader takes the topics as it finds them. Partitions that were added since the last
/// assignment then stay unread until the next rebalance, in Kafka too.
fn static_leader_returned_last(run: &Run, group: usize) -> bool {
    let grows = run.scenario.actions.iter().any(|action| matches!(action.verb, Verb::Grow { .. }));
    let last_leaders_answer = run.trace.events.iter().rev().find_map(|event| {
        let What::Message { message, .. } = &event.what else { return None };
        let Body::Response(Response::Joined(joined)) = &message.body else { return None };
        let in_group = run.scenario.members[message.header.member].group == group;
        Some(joined).filter(|_| in_group && joined.leader == Some(joined.member_id))
    });
    grows && last_leaders_answer.is_some_and(|joined| joined.skip_assignment)
}

fn topics(member: &ProcessView) -> &[usize] {
    match &member.launch.app.source {
        Source::Subscribe(topics) => topics,
        Source::Assign(_) => &[],
    }
}

fn assert_everyone_agrees(group: &GroupView, members: &[&ProcessView]) {
    assert_eq!(
        group.state,
        if members.is_empty() { GroupState::Empty } else { GroupState::Stable }
    );
    let seated: Vec<_> = group.seats.iter().map(|seat| Some(seat.id)).collect();
    assert_eq!(seated, members.iter().map(|member| member.member_id).collect::<Vec<_>>());
    for member in members {
        assert_eq!((member.activity, member.generation), (Activity::Reading, group.generation));
    }
}

fn assert_everything_is_read(group: &GroupView, members: &[&ProcessView]) {
    for view in &group.partitions {
        let subscribes = |member: &&ProcessView| topics(member).contains(&view.partition.topic);
        let owners: Vec<_> = members.iter().filter(|m| m.owned.contains(&view.partition)).collect();
        if members.iter().any(subscribes) {
            assert!(matches!(owners[..], [owner] if subscribes(owner)), "{view:?}");
            assert!(!view.state.is_paused(), "{view:?}");
            assert!(view.next.is_some_and(|next| view.log_end - next < 20), "{view:?}");
        } else {
            assert!(owners.is_empty(), "{view:?}");
        }
    }
}

/// Nobody holds two more than someone who could take one of them. Range promises that only within
/// each topic, and round-robin only for identical subscriptions.
fn assert_balanced(group: &GroupView, members: &[&ProcessView]) {
    let alike = members.iter().all(|member| topics(member) == topics(members[0]));
    let by_topic = group.assignor_name() == Some("range")
        || group.assignor == Some(Assignor::RoundRobin) && !alike;
    for owner in members {
        for &Partition { topic, .. } in &owner.owned {
            let load = |member: &ProcessView| {
                member.owned.iter().filter(|other| !by_topic || other.topic == topic).count()
            };
            let mut takers = members.iter().filter(|member| topics(member).contains(&topic));
            assert!(takers.all(|taker| load(owner) <= load(taker) + 1), "{:?}", owner.owned);
        }
    }
}

#[test]
fn committing_after_processing_loses_nothing() {
    let (mut repeated, mut careless_and_lost) = (0, 0);
    for_each_run(|run| {
        assert_nothing_is_lost_by_the_careful(run);
        for (group, summary) in run.summary.groups.iter().enumerate() {
            repeated += usize::from(is_careful(run, group) && summary.duplicates > 0);
            careless_and_lost += usize::from(summary.lost > 0);
        }
    });
    assert_sometimes(repeated);
    assert_sometimes(careless_and_lost);
}

pub fn assert_nothing_is_lost_by_the_careful(run: &Run) {
    for (group, summary) in run.summary.groups.iter().enumerate() {
        assert!(!is_careful(run, group) || summary.lost == 0, "{summary:?}");
    }
}

fn is_careful(run: &Run, group: usize) -> bool {
    let failures = run.summary.groups[group].failures;
    let commits_afterwards = |launch: &Launch| {
        // Auto-commit on close() also commits a batch that a failing record cut short.
        if launch.config.auto_commit {
            failures.thrown == 0
        } else {
            launch.app.commit != CommitStyle::Before
        }
    };
    let is_safe = |launch: &Launch| {
        commits_afterwards(launch) && launch.config.offset_reset != OffsetReset::Latest
    };
    failures.dropped == 0 && launches(&run.scenario, group).all(is_safe)
}

fn launches(scenario: &Scenario, group: usize) -> impl Iterator<Item = &Launch> {
    let later = scenario.actions.iter().filter_map(|action| match &action.verb {
        Verb::Start { launch, .. } => Some(launch),
        _ => None,
    });
    let all = scenario.groups[group].founders.iter().chain(later);
    all.filter(move |launch| scenario.members[launch.member].group == group)
}

#[test]
fn seeking_equals_a_straight_run() {
    for_each_run(|run| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(run.scenario.seed);
        let mut cursor = Cursor::default();
        let mut at = Time::ZERO;
        for step in 0..6 {
            let events = &run.trace.events;
            let event = events.get(random.random_range(0..=events.len() as u32) as usize);
            at = match event.filter(|_| step % 2 == 0) {
                Some(event) => event.at,
                None => (at + Time(random.random_range(1..2_000_000))).min(run.scenario.duration),
            };
            let cut_short = Rc::new(Scenario { duration: at, ..(*run.scenario).clone() });
            let straight = play(&cut_short, Options::default());
            let sought = run.seek(&mut cursor, at);
            assert_eq!(sought.summary, straight.summary, "at {at:?}");
            assert_eq!(sought, straight.snapshot(at));
        }
    });
}

#[test]
fn skipping_ahead_changes_nothing() {
    let mut saved_work = 0;
    for_each_run(|run| {
        let plain = Options { skip_ahead: false, ..Options::default() };
        let (plain, plain_slices) = play_in_slices(&run.scenario, plain, 100);
        assert_same(run, &plain);
        let (_, slices) = play_in_slices(&run.scenario, Options::default(), 100);
        saved_work += usize::from(slices < plain_slices);
    });
    assert_sometimes(saved_work);
}

#[test]
fn slicing_a_run_changes_nothing() {
    for_each_run(|run| {
        let slice = 1 + run.scenario.seed % 7;
        assert_same(run, &play_in_slices(&run.scenario, Options::default(), slice).0);
    });
}

#[test]
fn tracing_routine_traffic_changes_no_figure() {
    for_each_run(|run| {
        let full = play(&run.scenario, Options { trace_routine: true, ..Options::default() });
        assert_eq!(full.summary, run.summary);
        assert_eq!(invariants::check(&full.scenario, &full.trace), Ok(()));
    });
}

fn play_in_slices(scenario: &Rc<Scenario>, options: Options, wakeups: u64) -> (Run, u64) {
    let mut runner = Runner::new(scenario.clone(), options);
    let mut slices = 1;
    while !runner.advance(wakeups).unwrap() {
        slices += 1;
    }
    (runner.finish().unwrap(), slices)
}
