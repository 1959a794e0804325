//! Each note's level, its phrase in `story/text/<code>/import.toml`, and the values that fill it.

use partiscope_sim::document::format_duration;
use partiscope_sim::scenario::limits;
use partiscope_sim::scenario::settings::Kind;
use partiscope_sim::time::Time;
use partiscope_story::text::{Language, Rich, number};

use super::Level::{Assumed, Error, Ignored, Open, Warning};
use super::{Level, Note, Remark};
use crate::choices::Question;
use crate::found::Origin;
use crate::{MAX_BYTES, setting};

/// Of a question, in a sentence.
const MOST_OPTIONS: usize = 12;

impl Level {
    pub fn phrase(self) -> &'static str {
        match self {
            Error => "import.level.error",
            Open => "import.level.open",
            Warning => "import.level.warning",
            Assumed => "import.level.assumed",
            Ignored => "import.level.ignored",
        }
    }
}

impl Origin {
    /// "application.yml, line 7", given what the input is called.
    pub fn say(self, input: &str, language: &Language) -> String {
        match self.line {
            0 => input.to_owned(),
            line => language.fill("import.line", &[("input", input), ("n", &line.to_string())]),
        }
    }
}

impl Remark {
    pub fn say(&self, language: &Language) -> Rich {
        let mut phrase =
            language.get(&format!("import.note.{}", self.note.phrase())).unwrap_or("⟦⟧").to_owned();
        let mut values = self.note.values(language);
        if let Some(group) = &self.group {
            phrase.insert_str(0, "`{group}`: ");
            values.push(("group", group.clone()));
        }
        Rich::parse(&phrase).fill(&mut |name| {
            let value = values.iter().find(|(known, _)| *known == name);
            value.map_or_else(|| format!("⟦{name}⟧"), |(_, value)| value.clone())
        })
    }
}

impl Note {
    pub fn level(&self) -> Level {
        self.kind().0
    }

