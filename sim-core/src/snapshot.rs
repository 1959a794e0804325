//! The whole world at one instant, as plain data.

use alloc::vec::Vec;
use core::ops::Range;

use crate::OnlyFull;
use crate::assignor::{Assignor, ServerAssignor};
use crate::cluster::view::ClusterView;
use crate::partition::Partition;
use crate::protocol::MemberId;
use crate::scenario::{Fault, Launch, MemberIndex};
use crate::summary::Summary;
use crate::time::Time;
use crate::trace::{Callback, Exit, GroupState, LaneState, Reconciliation};

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub at: Time,
    pub groups: Vec<GroupView>,
    /// For each member, the newest process that runs, or else the last that ran.
    pub members: Vec<Option<ProcessView>>,
    pub cluster: OnlyFull<ClusterView>,
    /// The figures so far.
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupView {
    pub state: GroupState,
    /// Under KIP-848, the group epoch.
    pub generation: i32,
    /// This and `leader` are for classic groups.
    pub assignor: Option<Assignor>,
    pub leader: Option<MemberId>,
    /// Present while the group runs KIP-848.
    pub target: Option<TargetView>,
    /// Whom the coordinator counts as members, in order of id.
    pub seats: Vec<SeatView>,
    pub partitions: Vec<PartitionView>,
    /// The partition of `__consumer_offsets` that the group's id hashes to.
    pub offsets_partition: u32,
    /// The group's latest records there, oldest first.
    pub commit_records: Vec<CommitRecord>,
}

impl GroupView {
    /// The partitions that `kafka-consumer-groups.sh --describe` has a row for.
    pub fn described(&self) -> impl Iterator<Item = &PartitionView> {
        self.partitions.iter().filter(|view| view.committed.is_some() || view.assigned_to.is_some())
    }
}

/// A record of `__consumer_offsets`. Its key is the group and `partition`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CommitRecord {
    /// Counts the group's commit records since 0:00.
    pub serial: u64,
    pub at: Time,
    pub partition: Partition,
    /// The value. `None` is the tombstone of a commit that expired.
    pub offset: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeatView {
    pub id: MemberId,
    /// Whether the present phase of a rebalance still waits for this member's request.
    pub awaited: bool,
    pub session_timeout: Time,
    /// Stays full while the coordinator holds one of the member's requests.
    pub session_time_left: Time,
    /// Present while the group runs KIP-848.
    pub progress: Option<ProgressView>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TargetView {
    /// The assignment epoch: the group epoch for which the target was computed.
    pub epoch: i32,
    /// The one that the members' votes choose.
    pub assignor: ServerAssignor,
}

/// The coordinator's record of a member's way to its target.
#[derive(Clone, Debug, PartialEq)]
pub struct ProgressView {
    /// The member epoch, which is -2 while a static member is away.
    pub epoch: i32,
    pub state: Reconciliation,
    /// Whether it still speaks the classic protocol.
    pub classic: bool,
    pub target: Vec<Partition>,
    /// What it may hold now.
    pub assigned: Vec<Partition>,
    /// What it has been told to give up, and still holds.
    pub revoking: Vec<Partition>,
}

impl GroupView {
    pub fn assignor_name(&self) -> Option<&'static str> {
        self.assignor.map(Assignor::name).or(self.target.map(|target| target.assignor.name()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartitionView {
    pub partition: Partition,
    pub state: LaneState,
    pub log_end: u64,
    /// In a share group, the start offset.
    pub committed: Option<u64>,
    /// The next record that `poll()` would return to a running holder.
    pub position: Option<u64>,
    /// The next record that a running holder would process, or hand to its workers.
    pub next: Option<u64>,
    /// The offset after the furthest record that anyone has finished.
    pub processed: u64,
    /// The age of the first record beyond the commit.
    pub lag_time: Option<Time>,
    /// Records that worker pools have yet to finish.
    pub backlog: u64,
    /// The last few ranges that were processed more than once, in order.
    pub repeated: Vec<Range<u64>>,
    /// The last few ranges that were passed and never processed, in order.
    pub lost: Vec<Range<u64>>,
    /// The last few ranges below `processed` that nobody has processed, passed or not.
    pub skipped: Vec<Range<u64>>,
    /// Whom the coordinator would name as its consumer, alive or not.
    pub assigned_to: Option<MemberId>,
    /// In a share group, the records from `committed` up to `position`.
    pub in_flight: Vec<ShareRecord>,
}

impl PartitionView {
    pub fn lag(&self) -> Option<u64> {
        let finished = self.in_flight.iter().filter(|record| record.state.is_finished());
        Some(self.log_end.saturating_sub(self.committed? + finished.count() as u64))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShareRecord {
    pub offset: u64,
    pub state: RecordState,
    pub deliveries: u32,
    /// While it is acquired: by whom, and for how much longer.
    pub lock: Option<(MemberIndex, Time)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordState {
    Available,
    Acquired,
    Acknowledged,
    Archived,
}

impl RecordState {
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Acknowledged | Self::Archived)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProcessView {
    pub launch: Launch,
    pub activity: Activity,
    /// What the process believes, like `generation` and `owned`. The group may have moved on.
    pub member_id: Option<MemberId>,
    pub generation: i32,
    pub owned: Vec<Partition>,
    /// `None` outside a group.
    pub poll_time_left: Option<Time>,
    /// Records polled and not yet processed.
    pub batch_left: u64,
    /// Records that its worker pool has yet to finish.
    pub backlog: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Polling and processing as usual, with whatever it owns.
    Reading,
    /// Knows of a rebalance, and has not let go or joined yet.
    AboutToRejoin,
    /// KIP-848: has a new assignment, and has not finished acting on it.
    Reconciling,
    InCallback(Callback),
    Joining,
    Syncing,
    /// Out of the group, and still on its batch.
    Outside,
    Resubscribing,
    Closing,
    Faulty(Fault),
    Exited(Exit),
    Crashed,
}

impl ProcessView {
    pub fn is_running(&self) -> bool {
        !matches!(self.activity, Activity::Exited(_) | Activity::Crashed)
    }
}
