//! What the import has to say, as values. `words` puts them in the reader's language.

mod words;

use partiscope_sim::time::Time;

use crate::choices::{Question, Rate};
use crate::found::Origin;
use crate::placeholder::Unknown;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// There can be no scenario.
    Error,
    /// Something was not read, or not decided.
    Open,
    /// What was read implies trouble.
    Warning,
    Assumed,
    Ignored,
}

/// A note, and what it is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub note: Note,
    /// Line 0 stands for the whole input.
    pub origin: Option<Origin>,
    /// Given only when the scenario has several.
    pub group: Option<String>,
}

type Setting = &'static str;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    // Errors.
    TooLarge,
    NotText,
    TooTangled,
    TooManyServices,
    TooManyGroups {
        count: u64,
    },
    NothingFound,
    BadAnswer {
        subject: String,
    },
    HeartbeatTooSlow {
        heartbeat: Time,
        session: Time,
    },
    /// The cause is the simulator's, about text that the import wrote.
    Unplayable {
        cause: String,
    },

    // Not read, or not decided.
    Open(Question),
    BadYaml,
    BadRow,
    NothingInInput,
    MissingConfigMap,
    Unset {
        setting: Setting,
        variable: String,
    },
    Disputed {
        setting: Setting,
        variable: String,
    },
    Sensitive {
        setting: Setting,
    },
    Opaque {
        setting: Setting,
    },
    Malformed {
        setting: Setting,
    },
    NoUnit {
        setting: Setting,
    },
    MaybeNotKafkas {
        setting: Setting,
    },
    GroupsDiffer {
        configured: String,
        described: String,
    },
    MembersDiffer {
        seen: u64,
        deployed: u64,
        members: u64,
    },

    // Warnings.
    BatchOutlastsDeadline {
        records: u64,
        batch: Time,
        deadline: Time,
    },
    LooksCooperative {
        eager: &'static str,
    },
    MoreMembersThanPartitions {
        members: u64,
        partitions: u64,
    },
    RangeLeavesIdle {
        idle: u64,
        widest: u64,
    },
    FallsBehind {
        rate: Rate,
        capacity: Rate,
    },
    FewHeartbeats {
        heartbeat: Time,
        session: Time,
    },
    SessionOutOfBounds {
        setting: Setting,
        bound: Time,
    },
    Refused {
        setting: Setting,
        protocol: &'static str,
    },
    RunsAnother {
        assignor: &'static str,
    },
    SharedInstanceId,
    FreshPodName,
    SpringUnbound {
        setting: Setting,
        read: bool,
    },
    LibrdkafkaRefusesMix,
    LibrdkafkaCommits,
    OtherClient,

    // Assumptions.
    AssumedLoad {
        rate: Rate,
        process: Time,
    },
    AssumedName {
        name: &'static str,
    },
    AssumedMembers {
        processes: u64,
        members: u64,
    },
    AssumedTopic {
        name: &'static str,
        partitions: u64,
    },
    AssumedSubscription,
    AtLeastMembers {
        members: u64,
    },
    Deployed {
        processes: u64,
        each: u64,
        members: u64,
    },
    Defaulted {
        setting: Setting,
        variable: String,
    },
    RunningAssignor {
        assignor: &'static str,
    },
    LaterTable,
    Respelled,
    SpringCommits,
    LibrdkafkaAssignors,
    LibrdkafkaPolls,

    // Left out.
    Ignored {
        settings: Vec<Setting>,
    },
    OtherKeys {
        count: u64,
    },
    InstanceLikeHost,
    Replication,
    Lag,
}

impl Note {
    pub(crate) fn at(self, origin: Origin) -> Remark {
        Remark { note: self, origin: Some(origin), group: None }
    }

    pub(crate) fn unknown(setting: Setting, why: Unknown) -> Self {
        match why {
            Unknown::Unset(Some(variable)) => Self::Unset { setting, variable },
            Unknown::Disputed(Some(variable)) => Self::Disputed { setting, variable },
            Unknown::Sensitive => Self::Sensitive { setting },
            Unknown::FreshPodName if setting == crate::setting::INSTANCE => Self::FreshPodName,
            _ => Self::Opaque { setting },
        }
    }
}

impl From<Note> for Remark {
    fn from(note: Note) -> Self {
        Self { note, origin: None, group: None }
    }
}
