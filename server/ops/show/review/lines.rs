//! Lines of styled text, which every surface draws as they are.

use schemars::JsonSchema;
use serde::Serialize;

use super::difference::StretchKind;

named_enum! {
    TextStyle {
        Title = "title",
        Id = "id",
        Section = "section",
        Muted = "muted",
        Attention = "attention",
        Fault = "fault",
        Added = "added",
        Removed = "removed",
        Code = "code",
        Strong = "strong",
        Emphasis = "emphasis",
        Link = "link",
        Marker = "marker",
        Invisible = "invisible",
    }
}

named_enum! {
    /// Lines that need a font of fixed width.
    BlockKind {
        Code = "code",
        Table = "table",
    }
}

named_enum! {
    /// What a line tells of. Each surface adds its own key or command for it.
    LineAction {
        Diff = "diff",
        DiffSinceRejection = "diffSinceRejection",
        WholePlan = "wholePlan",
        Confirm = "confirm",
        Sign = "sign",
        RunChecks = "runChecks",
    }
}

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct StyledText {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub style: Option<TextStyle>,
    /// Absent for text that is as it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<StretchKind>,
    /// What it opens: an `http`, `https` or `mailto` address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    #[serde(skip)]
    pub starts_cell: bool,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReviewLine {
    pub spans: Vec<StyledText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<BlockKind>,
    /// What a remark on this line is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<RemarkTarget>,
    /// It is the last line of its target, where the remark belongs.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ends_target: bool,
    /// The changed file that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<FileTarget>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<LineAction>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub struct RemarkTarget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub criterion: Option<String>,
    /// As in a `Remark`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occurrence: Option<usize>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileTarget {
    pub path: String,
    pub since_rejection: bool,
}

#[derive(Default)]
pub struct Lines(pub Vec<ReviewLine>);

impl Lines {
    /// Starts a line, indented by `depth` steps.
    pub fn line(&mut self, depth: usize) -> &mut ReviewLine {
        self.0.push_mut(ReviewLine::default()).plain("  ".repeat(depth))
    }

    /// Someone's text, which may have several lines.
    pub fn text(&mut self, depth: usize, text: &str) {
        for line in text.split('\n') {
            self.line(depth).plain(line);
        }
    }
}

impl ReviewLine {
    pub fn plain(&mut self, text: impl Into<String>) -> &mut ReviewLine {
        self.styled(None, text)
    }

    pub fn styled(
        &mut self,
        style: impl Into<Option<TextStyle>>,
        text: impl Into<String>,
    ) -> &mut ReviewLine {
        let text = text.into();
        if !text.is_empty() {
            self.spans.push(StyledText { text, style: style.into(), ..StyledText::default() });
        }
        self
    }
}
