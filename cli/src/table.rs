//! Lays summaries out as text: a row for each figure, a column for each variant.

use std::collections::HashSet;

use partiscope_sim::document::Thousands;
use partiscope_sim::summary::Node;
use unicode_width::UnicodeWidthStr;

/// A longer list of partitions is shown as a count.
const WIDEST_LIST: usize = 30;
/// Rows this deep are the parts of a figure, and are left out where they are 0 throughout.
const DETAIL_DEPTH: usize = 3;

const MOST_PARTITIONS: usize = 12;

type Row = Vec<String>;

pub fn side_by_side(summaries: &[(String, Node)]) -> String {
    let names = summaries.iter().map(|(name, _)| name.clone());
    let mut rows = vec![[String::new()].into_iter().chain(names).collect::<Row>()];
    let roots: Vec<_> = summaries.iter().map(|(_, summary)| Some(summary)).collect();
    rows.extend(rows_within(&roots, 0));
    aligned(&rows)
}

/// The first column to the left and the others to the right. The first row has every column.
pub fn aligned(rows: &[Row]) -> String {
    let width =
        |column| rows.iter().filter_map(|row| Some(row.get::<usize>(column)?.width())).max();
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
    rows.iter().map(|row| line(row, &widths)).collect::<Vec<_>>().join("\n")
}

/// The rows for the same table in each variant. A variant may lack it, or some of its keys.
fn rows_within(tables: &[Option<&Node>], depth: usize) -> Vec<Row> {
    let mut seen = HashSet::new();
    let keys = tables.iter().flatten().flat_map(|table| entries(table)).map(|(key, _)| key);
    let mut rows = Vec::new();
    for key in keys.filter(|&key| seen.insert(key)) {
        let nodes: Vec<_> = tables.iter().map(|&table| table?.get(key)).collect();
        // The partitions of a lone broker, or of a large cluster, would bury the other figures.
        if depth == 0
            && key == "partitions"
            && !tables.iter().flatten().all(|it| lists_partitions(it))
        {
            continue;
        }
        let label = format!("{}{key}", "  ".repeat(depth));
        let mut present = nodes.iter().flatten();
        if present.clone().any(|node| matches!(node, Node::Table(_) | Node::Tally(_))) {
            let inner = rows_within(&nodes, depth + 1);
            rows.extend((!inner.is_empty()).then(|| vec![label]));
            rows.extend(inner);
        } else if depth < DETAIL_DEPTH || present.any(|&node| *node != Node::Number(0)) {
            rows.push([label].into_iter().chain(nodes.into_iter().map(cell)).collect());
        }
    }
    rows
}

fn lists_partitions(summary: &Node) -> bool {
    let count = |section| summary.get(section).map_or(0, |section| entries(section).len());
    count("partitions") <= MOST_PARTITIONS && (count("brokers") > 0 || count("groups") == 0)
}

fn entries(node: &Node) -> &[(String, Node)] {
    match node {
        Node::Table(entries) | Node::Tally(entries) => entries,
        _ => &[],
    }
}

fn cell(node: Option<&Node>) -> String {
    match node {
        Some(&Node::Number(number)) => Thousands(number).to_string(),
        Some(Node::Names(names)) => match names.join(" ") {
            _ if names.is_empty() => "none".into(),
            list if list.width() <= WIDEST_LIST || names.len() == 1 => list,
            _ => format!("{} partitions", names.len()),
        },
        Some(Node::Broker(None)) => "none".into(),
        Some(node @ Node::Broker(_)) => node.to_string(),
        Some(node @ Node::Numbers(numbers)) => match node.to_string() {
            list if list.width() <= WIDEST_LIST => list,
            _ => format!("{} numbers", numbers.len()),
        },
        _ => "-".into(),
    }
}

/// Pads by display width, since a Korean letter takes two columns.
fn line(row: &[String], widths: &[usize]) -> String {
    let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
        let padding = " ".repeat(width - cell.width());
        if column == 0 { format!("{cell}{padding}") } else { format!("   {padding}{cell}") }
    });
    cells.collect::<String>().trim_end().into()
}
