//! A one-off check, for the command line and for agents.

use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use serde::Serialize;

use crate::index::NoteFile;
use crate::model::{Code, Severity};
use crate::note::{Encoding, LineIndex, Span};
use crate::ops::load::Selection;
use crate::rules;
use crate::rules::Diagnostic;
use crate::rules::base::BaseDiagnostic;

#[derive(Clone, Copy)]
pub struct FileSpan<'a> {
    pub path: &'a Path,
    pub lines: &'a LineIndex,
    pub span: Span,
}

/// A diagnostic as a check lists it: on a note or a config, and without its fixes.
pub struct ListedDiagnostic<'a> {
    pub spot: FileSpan<'a>,
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    pub related: Vec<(FileSpan<'a>, String)>,
    pub is_fixable: bool,
}

impl FileSpan<'_> {
    /// Lines and UTF-16 columns from zero, as in the language server.
    pub fn corners(&self) -> [(u32, u32); 2] {
        [self.span.start(), self.span.end()].map(|offset| self.lines.position(offset, Encoding::Utf16))
    }
}

/// A diagnostic in a JSON reply.
#[derive(Serialize)]
pub struct DiagnosticReply {
    path: String,
    range: Range,
    severity: Severity,
    code: Code,
    message: String,
}

#[derive(Serialize)]
struct Range {
    start: Position,
    end: Position,
}

#[derive(Serialize)]
struct Position {
    line: u32,
    character: u32,
}

impl ListedDiagnostic<'_> {
    pub fn reply(&self, path: String) -> DiagnosticReply {
        let [start, end] = self.spot.corners().map(|(line, character)| Position { line, character });
        let ListedDiagnostic { severity, code, .. } = *self;
        DiagnosticReply { path, range: Range { start, end }, severity, code, message: self.message.clone() }
    }
}

/// The diagnostics of the notes that were asked about and of their configs, by path and position.
pub fn diagnostics(selection: &Selection) -> Vec<ListedDiagnostic<'_>> {
    diagnostics_with(selection, &[])
}

/// The same, among those of a comparison with a base.
pub fn diagnostics_with<'a>(
    selection: &'a Selection,
    of_base: &'a [BaseDiagnostic],
) -> Vec<ListedDiagnostic<'a>> {
    /// For a diagnostic at the start of a config, or of a file that is gone.
    static NO_LINES: LazyLock<LineIndex> = LazyLock::new(LineIndex::default);
    let index = &selection.index;
    let of_notes = index.homes().into_par_iter().flat_map_iter(|home| rules::check(&index.group(home)));
    let mut diagnostics: Vec<_> =
        of_notes.filter(|found| selection.covers(found.file)).map(ListedDiagnostic::from).collect();
    for config in selection.configs() {
        let Some(path) = config.path.as_deref() else { continue };
        diagnostics.extend(config.diagnostics().map(|(defect, severity)| ListedDiagnostic {
            spot: FileSpan { path, lines: &config.lines, span: defect.span },
            code: defect.code,
            severity,
            message: defect.message.clone(),
            related: Vec::new(),
            is_fixable: false,
        }));
    }
    for found in of_base {
        let lines = index.get(&found.path).map_or(&*NO_LINES, |file| &file.note.lines);
        diagnostics.push(ListedDiagnostic {
            spot: FileSpan { path: &found.path, lines, span: found.span },
            code: found.code,
            severity: found.severity,
            message: found.message.clone(),
            related: Vec::new(),
            is_fixable: false,
        });
    }
    diagnostics.sort_by_key(|diagnostic| (diagnostic.spot.path.as_os_str(), diagnostic.spot.span));
    diagnostics
}

impl<'a> From<Diagnostic<'a>> for ListedDiagnostic<'a> {
    fn from(diagnostic: Diagnostic<'a>) -> ListedDiagnostic<'a> {
        let spot = |file: &'a NoteFile, span| FileSpan { path: &file.path, lines: &file.note.lines, span };
        let related =
            diagnostic.related.into_iter().map(|related| (spot(related.file, related.span), related.message));
        ListedDiagnostic {
            spot: spot(diagnostic.file, diagnostic.span),
            code: diagnostic.code,
            severity: diagnostic.severity,
            message: diagnostic.message,
            related: related.collect(),
            is_fixable: diagnostic.fixes.iter().any(|fix| fix.safe),
        }
    }
}