    /// Its key under `import.note`.
    pub fn phrase(&self) -> &'static str {
        self.kind().1
    }

    fn kind(&self) -> (Level, &'static str) {
        match self {
            Self::TooLarge => (Error, "too-large"),
            Self::NotText => (Error, "not-text"),
            Self::TooTangled => (Error, "too-tangled"),
            Self::TooManyServices => (Error, "too-many-services"),
            Self::TooManyGroups { .. } => (Error, "too-many-groups"),
            Self::NothingFound => (Error, "nothing-found"),
            Self::BadAnswer { .. } => (Error, "bad-answer"),
            Self::HeartbeatTooSlow { .. } => (Error, "heartbeat-too-slow"),
            Self::Unplayable { .. } => (Error, "unplayable"),
            Self::Open(Question { subject: Question::GROUP, .. }) => (Open, "which-group"),
            Self::Open(Question { subject: Question::PROFILE, .. }) => (Open, "which-profile"),
            Self::Open(_) => (Open, "which-value"),
            Self::BadYaml => (Open, "bad-yaml"),
            Self::BadRow => (Open, "bad-row"),
            Self::NothingInInput => (Open, "nothing-in-input"),
            Self::MissingConfigMap => (Open, "missing-config-map"),
            Self::Unset { .. } => (Open, "unset"),
            Self::Disputed { .. } => (Open, "disputed"),
            Self::Sensitive { .. } => (Open, "sensitive"),
            Self::Opaque { .. } => (Open, "opaque"),
            Self::Malformed { .. } => (Open, "malformed"),
            Self::NoUnit { .. } => (Open, "no-unit"),
            Self::MaybeNotKafkas { .. } => (Open, "maybe-not-kafkas"),
            Self::GroupsDiffer { .. } => (Open, "groups-differ"),
            Self::MembersDiffer { .. } => (Open, "members-differ"),
            Self::BatchOutlastsDeadline { .. } => (Warning, "batch-outlasts-deadline"),
            Self::LooksCooperative { .. } => (Warning, "looks-cooperative"),
            Self::MoreMembersThanPartitions { .. } => (Warning, "more-members"),
            Self::RangeLeavesIdle { .. } => (Warning, "range-leaves-idle"),
            Self::FallsBehind { .. } => (Warning, "falls-behind"),
            Self::FewHeartbeats { .. } => (Warning, "few-heartbeats"),
            Self::SessionOutOfBounds { .. } => (Warning, "session-out-of-bounds"),
            Self::Refused { .. } => (Warning, "refused"),
            Self::RunsAnother { .. } => (Warning, "runs-another"),
            Self::SharedInstanceId => (Warning, "shared-instance-id"),
            Self::FreshPodName => (Warning, "fresh-pod-name"),
            Self::SpringUnbound { read: false, .. } => (Warning, "spring-unbound"),
            Self::SpringUnbound { read: true, .. } => (Warning, "spring-unbound-variable"),
            Self::LibrdkafkaRefusesMix => (Warning, "librdkafka-refuses-mix"),
            Self::LibrdkafkaCommits => (Warning, "librdkafka-commits"),
            Self::OtherClient => (Warning, "other-client"),
            Self::AssumedLoad { .. } => (Assumed, "load"),
            Self::AssumedName { .. } => (Assumed, "name"),
            Self::AssumedMembers { .. } => (Assumed, "members"),
            Self::AssumedTopic { .. } => (Assumed, "topic"),
            Self::AssumedSubscription => (Assumed, "subscription"),
            Self::AtLeastMembers { .. } => (Assumed, "at-least-members"),
            Self::Deployed { .. } => (Assumed, "deployed"),
            Self::Defaulted { .. } => (Assumed, "defaulted"),
            Self::RunningAssignor { .. } => (Assumed, "running-assignor"),
            Self::LaterTable => (Assumed, "later-table"),
            Self::Respelled => (Assumed, "respelled"),
            Self::SpringCommits => (Assumed, "spring-commits"),
            Self::LibrdkafkaAssignors => (Assumed, "librdkafka-assignors"),
            Self::LibrdkafkaPolls => (Assumed, "librdkafka-polls"),
            Self::Ignored { .. } => (Ignored, "ignored"),
            Self::OtherKeys { .. } => (Ignored, "other-keys"),
            Self::InstanceLikeHost => (Ignored, "instance-like-host"),
            Self::Replication => (Ignored, "replication"),
            Self::Lag => (Ignored, "lag"),
        }
    }

    fn values(&self, language: &Language) -> Vec<(&'static str, String)> {
        let text = |name, text: &dyn ToString| (name, text.to_string());
        let count = |name, count: &u64| (name, number(*count));
        let time = |name, time: &Time| (name, language.duration(*time));
        match self {
            Self::TooLarge => vec![count("limit", &(MAX_BYTES as u64))],
            Self::TooManyGroups { count: n } => vec![count("n", n), text("limit", &limits::GROUPS)],
            Self::OtherKeys { count: n } | Self::AtLeastMembers { members: n } => {
                vec![count("n", n)]
            }
            Self::BadAnswer { subject } => vec![text("subject", subject)],
            Self::Unplayable { cause } => vec![text("cause", cause)],
            Self::HeartbeatTooSlow { heartbeat, session }
            | Self::FewHeartbeats { heartbeat, session } => {
                vec![time("heartbeat", heartbeat), time("session", session)]
            }
            Self::Open(question) => {
                vec![text("setting", &question.subject), ("options", options(question))]
            }
            Self::Unset { setting, variable }
            | Self::Disputed { setting, variable }
            | Self::Defaulted { setting, variable } => {
                vec![text("setting", setting), text("variable", variable)]
            }
            Self::Sensitive { setting }
            | Self::Opaque { setting }
            | Self::NoUnit { setting }
            | Self::MaybeNotKafkas { setting }
            | Self::SpringUnbound { setting, .. } => vec![text("setting", setting)],
            Self::Malformed { setting } => {
                vec![text("setting", setting), ("wanted", wanted(setting, language))]
            }
            Self::GroupsDiffer { configured, described } => {
                vec![text("configured", configured), text("described", described)]
            }
            Self::MembersDiffer { seen, deployed, members } => {
                vec![count("seen", seen), count("deployed", deployed), count("n", members)]
            }
            Self::BatchOutlastsDeadline { records, batch, deadline } => {
                vec![count("n", records), time("batch", batch), time("deadline", deadline)]
            }
            Self::LooksCooperative { eager: assignor }
            | Self::RunsAnother { assignor }
            | Self::RunningAssignor { assignor } => vec![text("assignor", assignor)],
            Self::MoreMembersThanPartitions { members, partitions } => {
                vec![count("members", members), count("partitions", partitions)]
            }
            Self::RangeLeavesIdle { idle, widest } => {
                vec![count("n", idle), count("widest", widest)]
            }
            Self::FallsBehind { rate, capacity } => {
                vec![text("rate", rate), text("capacity", capacity)]
            }
            Self::SessionOutOfBounds { setting, bound } => {
                vec![text("setting", setting), time("bound", bound)]
            }
            Self::Refused { setting, protocol } => {
                vec![text("setting", setting), text("protocol", protocol)]
            }
            Self::AssumedLoad { rate, process } => {
                vec![text("rate", rate), ("process", format_duration(*process))]
            }
            Self::AssumedName { name } => vec![text("name", name)],
            Self::AssumedMembers { processes, members } => {
                vec![count("processes", processes), count("n", members)]
            }
            Self::AssumedTopic { name, partitions } => {
                vec![text("name", name), count("n", partitions)]
            }
            Self::Deployed { processes, each, members } => {
                vec![count("processes", processes), count("each", each), count("n", members)]
            }
            Self::Ignored { settings } => vec![("settings", settings.join(", "))],
            _ => Vec::new(),
        }
    }
}

fn options(question: &Question) -> String {
    let names = question.options.iter().take(MOST_OPTIONS).map(|(name, _)| name.as_str());
    let more = (question.options.len() > MOST_OPTIONS).then_some("…");
    names.chain(more).collect::<Vec<_>>().join(" | ")
}

fn wanted(setting: &str, language: &Language) -> String {
    match setting::kind(setting) {
        Kind::Millis(_) => language.say("import.wanted.millis"),
        Kind::Number(_) => language.say("import.wanted.number"),
        Kind::Bool => "true | false".to_owned(),
        Kind::Choice(options) => options.join(" | "),
        Kind::OffsetReset => "earliest | latest | none | by_duration".to_owned(),
        Kind::Assignors => language.say("import.wanted.assignors"),
        _ => language.say("import.wanted.name"),
    }
}
