//! The messages of both group protocols, with the fields that affect behaviour.

use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::assignor::{Assignor, ServerAssignor};
use crate::partition::{Partition, TopicIndex};
use crate::scenario::MemberIndex;
use crate::time::Time;

/// Counts consumer processes in the order that they start.
pub type ProcessIndex = usize;

pub const NO_GENERATION: i32 = -1;
/// The member epochs with which a ConsumerGroupHeartbeat joins, leaves, and leaves for a while.
pub const JOIN_EPOCH: i32 = 0;
pub const LEAVE_EPOCH: i32 = -1;
pub const STATIC_LEAVE_EPOCH: i32 = -2;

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
    /// Under KIP-848, the member epoch.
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
    ConsumerGroupHeartbeat,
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
    ConsumerGroupHeartbeat(Report),
    OffsetCommit(Rc<[(Partition, u64)]>),
    OffsetFetch(Rc<[Partition]>),
    Metadata,
}

/// What a ConsumerGroupHeartbeat says. It leaves out whatever the coordinator has heard already.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub terms: Option<Rc<Terms>>,
    pub owned: Option<Rc<[Partition]>>,
}

/// What a member asks of a KIP-848 group.
#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    pub rebalance_timeout: Time,
    pub topics: Vec<TopicIndex>,
    pub assignor: Option<ServerAssignor>,
}

/// The answer to a ConsumerGroupHeartbeat.
#[derive(Clone, Debug, PartialEq)]
pub struct Directions {
    pub member_epoch: i32,
    pub heartbeat_interval: Time,
    /// All that the member may hold now, if that has changed or the request was a full one.
    pub assignment: Option<Rc<[Partition]>>,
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
    Directed(Directions),
    Offsets(Rc<[(Partition, Option<u64>)]>),
    /// Each topic's number of partitions.
    Metadata(Rc<[u32]>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joined {
    pub member_id: MemberId,
    pub generation: i32,
    pub assignor: Assignor,
    /// A KIP-848 group has none.
    pub leader: Option<MemberId>,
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
    GroupIdNotFound,
    FencedMemberEpoch,
    UnreleasedInstanceId,
    UnsupportedAssignor,
    StaleMemberEpoch,
}

/// What the client raises in the application without, or on top of, an error answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exception {
    CommitFailed,
    RebalanceInProgress,
    NoOffsetForPartition,
    OffsetOutOfRange,
    Timeout,
    TopicAuthorization,
    GroupAuthorization,
}

impl Api {
    pub fn is_heartbeat(self) -> bool {
        matches!(self, Self::Heartbeat | Self::ConsumerGroupHeartbeat)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::JoinGroup => "JoinGroup",
            Self::SyncGroup => "SyncGroup",
            Self::Heartbeat => "Heartbeat",
            Self::LeaveGroup => "LeaveGroup",
            Self::ConsumerGroupHeartbeat => "ConsumerGroupHeartbeat",
            Self::OffsetCommit => "OffsetCommit",
            Self::OffsetFetch => "OffsetFetch",
            Self::Metadata => "Metadata",
        }
    }
}

impl ErrorCode {
    pub const ALL: [Self; 13] = [
        Self::IllegalGeneration,
        Self::InconsistentGroupProtocol,
        Self::UnknownMemberId,
        Self::InvalidSessionTimeout,
        Self::RebalanceInProgress,
        Self::MemberIdRequired,
        Self::GroupMaxSizeReached,
        Self::FencedInstanceId,
        Self::GroupIdNotFound,
        Self::FencedMemberEpoch,
        Self::UnreleasedInstanceId,
        Self::UnsupportedAssignor,
        Self::StaleMemberEpoch,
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
            Self::GroupIdNotFound => "GROUP_ID_NOT_FOUND",
            Self::FencedMemberEpoch => "FENCED_MEMBER_EPOCH",
            Self::UnreleasedInstanceId => "UNRELEASED_INSTANCE_ID",
            Self::UnsupportedAssignor => "UNSUPPORTED_ASSIGNOR",
            Self::StaleMemberEpoch => "STALE_MEMBER_EPOCH",
        }
    }
}

impl Exception {
    pub const ALL: [Self; 7] = [
        Self::CommitFailed,
        Self::RebalanceInProgress,
        Self::NoOffsetForPartition,
        Self::OffsetOutOfRange,
        Self::Timeout,
        Self::TopicAuthorization,
        Self::GroupAuthorization,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::CommitFailed => "CommitFailedException",
            Self::RebalanceInProgress => "RebalanceInProgressException",
            Self::NoOffsetForPartition => "NoOffsetForPartitionException",
            Self::OffsetOutOfRange => "OFFSET_OUT_OF_RANGE",
            Self::Timeout => "TimeoutException",
            Self::TopicAuthorization => "TopicAuthorizationException",
            Self::GroupAuthorization => "GroupAuthorizationException",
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
            Self::ConsumerGroupHeartbeat(_) => Api::ConsumerGroupHeartbeat,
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
            Self::Directed(_) => Api::ConsumerGroupHeartbeat,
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
        let brings_news = matches!(&self.body, Body::Response(Response::Directed(directions))
            if directions.assignment.is_some() || directions.member_epoch != self.header.generation);
        self.header.routine && self.error().is_none() && !brings_news
    }
}
