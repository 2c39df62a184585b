//! Random histories, made with real git. The check passes exactly when every edit that a branch brings is approved.
//! The judge knows only which edits each branch was given, and nothing of fingerprints.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::support::*;

const BRANCHES: [&str; 3] = ["one", "two", "three"];

#[derive(Debug, Clone, Copy)]
enum Step {
    Edit,
    Amend,
    Reword,
    Approve,
    Reject,
    MainMovesOn,
    MergeMain,
    EditInMerge,
    Rebase,
    Squash,
    MergeNeighbour,
    Land { squashes: bool },
}

#[derive(Clone, Default)]
struct Line {
    edits: BTreeSet<usize>,
    /// The edits that the review showed, for each approval whose note is here.
    approvals: BTreeSet<BTreeSet<usize>>,
}

impl Line {
    fn take_in(&mut self, other: &Line) {
        self.edits.extend(&other.edits);
        self.approvals.extend(other.approvals.iter().cloned());
    }
}

struct History {
    repo: Repo,
    main: Line,
    branches: [Line; 3],
    edit_count: usize,
}

impl History {
    /// Each edit has a line of its own, until the files run out of them.
    fn edit(&mut self, folder: &str) -> usize {
        self.edit_count += 1;
        let (number, text) = (self.edit_count, format!("edit {}", self.edit_count));
        match number {
            ..=24 if !number.is_multiple_of(7) => {
                self.repo.set_line(folder, ["a.rs", "b.rs"][number % 2], 1 + number / 2 * 3, &text)
            }
            _ => self.repo.write(&format!("{folder}/new{number}.rs"), text),
        }
        self.repo.git_in(folder, "add --all");
        number
    }

    fn is_approved(&self, at: usize) -> bool {
        self.unapproved(at).is_empty()
    }

    fn unapproved(&self, at: usize) -> BTreeSet<usize> {
        let mut all = self.branches[at].clone();
        all.take_in(&self.main);
        let whole = all.approvals.iter().filter(|approved| approved.is_subset(&all.edits));
        let covered: BTreeSet<_> = whole.flatten().chain(&self.main.edits).collect();
        all.edits.iter().filter(|edit| !covered.contains(edit)).copied().collect()
    }

    fn has_own_commit(&self, name: &str) -> bool {
        self.repo.git_in(name, "rev-list --count main..HEAD") != "0"
    }

    fn play(&mut self, at: usize, step: Step) {
        let name = BRANCHES[at];
        let main = self.main.clone();
        match step {
            Step::Edit | Step::Amend => {
                let amends = matches!(step, Step::Amend) && self.has_own_commit(name);
                let edit = self.edit(name);
                self.repo.git_in(name, if amends { "commit --amend --no-edit" } else { "commit -m Edit" });
                self.branches[at].edits.insert(edit);
            }
            Step::Reword if self.has_own_commit(name) => {
                drop(self.repo.git_in(name, "commit --amend --allow-empty -m Reworded"))
            }
            Step::Approve => {
                self.repo.submit_and_approve(name);
                let approved = self.unapproved(at);
                let keeper = if self.repo.is_shared { &mut self.main } else { &mut self.branches[at] };
                keeper.approvals.insert(approved);
            }
            Step::Reject => drop(self.repo.as_user(name, &["reject", &self.repo.submit(name)])),
            Step::MainMovesOn => {
                let edit = self.edit("main");
                self.repo.commit_all("main");
                self.main.edits.insert(edit);
            }
            Step::MergeMain if self.attempt(name, "merge", "--no-edit main") => {
                self.branches[at].take_in(&main)
            }
            Step::Rebase if self.attempt(name, "rebase", "main") => {
                self.branches[at].take_in(&main);
                // A rebase leaves merge commits out, and with them an edit that was made inside one.
                let code = self.repo.git_in(name, "grep -h ^edit -- *.rs");
                self.branches[at]
                    .edits
                    .retain(|edit| code.lines().any(|line| line == format!("edit {edit}")));
            }
            Step::EditInMerge if self.attempt(name, "merge", "--no-commit --no-ff main") => {
                let edit = self.edit(name);
                self.repo.git_in(name, "commit -m Merge");
                self.branches[at].take_in(&main);
                self.branches[at].edits.insert(edit);
            }
            Step::Squash => {
                self.repo.git_in(
                    name,
                    &format!("reset --soft {}", self.repo.git_in(name, "merge-base HEAD main")),
                );
                self.repo.commit_all(name);
            }
            Step::MergeNeighbour
                if self.attempt(name, "merge", &format!("--no-edit {}", BRANCHES[(at + 1) % 3])) =>
            {
                let neighbour = self.branches[(at + 1) % 3].clone();
                self.branches[at].take_in(&neighbour);
            }
            Step::Land { squashes } if self.is_approved(at) => {
                self.repo.commit_all("main");
                self.repo.git_in(
                    "main",
                    &format!("merge {} {name}", if squashes { "--squash" } else { "--no-edit" }),
                );
                self.repo.commit_all("main");
                self.main.take_in(&self.branches[at]);
            }
            _ => {}
        }
    }

    /// False after a conflict, which is given up.
    fn attempt(&self, name: &str, verb: &str, arguments: &str) -> bool {
        self.repo.try_git(name, &format!("{verb} {arguments}"))
            || !self.repo.try_git(name, &format!("{verb} --abort"))
    }

    fn judge(&self, at: usize, folder: &str, base: &str) -> Result<(), TestCaseError> {
        // After merges that cross, the check asks for one more and judges nothing.
        if self.repo.git_in(folder, &format!("merge-base --all HEAD {base}")).contains('\n') {
            prop_assert_eq!(self.repo.run_in(folder, &["check", "--base", base, "--code"]).code, 2);
            return Ok(());
        }
        let objection = self.repo.objection(folder, base);
        prop_assert_eq!(
            objection.is_empty(),
            self.is_approved(at),
            "{} in {}: {}",
            BRANCHES[at],
            folder,
            objection
        );
        Ok(())
    }
}

fn steps() -> impl Strategy<Value = Vec<(usize, Step)>> {
    use Step::*;
    let kinds = [
        Edit,
        Edit,
        Edit,
        Approve,
        Approve,
        Approve,
        Approve,
        Amend,
        Reword,
        Reject,
        MainMovesOn,
        MainMovesOn,
        MergeMain,
        EditInMerge,
        Rebase,
        Rebase,
        Squash,
        MergeNeighbour,
        MergeNeighbour,
        Land { squashes: true },
        Land { squashes: false },
    ];
    prop::collection::vec((0..3_usize, prop::sample::select(kinds.to_vec())), 20..28)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(3) })]

    #[test]
    fn the_check_passes_exactly_when_all_that_a_branch_brings_is_approved(steps in steps()) {
        for mode in WORKTREE_MODES {
            let mut history = History { repo: Repo::new(mode), main: Line::default(), branches: Default::default(), edit_count: 0 };
            for (at, name) in BRANCHES.iter().enumerate() {
                history.repo.branch(name, "main");
                history.play(at, Step::Edit);
            }
            for (at, step) in steps.iter().copied() {
                history.play(at, step);
                history.judge(at, BRANCHES[at], "main")?;
            }
            for (at, name) in BRANCHES.iter().enumerate() {
                history.judge(at, &history.repo.fresh_clone(name), "origin/main")?;
            }
        }
    }
}
