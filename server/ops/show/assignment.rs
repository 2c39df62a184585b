//! What an agent needs to read in order to do a task or an item.

use serde::Serialize;

use super::context::{LONGEST_SECTION, Prose, prose, shortened};
use super::questions::Answer;
use crate::engine::Group;
use crate::index::NoteFile;
use crate::model::Refusal;
use crate::note::Document;
use crate::ops::load::Texts;
use crate::ops::load::note::not_a_note;

const LONGEST_GOAL: usize = 500;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Assignment {
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    workflow_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    workflow_goal: Option<String>,
    sections: Vec<Prose>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    checks: Vec<String>,
    /// The command line that runs and records the checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    paths: Vec<String>,
    /// To the questions about its plan, and then about itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    answers: Vec<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    open_question: Option<String>,
}

impl Assignment {
    pub fn of(group: &Group, file: &NoteFile, texts: &impl Texts) -> Result<Assignment, Refusal> {
        let sections_of = |file: &NoteFile| {
            let text = texts.text(file)?;
            let document = Document::read(file.name(), &text).ok_or_else(|| not_a_note(&file.path))?;
            Ok::<_, Refusal>(prose(file, &document, LONGEST_SECTION))
        };
        let of_workflow =
            group.workflow().and_then(|workflow| sections_of(workflow).ok()).unwrap_or_default();
        let goal = of_workflow.into_iter().find(|section| section.key == "goal");
        let checks: Vec<_> = file.check_commands().into_iter().map(str::to_owned).collect();
        Ok(Assignment {
            title: file.note.node.title.to_string(),
            workflow_id: file.workflow_id().map(str::to_owned),
            workflow_goal: goal.map(|goal| shortened(goal.text, LONGEST_GOAL)),
            sections: sections_of(file)?.into_iter().map(|own| own.judged(group, file)).collect(),
            run: (!checks.is_empty()).then(|| format!("agent-notes run {}", file.full_id())),
            checks,
            paths: file.note.metadata.paths.iter().map(ToString::to_string).collect(),
            answers: group
                .workflow()
                .into_iter()
                .chain([file])
                .flat_map(|own| Answer::all_of(&own.note))
                .collect(),
            open_question: file.note.open_question().map(|question| question.text.to_owned()),
        })
    }
}
