//! Which parts the picture has, and how high each is.

use partiscope_sim::scenario::cluster::ClusterVerb;

use crate::draw::Area;
use crate::records;
use crate::side::Side;
use crate::within::Within;

const LOWEST_CELL: f32 = 16.0;
const LOWEST_AGES: f32 = 64.0;
const ROW_GAP: f32 = 4.0;

/// What a scenario does with its first topic, over its whole run.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub keys: bool,
    pub compaction: bool,
    pub retention: bool,
    pub transactions: bool,
    /// A producer's requests go wrong, so its ids and sequences matter.
    pub sequences: bool,
    pub groups: usize,
    pub partitions: usize,
    /// The furthest that a log's end gets.
    pub longest: u64,
}

impl Uses {
    pub fn of(side: &Side) -> Self {
        let (scenario, summary) = (&side.scenario, side.run.summary.cluster.get());
        let Some((setup, summary)) = scenario.cluster.get().zip(summary) else {
            return Self::default();
        };
        let (config, topic) =
            (setup.topic_config(0), scenario.topics.first().map(|it| &it.name[..]));
        let logs = || {
            let own =
                |name: &str| name.rsplit_once('-').is_some_and(|(name, _)| Some(name) == topic);
            summary.partitions.iter().filter(move |partition| own(&partition.name))
        };
        let mut verbs = scenario.actions.iter().filter_map(|action| action.verb.cluster());
        Self {
            keys: records::keys(scenario).next().is_some(),
            compaction: config.compacts,
            retention: config.deletes && logs().any(|log| log.log_start > 0 || log.segments > 1),
            transactions: setup.producers.iter().any(|it| it.config.transactions.is_some()),
            sequences: verbs.any(|verb| matches!(verb, ClusterVerb::Spoil(..))),
            groups: scenario.groups.len(),
            partitions: logs().count(),
            longest: logs().map(|log| log.log_end).max().unwrap_or(0),
        }
    }

    /// Room for both, so that the sides of a comparison line up.
    pub fn with(self, other: Self) -> Self {
        Self {
            keys: self.keys || other.keys,
            compaction: self.compaction || other.compaction,
            retention: self.retention || other.retention,
            transactions: self.transactions || other.transactions,
            sequences: self.sequences || other.sequences,
            groups: self.groups.max(other.groups),
            partitions: self.partitions.max(other.partitions),
            longest: self.longest.max(other.longest),
        }
    }

    /// Whether single records matter, and not only how many there are.
    pub fn records(self) -> bool {
        self.keys || self.transactions || self.sequences
    }
}

/// From top to bottom. All but the first and the last come once for each partition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Status,
    Ages,
    Titles,
    Offsets,
    Cells,
    Sequences,
    Notes,
    /// Lines from replaced records to those that replace them.
    Links,
    Timers,
    Pointers,
    Readers,
    Table,
}

pub(super) struct Plan {
    pub uses: Uses,
    /// How many partitions are drawn.
    pub rows: usize,
    /// The size of ordinary text.
    pub text: f32,
    heights: [f32; Part::Table as usize + 1],
}

impl Plan {
    /// Gives each wish its height while there is room, the weightiest first.
    pub fn new(uses: Uses, area: Area) -> Self {
        let rows = uses.partitions.min((area.height / (LOWEST_CELL + ROW_GAP)) as usize).max(1);
        let text = match area.width {
            _ if area.height < 290.0 || rows > 1 => 11.0,
            600.0.. => 13.0,
            400.0.. => 12.0,
            _ => 11.0,
        };
        let mut plan = Self { uses, rows, text, heights: Default::default() };
        plan.heights[Part::Cells as usize] = LOWEST_CELL;
        let (alone, groups) = (rows == 1, uses.groups as f32);
        let (ageing, line) = (uses.retention || uses.compaction, plan.text + 4.0);
        let remarks = uses.sequences || uses.transactions || uses.compaction && alone;
        let wishes = [
            (Part::Readers, 7.0 * groups, true),
            (Part::Cells, 16.0, uses.keys && alone),
            (Part::Offsets, line, uses.records() && alone),
            (Part::Titles, line + 2.0, ageing && alone),
            (Part::Notes, line, remarks && !uses.compaction),
            (Part::Sequences, 2.0 * line - 4.0, uses.sequences),
            (Part::Timers, line + 10.0, uses.retention),
            (Part::Table, 32.0, uses.compaction),
            (Part::Readers, line * groups, alone && !uses.compaction),
            (Part::Pointers, line + 7.0, alone && (uses.retention || uses.transactions)),
            (Part::Ages, LOWEST_AGES, uses.retention && alone),
            (Part::Notes, line, remarks && uses.compaction),
            (Part::Status, line + 5.0, ageing && alone),
            (Part::Timers, line + 10.0, uses.compaction && !uses.retention && alone),
            (Part::Readers, line * groups, alone && uses.compaction),
            (Part::Links, 16.0, uses.compaction && alone),
            (Part::Table, line + 3.0, uses.compaction),
            (Part::Cells, 14.0, true),
            (Part::Offsets, line, uses.records() && !alone),
            (Part::Links, 12.0, uses.compaction && alone),
            (Part::Table, 26.0, uses.compaction),
            (Part::Cells, 14.0, true),
            (Part::Status, 10.0, ageing && alone),
            (Part::Readers, 8.0 * groups, alone),
            (Part::Readers, 8.0, !alone),
            (Part::Ages, 60.0, uses.retention && alone),
            (Part::Cells, (area.width / 30.0).within(0.0, 30.0), alone && uses.records()),
            (Part::Ages, 60.0, uses.retention && alone),
        ];
        for (part, height, wanted) in wishes {
            let times = if matches!(part, Part::Status | Part::Table) { 1.0 } else { rows as f32 };
            let too_low = part == Part::Ages && plan.of(part) + height < LOWEST_AGES;
            if wanted && !too_low && plan.height() + height * times <= area.height {
                plan.heights[part as usize] += height;
            }
        }
        plan
    }

    pub fn of(&self, part: Part) -> f32 {
        self.heights[part as usize]
    }

    pub fn row_height(&self) -> f32 {
        self.heights[Part::Ages as usize..Part::Table as usize].iter().sum::<f32>() + ROW_GAP
    }

    pub fn height(&self) -> f32 {
        self.of(Part::Status) + self.row_height() * self.rows as f32 + self.of(Part::Table)
    }

    pub fn row(&self, area: Area, index: usize) -> Area {
        Area { y: area.y + self.row_height() * index as f32, height: self.row_height(), ..area }
    }

    /// Takes a part's place off the top of `area`, if it has one.
    pub fn cut(&self, area: &mut Area, part: Part) -> Option<Area> {
        (self.of(part) > 0.0).then(|| area.cut_top(self.of(part)))
    }
}
