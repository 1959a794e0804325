//! What was read, for programs.

use serde_json::{Map, Value as Json, json};

use crate::group::Group;
use crate::note::{Note, Remark};
use crate::plan::Plan;
use crate::setting::{CONCURRENCY, METADATA_AGE, REPLICAS, Value};

/// The group, timeout, assignor and commit settings.
fn config(group: &Group) -> Map<String, Json> {
    let others = [METADATA_AGE, CONCURRENCY, REPLICAS];
    let stated = group.stated.iter().filter(|stated| !others.contains(&stated.setting));
    let value = |value: &Value| match value {
        Value::Number(number) => json!(number),
        Value::Bool(value) => json!(value),
        Value::Word(word) => json!(word),
        Value::List(names) => json!(names),
    };
    stated.map(|stated| (stated.setting.to_owned(), value(&stated.value))).collect()
}

impl Plan {
    /// Only what the inputs state: no default and no assumption. What cannot be played may still
    /// have been read.
    pub fn json(&self) -> Result<Json, Remark> {
        let read_anyway = |note: &Note| {
            matches!(note, Note::HeartbeatTooSlow { .. } | Note::TooManyGroups { .. })
        };
        if let Some(obstacle) = self.obstacles().find(|remark| !read_anyway(&remark.note)) {
            return Err(obstacle.clone());
        }
        let mut root = Map::new();
        let mut configs: Vec<_> =
            self.groups.iter().map(config).filter(|config| !config.is_empty()).collect();
        configs.dedup();
        let has_tables = !self.described.is_empty() || !self.topics.is_empty();
        match &configs[..] {
            [] if has_tables => None,
            [] => root.insert("config".into(), json!({})),
            [only] => root.insert("config".into(), json!(only)),
            several => root.insert("configs".into(), json!(several)),
        };
        if has_tables {
            let groups = self.described.iter().map(|seen| {
                json!({
                    "group": seen.name,
                    "members": seen.members,
                    "topics": seen.topics,
                    "total_lag": seen.total_lag,
                })
            });
            root.insert("groups".into(), groups.collect());
        }
        if !self.topics.is_empty() {
            let topics =
                self.topics.iter().map(|(name, topic)| (name.clone(), json!(topic.partitions)));
            root.insert("topics".into(), Json::Object(topics.collect()));
        }
        Ok(Json::Object(root))
    }
}
