//! What a fact can be.

use std::cmp::Ordering;

use partiscope_sim::FULL;
use partiscope_sim::time::Time;

use crate::text::{Language, clock, number, tenths};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(u64),
    Duration(Time),
    /// A duration of which fractions of a millisecond matter.
    Latency(Time),
    Bytes(u64),
    /// Time summed over partitions.
    PartitionSeconds(Time),
    Clock(Time),
    Text(String),
    Names(Vec<String>),
    /// The fact is about something that does not happen in this run.
    Missing,
}

impl Value {
    pub fn show(&self, language: &Language) -> Option<String> {
        Some(match self {
            Self::Number(value) => number(*value),
            Self::Duration(time) => language.duration(*time),
            Self::Latency(_) | Self::Bytes(_) if !FULL => return None,
            Self::Latency(time) => language.latency(*time),
            Self::Bytes(bytes) => language.bytes(*bytes),
            Self::PartitionSeconds(time) => tenths(*time),
            Self::Clock(at) => clock(*at),
            Self::Text(text) => text.clone(),
            Self::Names(names) => language.list(names),
            Self::Missing => return None,
        })
    }

    /// Times count in microseconds.
    pub fn amount(&self) -> Option<u64> {
        match self {
            Self::Number(value) | Self::Bytes(value) => Some(*value),
            Self::Duration(time)
            | Self::Latency(time)
            | Self::PartitionSeconds(time)
            | Self::Clock(time) => Some(time.0),
            Self::Text(_) | Self::Names(_) | Self::Missing => None,
        }
    }

    fn words(&self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.clone()),
            Self::Names(names) => Some(names.join(" ")),
            _ => None,
        }
    }

    /// `Ok(None)` if either is missing, and an error if they are different kinds of thing.
    pub fn compare(&self, other: &Self) -> Result<Option<Ordering>, String> {
        let is_count = |value: &Self| matches!(value, Self::Number(1..));
        let is_time = |value: &Self| !matches!(value, Self::Number(_) | Self::Bytes(_));
        match (self.amount().zip(other.amount()), self.words().zip(other.words())) {
            _ if *self == Self::Missing || *other == Self::Missing => Ok(None),
            (Some(_), _)
                if (is_count(self) && is_time(other)) || (is_time(self) && is_count(other)) =>
            {
                Err("a time is compared with a bare number; give it a unit".to_owned())
            }
            (Some((left, right)), _) => Ok(Some(left.cmp(&right))),
            (_, Some((left, right))) => Ok(Some(left.cmp(&right))),
            _ => Err("a name is compared with a number; put names in 'single quotes'".to_owned()),
        }
    }
}
