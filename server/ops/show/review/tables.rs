//! Pads the cells of tables, so that their columns line up in a font of fixed width.

use unicode_width::UnicodeWidthStr;

use super::lines::{BlockKind, ReviewLine, StyledText};

/// A wider cell would push the next column out of sight in every row.
const WIDEST_COLUMN: usize = 60;

pub fn align(lines: &mut [ReviewLine]) {
    let is_row = |line: &ReviewLine| line.block == Some(BlockKind::Table);
    lines.chunk_by_mut(|a, b| is_row(a) && is_row(b)).filter(|rows| rows.len() > 1).for_each(align_rows);
}

fn cells(row: &[StyledText]) -> impl Iterator<Item = (&[StyledText], usize)> {
    // A row that begins with a bar has an empty cell before it, as it would if it were indented.
    let lead = row.first().is_some_and(|span| span.starts_cell).then_some(&row[..0]);
    let cells = lead.into_iter().chain(row.chunk_by(|_, next| !next.starts_cell));
    cells.map(|cell| (cell, cell.iter().map(|span| span.text.width()).sum()))
}

fn align_rows(rows: &mut [ReviewLine]) {
    let mut widths: Vec<usize> = Vec::new();
    for (column, (_, width)) in rows.iter().flat_map(|row| cells(&row.spans).enumerate()) {
        widths.resize(widths.len().max(column + 1), 0);
        if width <= WIDEST_COLUMN {
            widths[column] = widths[column].max(width);
        }
    }
    for row in rows {
        let (mut padded, mut lacking) = (Vec::<StyledText>::new(), 0);
        for ((cell, width), wanted) in cells(&row.spans).zip(&widths) {
            if lacking > 0 {
                let change =
                    padded.last().and_then(|span| span.change).filter(|own| cell[0].change == Some(*own));
                padded.push(StyledText { text: " ".repeat(lacking), change, ..StyledText::default() });
            }
            padded.extend_from_slice(cell);
            lacking = wanted.saturating_sub(width);
        }
        row.spans = padded;
    }
}
