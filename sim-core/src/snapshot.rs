//! The whole world at one instant, as plain data.

use alloc::vec::Vec;

use crate::assignor::Assignor;
use crate::partition::Partition;
use crate::protocol::MemberId;
use crate::scenario::{Fault, Launch};
use crate::summary::Summary;
use crate::time::Time;
use crate::trace::{Callback, Exit, GroupState, LaneState};

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub at: Time,
    pub groups: Vec<GroupView>,
    /// For each member, the newest process that runs, or else the last that ran.
    pub members: Vec<Option<ProcessView>>,
    /// The figures so far.
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupView {
    pub state: GroupState,
    pub generation: i32,
    pub assignor: Option<Assignor>,
    pub leader: Option<MemberId>,
    /// Whom the coordinator counts as members, in order of id.
    pub seats: Vec<SeatView>,
    pub partitions: Vec<PartitionView>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SeatView {
    pub id: MemberId,
    /// Whether the present phase of a rebalance still waits for this member's request.
    pub awaited: bool,
    pub session_timeout: Time,
    /// Stays full while the coordinator holds one of the member's requests.
    pub session_time_left: Time,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartitionView {
    pub partition: Partition,
    pub state: LaneState,
    pub log_end: u64,
    pub committed: Option<u64>,
    /// The next record that a running holder would process.
    pub next: Option<u64>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Polling and processing as usual, with whatever it owns.
    Reading,
    /// Knows of a rebalance, and has not let go or joined yet.
    AboutToRejoin,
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
