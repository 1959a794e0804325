//! Compose files and Kubernetes objects: who runs, how many times, and with what environment.

use super::tree::Node;
use super::yaml::Reader;
use super::{file, lines};
use crate::found::{Entry, Format, Raw, Workload};
use crate::key::is_variable;
use crate::setting::REPLICAS;

const POD_SPECS: [&str; 3] = ["spec.template.spec", "spec.jobTemplate.spec.template.spec", "spec"];
const OBJECT_KEYS: [&str; 10] = [
    "apiVersion",
    "kind",
    "metadata",
    "spec",
    "status",
    "data",
    "stringData",
    "binaryData",
    "type",
    "items",
];

/// Returns the document's keys that it has dealt with.
pub fn read(reader: &mut Reader, document: &Node) -> &'static [&'static str] {
    if document.get("kind").is_some() {
        object(reader, document);
        return &OBJECT_KEYS;
    }
    let services = document.get("services").map_or(&[][..], Node::entries);
    let runs =
        |node: &Node| ["image", "build", "environment"].iter().any(|k| node.get(k).is_some());
    if !services.iter().any(|(_, service)| runs(service)) {
        return &[];
    }
    reader.found.formats[reader.file.input].insert(Format::Compose);
    for (_, service) in services {
        let mut workload = Workload::default();
        if let Some(environment) = service.get("environment") {
            let listed =
                environment.items().iter().filter_map(|item| variable(reader, item, false));
            let mapped = environment.entries().iter().map(|(key, value)| {
                let text = value.text().filter(|text| !["", "~", "null"].contains(text));
                reader.entry(key, text.map_or(passed_through(key), plain), value)
            });
            workload.environment = listed.chain(mapped).collect();
        }
        workload.replicas =
            replicas(reader, service.get("deploy.replicas").or(service.get("scale")));
        reader.found.workloads.push(workload);
    }
    &["services"]
}

fn plain(text: &str) -> Raw {
    Raw::Text(text.to_owned())
}

/// A variable without a value takes that of the shell, or of `.env`.
fn passed_through(name: &str) -> Raw {
    Raw::Text(format!("${{{name}}}"))
}

fn replicas(reader: &Reader, count: Option<&Node>) -> Option<Entry> {
    Some(reader.entry(REPLICAS, plain(count?.text()?), count?))
}

/// An item of a list: Compose's `NAME=value`, or Kubernetes's `name` with a `value` or `valueFrom`.
pub fn variable(reader: &Reader, item: &Node, pods_renamed: bool) -> Option<Entry> {
    if let Some(text) = item.text() {
        return match text.split_once('=') {
            Some((name, value)) => Some(reader.entry(name.trim(), plain(value), item)),
            None => is_variable(text).then(|| reader.entry(text, passed_through(text), item)),
        };
    }
    let name = item.text_at("name")?;
    if let Some(value) = item.get("value") {
        return Some(reader.entry(name, value.text().map_or(Raw::Opaque, plain), value));
    }
    let source = item.get("valueFrom")?;
    let mapped = source.text_at("configMapKeyRef.name").zip(source.text_at("configMapKeyRef.key"));
    let raw = match (mapped, source.text_at("fieldRef.fieldPath")) {
        (Some((map, key)), _) => Raw::Mapped { map: map.to_owned(), key: key.to_owned() },
        (_, Some("metadata.name" | "metadata.uid")) if pods_renamed => Raw::FreshPodName,
        _ => Raw::Opaque,
    };
    Some(reader.entry(name, raw, item))
}

fn object(reader: &mut Reader, object: &Node) {
    let kind = object.text_at("kind").unwrap_or_default();
    let mut specs = POD_SPECS.iter().filter_map(|path| object.get(path)?.get("containers"));
    if let Some(items) = object.get("items") {
        return items.items().iter().for_each(|item| self::object(reader, item));
    } else if let Some(containers) = specs.next() {
        let replicas = replicas(reader, object.get("spec.replicas"));
        let mut workload = Workload { replicas, ..Workload::default() };
        let pods_renamed = ["Deployment", "ReplicaSet", "Rollout"].contains(&kind);
        for container in containers.items() {
            let list = |key| container.get(key).map_or(&[][..], Node::items).iter();
            let variables = list("env").filter_map(|item| variable(reader, item, pods_renamed));
            workload.environment.extend(variables);
            workload.maps.extend(list("envFrom").filter_map(|source| {
                let (map, prefix) =
                    (source.text_at("configMapRef.name")?, source.text_at("prefix"));
                let origin = reader.file.line(reader.number(source.line));
                Some((map.to_owned(), prefix.unwrap_or_default().to_owned(), origin))
            }));
        }
        reader.found.workloads.push(workload);
    } else if kind == "ConfigMap" {
        config_map(reader, object);
    } else {
        // A Secret's data is never looked at.
        return;
    }
    reader.found.formats[reader.file.input].insert(Format::Kubernetes);
}

fn config_map(reader: &mut Reader, map: &Node) {
    let mut entries = std::collections::BTreeMap::new();
    for (key, value) in map.get("data").map_or(&[][..], Node::entries) {
        let text = value.text().unwrap_or_default();
        let endings = [".properties", ".yml", ".yaml", ".conf", ".env", ".json"];
        if !endings.iter().any(|ending| key.ends_with(ending)) {
            entries.insert(key.clone(), reader.entry(key, plain(text), value));
        } else if reader.outermost {
            let inner = reader.found.open(reader.file.input, key);
            let lines: Vec<_> = lines(text, reader.number(value.line) + 1).collect();
            file::read(reader.found, &inner, &lines, false);
        }
    }
    let name = map.text_at("metadata.name").unwrap_or_default();
    reader.found.config_maps.entry(name.to_owned()).or_default().extend(entries);
}
