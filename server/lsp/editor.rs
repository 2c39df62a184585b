//! The editor at the other end: what it can do, how it names files, and our values in its terms.

use std::path::Path;

use tower_lsp::lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DocumentChangeOperation, DocumentChanges, Location,
    NumberOrString, OneOf, OptionalVersionedTextDocumentIdentifier, Range, RenameFile, ResourceOp,
    TextDocumentEdit, TextEdit, Url, WorkspaceEdit, {self as lsp},
};

use super::capabilities::Capabilities;
use super::convert;
use super::output::Output;
use super::uris::Uris;
use crate::index::NoteFile;
use crate::lsp::protocol::FileChanged;
use crate::model::{Code, Severity};
use crate::note::{Edit, LineIndex, Span};
use crate::ops::load::OnFileChange;
use crate::rules::Diagnostic;

pub struct Editor {
    pub capabilities: Capabilities,
    pub output: Output,
    pub uris: Uris,
}

/// Edits to one file, against its buffer's version if it is open.
pub struct FileEdit {
    pub uri: Url,
    pub version: Option<i32>,
    pub edits: Vec<TextEdit>,
    /// What the file is called afterwards.
    pub new_uri: Option<Url>,
}

impl Editor {
    pub fn range(&self, lines: &LineIndex, span: Span) -> Range {
        convert::range(lines, span, self.capabilities.encoding)
    }

    pub fn location(&self, file: &NoteFile, span: Span) -> Location {
        Location { uri: self.uris.uri(&file.path), range: self.range(&file.note.lines, span) }
    }

    pub fn file_edit(
        &self,
        path: &Path,
        version: Option<i32>,
        lines: &LineIndex,
        edits: Vec<Edit>,
    ) -> FileEdit {
        let edits = convert::text_edits(lines, edits, self.capabilities.encoding);
        FileEdit { uri: self.uris.uri(path), version, edits, new_uri: None }
    }

    pub fn workspace_edit(&self, files: Vec<FileEdit>) -> WorkspaceEdit {
        if !self.capabilities.versioned_edits {
            return WorkspaceEdit::new(files.into_iter().map(|file| (file.uri, file.edits)).collect());
        }
        let mut renames = Vec::new();
        let mut operations = Vec::new();
        for FileEdit { uri, version, edits, new_uri } in files {
            if let Some(new_uri) = new_uri {
                let rename = RenameFile { old_uri: uri.clone(), new_uri, options: None, annotation_id: None };
                renames.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
            }
            operations.push(DocumentChangeOperation::Edit(TextDocumentEdit {
                text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
                edits: edits.into_iter().map(OneOf::Left).collect(),
            }));
        }
        operations.append(&mut renames);
        let changes = DocumentChanges::Operations(operations);
        WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
    }

    /// `asked` says that the user wants the merge, conflicts or not.
    pub fn ask_to_merge(&self, path: &Path, asked: bool) {
        if self.capabilities.on_file_change == OnFileChange::Merges {
            self.output.notify("agentNotes/fileChanged", FileChanged { uri: self.uris.uri(path), asked });
        }
    }

    pub fn diagnostic(&self, found: &Diagnostic) -> lsp::Diagnostic {
        let range = self.range(&found.file.note.lines, found.span);
        let mut diagnostic = plain_diagnostic(range, found.code, found.severity, found.message.clone());
        for related in &found.related {
            diagnostic.related_information.get_or_insert_default().push(DiagnosticRelatedInformation {
                location: self.location(related.file, related.span),
                message: related.message.clone(),
            });
        }
        diagnostic
    }
}

pub fn plain_diagnostic(range: Range, code: Code, severity: Severity, message: String) -> lsp::Diagnostic {
    let severity = match severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
    };
    lsp::Diagnostic {
        range,
        severity: Some(severity),
        code: Some(NumberOrString::String(code.name().into())),
        source: Some("agent-notes".into()),
        message,
        ..lsp::Diagnostic::default()
    }
}
