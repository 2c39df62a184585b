//! `dependsOn` and `parentId`: ids that lead nowhere, and loops.

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::{Action, Diagnostic, Remedy};
use crate::engine::Code;
use crate::engine::names::nearest;
use crate::note::{Change, Pointer, Text};
use crate::vault::graph::Link;
use crate::vault::{Family, Node, NoteFile};

/// The ids of the nodes whose links are at fault. Other rules leave those links alone.
pub type Tangled<'a> = FxHashSet<&'a str>;

/// Suggestions and shortest loops each cost a pass over the family, so only the first few get one.
const THOROUGH: usize = 32;

pub fn check<'a>(family: &Family<'a>, found: &mut Vec<Diagnostic<'a>>) -> Tangled<'a> {
    let mut tangled = Tangled::default();
    // Without the mirror, an id may well name a task that has no note.
    if family.workflow().is_none() && !family.is_of_items() {
        return tangled;
    }
    for link in [Link::Dependency, Link::Parent] {
        for node in &family.nodes {
            let Some(file) = holder(family, node) else { continue };
            for (index, id) in link.of(node.entry).iter().enumerate() {
                if family.node(id.as_str()).is_none() && family.broken_note_for(id.as_str()).is_none() {
                    found.push(missing(family, node, file, link, (index, id), tangled.len() < THOROUGH));
                    tangled.insert(node.id());
                }
            }
        }
        for tangle in family.tangles(link) {
            found.extend(tangle.iter().filter_map(|at| looped(family, *at, &tangle, link)));
            tangled.extend(tangle.iter().map(|at| family.nodes[*at].id()));
        }
    }
    tangled
}

/// The note in which a node's links are written.
fn holder<'a>(family: &Family<'a>, node: &Node<'a>) -> Option<&'a NoteFile> {
    match node.file {
        Some(file) => Some(file).filter(|file| file.note.is_sound()),
        None => family.workflow(),
    }
}

fn unlink(node: &Node, link: Link, index: usize) -> Action {
    let pointer = |key| Pointer { entry: node.file.is_none().then(|| node.id().to_owned()), key };
    Action::Edit(vec![match link {
        Link::Dependency => Change::Remove(pointer("dependsOn"), index),
        Link::Parent => Change::Set(pointer("parentId"), Value::Null),
    }])
}

fn missing<'a>(
    family: &Family<'a>,
    node: &Node<'a>,
    file: &'a NoteFile,
    link: Link,
    (index, id): (usize, &Text),
    suggest: bool,
) -> Diagnostic<'a> {
    let (id, span) = (id.as_str(), id.span);
    let absence = if family.is_of_items() { "No item in this folder" } else { "No task in this workflow" };
    let (code, effect) = match link {
        Link::Dependency => (Code::MissingDependency, "so it counts as unfinished"),
        Link::Parent => (Code::MissingParent, "so it cannot be the parent"),
    };
    let others = family.nodes.iter().map(Node::id).filter(|other| *other != node.id());
    let diagnostic = Diagnostic::new(
        file,
        span,
        code,
        format!("{absence} has the id `{id}`, {effect}. Correct the id or remove it."),
    )
    .replace_with("Change to", suggest.then(|| nearest(id, others)).flatten())
    .fix(format!("Remove `{id}`"), unlink(node, link, index));
    if family.is_of_items() {
        diagnostic
    } else {
        diagnostic.fix(format!("Create the task `{id}`"), Action::Remedy(Remedy::CreateTask(id.to_owned())))
    }
}

fn looped<'a>(family: &Family<'a>, at: usize, tangle: &[usize], link: Link) -> Option<Diagnostic<'a>> {
    let node = &family.nodes[at];
    let is_tangled =
        |id: &Text| family.position(id.as_str()).filter(|next| tangle.binary_search(next).is_ok());
    let (next, route) = if tangle.len() <= THOROUGH {
        let way = family.loop_from(at, tangle, link);
        (*way.get(1).unwrap_or(&at), family.describe_loop(&way))
    } else {
        let next = link.of(node.entry).iter().find_map(is_tangled)?;
        (next, format!("{0} → {1} → … → {0}", node.id(), family.nodes[next].id()))
    };
    let next = &family.nodes[next];
    let (index, id) = link.of(node.entry).iter().enumerate().find(|(_, id)| id.as_str() == next.id())?;
    let (code, message) = match link {
        Link::Dependency => (
            Code::DependencyCycle,
            format!("These wait for each other, so none can start: {route}. Remove one of the dependencies."),
        ),
        Link::Parent => (
            Code::ParentCycle,
            format!("`{}` is its own ancestor: {route}. Remove one of the parents.", node.id()),
        ),
    };
    let diagnostic = Diagnostic::new(holder(family, node)?, id.span, code, message)
        .fix(format!("Remove `{}`", next.id()), unlink(node, link, index));
    Some(match holder(family, next).filter(|_| next.id() != node.id()) {
        Some(file) => diagnostic.see(file, next.entry.id.span, "The next in the loop."),
        None => diagnostic,
    })
}
