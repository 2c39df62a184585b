//! Questions and their answers, as cards and replies give them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::questions;
use crate::model::time::spell_time;
use crate::note::Note;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Question {
    pub text: String,
    /// The answers that the agent suggests. Any other will do too.
    pub options: Vec<String>,
    pub actor: String,
    pub at: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub question: String,
    pub answer: String,
    /// `user`, or `cli` for a command that nobody confirmed at a terminal.
    pub answered_by: String,
}

impl From<questions::Question<'_>> for Question {
    fn from(questions::Question { text, asked }: questions::Question) -> Question {
        Question {
            text: text.to_owned(),
            options: asked.details.rare().options.to_vec(),
            actor: asked.actor.name().to_owned(),
            at: asked.at.map(spell_time).unwrap_or_default(),
        }
    }
}

impl From<questions::Answer<'_>> for Answer {
    fn from(answer: questions::Answer) -> Answer {
        Answer {
            question: answer.question.text.to_owned(),
            answer: answer.text.to_owned(),
            answered_by: answer.given.actor.name().to_owned(),
        }
    }
}

impl Answer {
    pub fn all_of(note: &Note) -> Vec<Answer> {
        note.answers().into_iter().map(Answer::from).collect()
    }
}
