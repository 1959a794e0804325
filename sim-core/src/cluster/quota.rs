//! Which quota binds a client, and how long a broker holds it back (`ClientQuotaManager`).

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::time::Time;

/// As a user or a client id, it gives each one that has no quota of its own the same allowance.
pub const DEFAULT: &str = "<default>";
/// `quota.window.num` and `quota.window.size.seconds`.
const SAMPLES: u64 = 11;
const SAMPLE_MILLIS: u64 = 1_000;

/// It names a user, a client id, or both.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quota {
    pub user: Option<String>,
    pub client_id: Option<String>,
    /// `producer_byte_rate`, on each broker.
    pub bytes_per_second: u64,
}

impl Quota {
    /// The lowest binds. The user counts first: its own name, the default, and then none.
    fn rank(&self, user: &str, client_id: &str) -> Option<[u8; 2]> {
        let closeness = |own: &Option<String>, name: &str| match own.as_deref() {
            Some(own) if own == name => Some(0),
            Some(own) => (own == DEFAULT).then_some(1),
            None => Some(2),
        };
        Some([closeness(&self.user, user)?, closeness(&self.client_id, client_id)?])
    }

    /// Clients for which this is equal share one allowance.
    pub fn tenant<'a>(&self, user: &'a str, client_id: &'a str) -> [Option<&'a str>; 2] {
        [self.user.as_ref().map(|_| user), self.client_id.as_ref().map(|_| client_id)]
    }
}

/// `quotas` come oldest first, and a later one for the same entity replaces an earlier one.
pub fn binding<'a>(
    quotas: impl DoubleEndedIterator<Item = &'a Quota>,
    user: &str,
    client_id: &str,
) -> Option<&'a Quota> {
    let ranked = quotas.rev().filter_map(|quota| Some((quota.rank(user, client_id)?, quota)));
    ranked.min_by_key(|&(rank, _)| rank).map(|(_, quota)| quota)
}

/// One tenant's bytes on one broker (`Rate` over a `WindowedSum`). It counts whole milliseconds.
#[derive(Clone, Debug, Default)]
pub struct SampledRate {
    samples: Vec<Sample>,
    current: usize,
}

#[derive(Clone, Copy, Debug)]
struct Sample {
    began: u64,
    last_used: u64,
    bytes: u64,
}

impl Sample {
    fn empty(now: u64) -> Self {
        Self { began: now, last_used: now, bytes: 0 }
    }
}

impl SampledRate {
    /// Counts a request. Gives the wait that would bring the rate down to the quota (`QuotaUtils`).
    pub fn charge(&mut self, bytes: u64, now: Time, bytes_per_second: u64) -> Time {
        let now = now.0 / 1_000;
        let open = self.samples.get(self.current).is_some_and(|it| now - it.began < SAMPLE_MILLIS);
        if !open {
            // One more is kept, because the oldest lies partly inside the window.
            self.current = (self.current + 1).min(self.samples.len()) % (SAMPLES as usize + 1);
            self.samples.resize(self.samples.len().max(self.current + 1), Sample::empty(now));
            self.samples[self.current] = Sample::empty(now);
        }
        let sample = &mut self.samples[self.current];
        (sample.bytes, sample.last_used) = (sample.bytes + bytes, now);
        let (total, window) = self.measure(now);
        let due = (total * 1_000 + bytes_per_second / 2) / bytes_per_second;
        Time::from_millis(due.saturating_sub(window))
    }

    /// Bytes a second, as the broker's `byte-rate` metric would read.
    pub fn read(&self, now: Time) -> u64 {
        let (total, window) = self.clone().measure(now.0 / 1_000);
        total * 1_000 / window
    }

    /// The bytes, and the milliseconds that they are spread over. A young window is padded.
    fn measure(&mut self, now: u64) -> (u64, u64) {
        let stale = |sample: &&mut Sample| now - sample.last_used >= SAMPLES * SAMPLE_MILLIS;
        self.samples.iter_mut().filter(stale).for_each(|sample| *sample = Sample::empty(now));
        let elapsed = now - self.samples.iter().map(|sample| sample.began).min().unwrap_or(now);
        let padding = (SAMPLES - 1).saturating_sub(elapsed / SAMPLE_MILLIS) * SAMPLE_MILLIS;
        (self.samples.iter().map(|sample| sample.bytes).sum(), elapsed + padding)
    }
}
