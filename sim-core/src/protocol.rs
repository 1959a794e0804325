//! The messages of the classic group protocol, with the fields that affect behaviour.

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::assignor::Assignor;
use crate::partition::{Partition, TopicIndex};
use crate::scenario::MemberIndex;
use crate::time::Time;

/// Counts consumer processes in the order that they start.
pub type ProcessIndex = usize;

pub const NO_GENERATION: i32 = -1;

/// Stands for `<name>-<UUID>`, and sorts as the names do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemberId {
    pub member: MemberIndex,
    pub serial: u32,
}

/// Who sent a request, and as what. The answer carries the same header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub process: ProcessIndex,
    pub member: MemberIndex,
    /// Counts up within one process.
    pub correlation: u32,
    pub member_id: Option<MemberId>,
    pub generation: i32,
    /// Sent on a timer or after a batch, and of no interest unless it fails.
    pub routine: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub header: Header,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    Request { instance_id: Option<Rc<str>>, request: Request },
    Response(Response),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Api {
    JoinGroup,
    SyncGroup,
    Heartbeat,
    LeaveGroup,
    OffsetCommit,
    OffsetFetch,
    Metadata,
}

pub type Assignments = Rc<[(MemberId, Rc<[Partition]>)]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    JoinGroup(Rc<JoinRequest>),
    /// Empty unless it comes from the leader.
    SyncGroup(Assignments),
    Heartbeat,
    LeaveGroup,
    OffsetCommit(Rc<[(Partition, u64)]>),
    OffsetFetch(Rc<[Partition]>),
    Metadata,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JoinRequest {
    pub session_timeout: Time,
    pub rebalance_timeout: Time,
    pub subscription: Subscription,
}

/// The metadata that the coordinator relays to the leader (`ConsumerProtocolSubscription`).
#[derive(Clone, Debug, PartialEq)]
pub struct Subscription {
    pub assignors: Vec<Assignor>,
    pub topics: Vec<TopicIndex>,
    pub owned: Vec<Partition>,
    pub generation: i32,
    /// `StickyAssignor`'s user data: its last assignment and that one's generation.
    pub remembered: Option<(Rc<[Partition]>, i32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    /// Success with nothing more to say.
    Done(Api),
    Error(Api, ErrorCode),
    MemberIdRequired(MemberId),
    Joined(Rc<Joined>),
    Synced(Rc<[Partition]>),
    Offsets(Rc<[(Partition, Option<u64>)]>),
    /// Each topic's number of partitions.
    Metadata(Rc<[u32]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joined {
    pub member_id: MemberId,
    pub generation: i32,
    pub assignor: Assignor,
    pub leader: MemberId,
    /// Empty for everyone but the leader.
    pub members: Vec<Enrolment>,
    /// Tells a returning static leader that the stored assignment stands (KIP-814).
    pub skip_assignment: bool,
}

/// One entry of the member list.
#[derive(Clone, Debug, PartialEq)]
pub struct Enrolment {
    pub id: MemberId,
    pub instance_id: Option<Rc<str>>,
    pub join: Rc<JoinRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    IllegalGeneration,
    InconsistentGroupProtocol,
    UnknownMemberId,
    InvalidSessionTimeout,
    RebalanceInProgress,
    MemberIdRequired,
    GroupMaxSizeReached,
    FencedInstanceId,
}

/// What the client raises in the application without, or on top of, an error answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    CommitFailed,
    RebalanceInProgress,
    NoOffsetForPartition,
    Timeout,
}

impl Api {
    pub fn name(self) -> &'static str {
        match self {
            Self::JoinGroup => "JoinGroup",
            Self::SyncGroup => "SyncGroup",
            Self::Heartbeat => "Heartbeat",
            Self::LeaveGroup => "LeaveGroup",
            Self::OffsetCommit => "OffsetCommit",
            Self::OffsetFetch => "OffsetFetch",
            Self::Metadata => "Metadata",
        }
    }
}

impl ErrorCode {
    pub const ALL: [Self; 8] = [
        Self::IllegalGeneration,
        Self::InconsistentGroupProtocol,
        Self::UnknownMemberId,
        Self::InvalidSessionTimeout,
        Self::RebalanceInProgress,
        Self::MemberIdRequired,
        Self::GroupMaxSizeReached,
        Self::FencedInstanceId,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::IllegalGeneration => "ILLEGAL_GENERATION",
            Self::InconsistentGroupProtocol => "INCONSISTENT_GROUP_PROTOCOL",
            Self::UnknownMemberId => "UNKNOWN_MEMBER_ID",
            Self::InvalidSessionTimeout => "INVALID_SESSION_TIMEOUT",
            Self::RebalanceInProgress => "REBALANCE_IN_PROGRESS",
            Self::MemberIdRequired => "MEMBER_ID_REQUIRED",
            Self::GroupMaxSizeReached => "GROUP_MAX_SIZE_REACHED",
            Self::FencedInstanceId => "FENCED_INSTANCE_ID",
        }
    }
}

impl Exception {
    pub const ALL: [Self; 4] =
        [Self::CommitFailed, Self::RebalanceInProgress, Self::NoOffsetForPartition, Self::Timeout];

    pub fn name(self) -> &'static str {
        match self {
            Self::CommitFailed => "CommitFailedException",
            Self::RebalanceInProgress => "RebalanceInProgressException",
            Self::NoOffsetForPartition => "NoOffsetForPartitionException",
            Self::Timeout => "TimeoutException",
        }
    }
}

impl Request {
    pub fn api(&self) -> Api {
        match self {
            Self::JoinGroup(_) => Api::JoinGroup,
            Self::SyncGroup(_) => Api::SyncGroup,
            Self::Heartbeat => Api::Heartbeat,
            Self::LeaveGroup => Api::LeaveGroup,
            Self::OffsetCommit(_) => Api::OffsetCommit,
            Self::OffsetFetch(_) => Api::OffsetFetch,
            Self::Metadata => Api::Metadata,
        }
    }
}

impl Response {
    pub fn api(&self) -> Api {
        match self {
            Self::Done(api) | Self::Error(api, _) => *api,
            Self::MemberIdRequired(_) | Self::Joined(_) => Api::JoinGroup,
            Self::Synced(_) => Api::SyncGroup,
            Self::Offsets(_) => Api::OffsetFetch,
            Self::Metadata(_) => Api::Metadata,
        }
    }

    pub fn error(&self) -> Option<ErrorCode> {
        match self {
            Self::Error(_, error) => Some(*error),
            Self::MemberIdRequired(_) => Some(ErrorCode::MemberIdRequired),
            _ => None,
        }
    }
}

impl Message {
    pub fn api(&self) -> Api {
        match &self.body {
            Body::Request { request, .. } => request.api(),
            Body::Response(response) => response.api(),
        }
    }

    pub fn is_request(&self) -> bool {
        matches!(self.body, Body::Request { .. })
    }

    pub fn error(&self) -> Option<ErrorCode> {
        match &self.body {
            Body::Request { .. } => None,
            Body::Response(response) => response.error(),
        }
    }

    pub fn is_routine(&self) -> bool {
        self.header.routine && self.error().is_none()
    }
}
