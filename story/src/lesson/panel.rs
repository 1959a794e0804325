//! The diagrams that a lesson can show.

use partiscope_sim::FULL;
use partiscope_sim::document::{Error, Item, each};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Stage,
    Messages,
    Epochs,
    Log,
    Describe,
    Commits,
    Lanes,
    Lag,
    Cluster(ClusterPanel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterPanel {
    Brokers,
    Quorum,
    Metadata,
    Gauges,
    Accumulator,
    Segments,
    Requests,
    Health,
    Acls,
    Listeners,
    Quotas,
    Migration,
    Versions,
}

impl ClusterPanel {
    pub const ALL: [(Self, &str); 13] = [
        (Self::Brokers, "brokers"),
        (Self::Quorum, "quorum"),
        (Self::Metadata, "metadata"),
        (Self::Gauges, "gauges"),
        (Self::Accumulator, "accumulator"),
        (Self::Segments, "segments"),
        (Self::Requests, "requests"),
        (Self::Health, "health"),
        (Self::Acls, "acls"),
        (Self::Listeners, "listeners"),
        (Self::Quotas, "quotas"),
        (Self::Migration, "migration"),
        (Self::Versions, "versions"),
    ];
}

impl Panel {
    const OF_GROUPS: [Self; 8] = [
        Self::Stage,
        Self::Messages,
        Self::Epochs,
        Self::Log,
        Self::Describe,
        Self::Commits,
        Self::Lanes,
        Self::Lag,
    ];

    pub fn all() -> Vec<Self> {
        let of_cluster =
            ClusterPanel::ALL.iter().filter(|_| FULL).map(|&(panel, _)| Self::Cluster(panel));
        Self::OF_GROUPS.into_iter().chain(of_cluster).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Stage => "stage",
            Self::Messages => "messages",
            Self::Epochs => "epochs",
            Self::Log => "log",
            Self::Describe => "describe",
            Self::Commits => "commits",
            Self::Lanes => "lanes",
            Self::Lag => "lag",
            Self::Cluster(panel) => ClusterPanel::ALL[panel as usize].1,
        }
    }

    /// Whether it shows the actors themselves, and so needs no title.
    pub fn is_stage(self) -> bool {
        matches!(self, Self::Stage | Self::Cluster(ClusterPanel::Brokers))
    }

    pub fn needs_group(self) -> bool {
        !matches!(self, Self::Cluster(_) | Self::Messages)
    }

    /// Whether it spans the whole run on a time axis, and so is the scrubber too.
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Lanes | Self::Lag | Self::Cluster(ClusterPanel::Health))
    }

    pub(super) fn read(item: &Item) -> Result<Self, Error> {
        let all = Self::all();
        Ok(all[item.choice(&all.iter().map(|panel| panel.name()).collect::<Vec<_>>())?])
    }

    /// Gives the timed one last.
    pub(super) fn read_list(item: &Item) -> Result<Vec<Self>, Error> {
        let (timed, mut panels): (Vec<_>, Vec<_>) =
            each(item.list()?, Self::read)?.into_iter().partition(|panel| panel.is_timed());
        if !(1..=2).contains(&panels.len()) || timed.len() > 1 {
            return Err(
                item.error("`show` takes one or two panels, and at most one more with a time axis")
            );
        }
        panels.extend(timed);
        Ok(panels)
    }
}
