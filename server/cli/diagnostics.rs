//! Diagnostics as text with source snippets, and as GitHub annotations.

use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::terminal::{count, harmless, shown};
use crate::model::{Code, Severity};
use crate::note::{BOM, line_end, line_start};
use crate::ops::show::check::{FileSpan, ListedDiagnostic};
use crate::vault::{Disk, Files};

/// The line that a spot starts on, and the part of it that the spot covers.
fn excerpt(text: &str, spot: &FileSpan) -> Option<(String, std::ops::Range<usize>)> {
    // The file may have changed since it was read.
    text.get(spot.span.range()).filter(|_| !text.is_empty())?;
    let lead = if text.starts_with(BOM) { BOM.len_utf8() } else { 0 };
    let from = spot.span.start().max(lead);
    let (start, end) = (line_start(text, from).max(lead), line_end(text, from));
    let to = spot.span.end().clamp(from, end);
    let [before, marked, after] = [start..from, from..to, to..end].map(|piece| harmless(&text[piece]));
    Some((format!("{before}{marked}{after}"), before.len()..before.len() + marked.len()))
}

pub fn text(diagnostics: &[ListedDiagnostic]) -> String {
    let renderer = Renderer::styled();
    let mut source: (&Path, String) = (Path::new(""), String::new());
    let mut report = String::new();
    for diagnostic in diagnostics {
        let spot = &diagnostic.spot;
        if source.0 != spot.path {
            source = (spot.path, Disk.read(spot.path).unwrap_or_default());
        }
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let title = level.primary_title(harmless(&diagnostic.message)).id(diagnostic.code.name());
        let path = harmless(&shown(spot.path));
        let mut group = match excerpt(&source.1, spot) {
            Some((line, span)) => title.element(
                Snippet::source(line)
                    .path(path)
                    .line_start(spot.corners()[0].0 as usize + 1)
                    .annotation(AnnotationKind::Primary.span(span)),
            ),
            None => title.element(annotate_snippets::Origin::path(path)),
        };
        for (spot, message) in &diagnostic.related {
            group = group.element(Level::NOTE.message(harmless(&format!(
                "{}:{}: {message}",
                shown(spot.path),
                spot.corners()[0].0 + 1
            ))));
        }
        report += &renderer.render(&[group]);
        report += "\n\n";
    }
    report
}

pub fn summary(notes: usize, diagnostics: &[ListedDiagnostic]) -> String {
    let having = |holds: &dyn Fn(&ListedDiagnostic) -> bool| {
        diagnostics.iter().filter(|diagnostic| holds(diagnostic)).count()
    };
    let mut summary = format!(
        "Checked {}: {}, {}, {} waiting.",
        count(notes, "note"),
        count(having(&|diagnostic| diagnostic.severity == Severity::Error), "error"),
        count(having(&|diagnostic| diagnostic.severity == Severity::Warning), "warning"),
        count(
            having(&|diagnostic| matches!(
                diagnostic.code,
                Code::AwaitingApproval | Code::ChangedSinceApproval
            )),
            "decision"
        ),
    );
    match having(&|diagnostic| diagnostic.is_fixable) {
        0 => {}
        fixable => summary += &format!(" `--fix` mends {fixable}."),
    }
    summary
}

/// GitHub finds a file by its path from the repository's root, wherever the step runs.
fn path_in_repository(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    // The working folder's repository comes first, so that a file of a submodule keeps the way to it.
    let mut folders = here.ancestors().chain(path.ancestors());
    let root = folders.find(|folder| path.starts_with(folder) && Disk.exists(&folder.join(".git")));
    let Some(inside) = root.and_then(|root| path.strip_prefix(root).ok()) else { return shown(path) };
    inside.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn github(diagnostic: &ListedDiagnostic) -> String {
    let data = |text: &str| harmless(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let path = data(&path_in_repository(diagnostic.spot.path)).replace(':', "%3A").replace(',', "%2C");
    let level = if diagnostic.severity == Severity::Info { "notice" } else { diagnostic.severity.name() };
    let [(line, column), (end_line, end_column)] =
        diagnostic.spot.corners().map(|(line, column)| (line + 1, column + 1));
    // GitHub refuses columns on a range of several lines.
    let range = if line == end_line {
        format!("line={line},col={column},endLine={end_line},endColumn={end_column}")
    } else {
        format!("line={line},endLine={end_line}")
    };
    format!("::{level} file={path},{range},title={}::{}\n", diagnostic.code, data(&diagnostic.message))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::note::{LineIndex, Span};

    #[test]
    fn an_annotation_has_columns_only_within_one_line() {
        let lines = LineIndex::new("one\ntwo\n");
        let annotation = |end| {
            github(&ListedDiagnostic {
                spot: FileSpan { path: Path::new("a.md"), lines: &lines, span: Span::new(1, end) },
                code: Code::InvalidJson,
                severity: Severity::Error,
                message: "Wrong".into(),
                related: Vec::new(),
                is_fixable: false,
            })
        };
        assert_eq!(
            annotation(3),
            "::error file=a.md,line=1,col=2,endLine=1,endColumn=4,title=invalid_json::Wrong\n"
        );
        assert_eq!(annotation(6), "::error file=a.md,line=1,endLine=2,title=invalid_json::Wrong\n");
    }
}
