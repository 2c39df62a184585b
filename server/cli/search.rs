//! `agent-notes search`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::terminal::{
    BOLD, DIM, harmless, styled, {self},
};
use super::{board, edit, names};
use crate::cli::terminal::{CannotRun, Exit};
use crate::engine::Filter;
use crate::model::Priority;
use crate::ops::show::search::{MatchedIn, Search, SearchHit, SearchResults, USUAL_LIMIT};
use crate::vault::{Loader, listings_under};

#[derive(clap::Args)]
pub struct Arguments {
    /// Plain words, all of which a note must have. Put `--` before one that starts with a dash
    #[arg(value_name = "TEXT", required = true)]
    words: Vec<String>,
    /// Look only in this folder and those under it [default: the project's notes]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Only notes with this status, or items in this role
    #[arg(long)]
    status: Option<String>,
    /// Only items with one of these tags
    #[arg(long, alias = "tag", value_name = "TAG,…", value_delimiter = ',')]
    tags: Vec<String>,
    /// Only tasks and items of this type
    #[arg(long = "type", value_name = "TYPE")]
    item_type: Option<String>,
    /// Only tasks and items of this priority
    #[arg(long, value_parser = edit::priorities())]
    priority: Option<Priority>,
    /// Only the children of this id
    #[arg(long, value_name = "ID")]
    parent: Option<String>,
    /// How many notes to show
    #[arg(long, value_name = "N", default_value_t = USUAL_LIMIT)]
    limit: usize,
    /// Print {"results": […], "total": N}
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Exit {
    let Arguments { words, folder, status, tags, item_type, priority, parent: parent_id, limit, json } =
        arguments;
    let filter = Filter { tags: Some(tags), item_type, priority, parent_id };
    let search = Search::new(&words.join(" "), filter, status.as_deref())
        .map_err(|refusal| CannotRun(refusal.message))?;
    let folders = names::to_read(folder.as_deref())?;
    if let Some(file) = folders.iter().find(|folder| !folder.is_dir()) {
        return Err(CannotRun(format!("`{}` cannot be read: it is not a folder.", terminal::shown(file))));
    }
    let loader = Loader::disk();
    let found = search.best(&loader, &listings_under(&*loader.files, &folders), limit, &board::viewer());
    if json { terminal::print_json(&found) } else { terminal::print(&text(&found)) }
        .map(|()| ExitCode::SUCCESS)
}

fn text(found: &SearchResults) -> String {
    let (shown, total) = (found.results.len(), found.total);
    let ending = match total {
        0 => "No note matches.\n".to_owned(),
        _ if shown < total => {
            format!("{shown} of {total} matching notes. `--limit {total}` shows them all.\n")
        }
        _ => String::new(),
    };
    found.results.iter().map(entry).chain([ending]).collect()
}

fn entry(hit: &SearchHit) -> String {
    let excerpt = &hit.excerpt;
    let priority = hit.priority.map(|priority| format!("{priority} priority"));
    let facts = [Some(hit.status.as_str()), priority.as_deref(), hit.archived.then_some("archived")];
    let facts: Vec<_> = facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect();
    let name = format!("{} {}", styled(BOLD, &hit.id), harmless(&hit.title));
    let mut lines = vec![
        format!("{}  {}", name.trim(), styled(DIM, &format!("[{}]", facts.join(", ")))),
        styled(DIM, &format!("{}:{}", hit.location.as_str(), excerpt.line)),
    ];
    if excerpt.matched_in != MatchedIn::Title {
        let is_labelled = !excerpt.heading.is_empty() && excerpt.heading != excerpt.snippet;
        let label = if is_labelled { format!("{}: ", excerpt.heading) } else { String::new() };
        lines.push(harmless(&format!("{label}{}", excerpt.snippet)));
    }
    lines.join("\n    ") + "\n"
}
