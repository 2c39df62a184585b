//! Checks a rule against a fixture, and applies its fixes.

use std::path::Path;

use super::fix::{Fix, FixAction};
use super::rule::Rule;
use crate::model::{Actor, Code, Refusal, Severity};
use crate::note::{Change, Document, Draft};
use crate::ops::load::Roots;
use crate::ops::show;
use crate::ops::write::{Request, Transaction, fixes, make_move, transact};
use crate::testing::{Fixture, Mark, ROOT, Texts};

/// What a rule reported on a fixture.
pub struct Checked {
    code: Code,
    files: Texts,
    reported: Vec<(Severity, String)>,
}

/// Asserts that the marked ranges are exactly what the rule reports, and that there is no other error or
/// warning. A mark with a label expects that code instead. A fixture without marks must be silent.
#[track_caller]
pub fn check(rule: &Rule, source: &str) -> Checked {
    let Fixture { files, marks } = Fixture::parse(source);
    let selection = files.select();
    let mut diagnostics = show::check::diagnostics(&selection);
    diagnostics.retain(|found| found.code == rule.code || found.severity != Severity::Info);
    let mut actual = Vec::new();
    for found in &diagnostics {
        actual.push((Texts::key(ROOT, found.spot.path), found.spot.span, found.code.to_string()));
    }
    let mut expected = Vec::new();
    for Mark { path, span, label } in marks {
        expected.push((path, span, label.unwrap_or_else(|| rule.code.to_string())));
    }
    actual.sort();
    expected.sort();
    let messages: Vec<_> = diagnostics.iter().map(|found| &found.message).collect();
    assert_eq!(actual, expected, "{messages:#?}");

    diagnostics.retain(|found| found.code == rule.code);
    let reported = diagnostics.into_iter().map(|found| (found.severity, found.message)).collect();
    Checked { code: rule.code, files, reported }
}

impl Checked {
    #[track_caller]
    pub fn says(&self, words: &str) -> &Checked {
        assert!(self.reported.iter().any(|(_, message)| message.contains(words)), "{:?}", self.reported);
        self
    }

    #[track_caller]
    pub fn is(&self, severity: Severity) -> &Checked {
        assert_eq!(self.reported.first().map(|(own, _)| *own), Some(severity));
        self
    }

    #[track_caller]
    pub fn offers(&self, titles: &[&str]) -> &Checked {
        assert_eq!(self.fixes().map(|offer| offer.fix.title).collect::<Vec<_>>(), titles);
        self
    }

    /// Applies the first fix whose title starts so.
    #[track_caller]
    pub fn apply(&self, title: &str) -> Texts {
        let offer =
            self.fixes().find(|offer| offer.fix.title.starts_with(title)).expect("the fix is offered");
        self.files.apply(&offer).unwrap()
    }

    /// Applies a fix, which must clear the diagnostic and leave no error or warning.
    #[track_caller]
    pub fn fix(&self, title: &str) -> Texts {
        let fixed = self.apply(title);
        fixed.leaves(&[]);
        assert!(!fixed.codes(Severity::Info).contains(&self.code));
        fixed
    }

    fn fixes(&self) -> impl Iterator<Item = OfferedFix> {
        self.files.offered_fixes().into_iter().filter(|offer| offer.code == self.code)
    }
}

#[derive(Debug)]
pub struct OfferedFix {
    pub path: String,
    pub code: Code,
    pub fix: Fix,
}

impl Texts {
    /// The code of each diagnostic that is at least this severe, in order.
    pub fn codes(&self, least: Severity) -> Vec<Code> {
        let selection = self.select();
        let diagnostics = show::check::diagnostics(&selection).into_iter();
        let mut codes: Vec<_> =
            diagnostics.filter(|found| found.severity <= least).map(|found| found.code).collect();
        codes.sort();
        codes
    }

    /// Asserts which codes still have an error or a warning.
    #[track_caller]
    pub fn leaves(&self, expected: &[Code]) {
        let mut codes = self.codes(Severity::Warning);
        codes.dedup();
        assert_eq!(codes, expected, "{self:#?}");
    }

    pub fn offered_fixes(&self) -> Vec<OfferedFix> {
        let selection = self.select();
        let mut offers = Vec::new();
        for found in selection.groups().flat_map(|group| super::check(&group)) {
            let path = Texts::key(ROOT, &found.file.path);
            offers.extend(found.fixes.into_iter().map(|fix| OfferedFix {
                path: path.clone(),
                code: found.code,
                fix,
            }));
        }
        offers
    }

    /// The files after the user has taken a fix in an editor and saved.
    pub fn apply(&self, offer: &OfferedFix) -> Result<Texts, Refusal> {
        let path = &offer.path;
        match &offer.fix.action {
            FixAction::Edit(_) | FixAction::AddSections => {
                let selection = self.select();
                let file = selection.index.get(&Path::new(ROOT).join(path)).unwrap();
                Ok(self.edited(
                    path,
                    &fixes::changes_of(&offer.fix.action, &self.document(path).unwrap(), file).unwrap(),
                ))
            }
            FixAction::Move(action) => self.transacted(path, |transaction, path| {
                make_move(transaction, path, action, &Request::by(Actor::User)).map(drop)
            }),
            FixAction::Command(command) => self.transacted(path, |transaction, path| {
                fixes::apply(transaction, path, command, &Request::by(Actor::User)).map(drop)
            }),
        }
    }

    pub fn document<'a>(&'a self, path: &'a str) -> Option<Document<'a>> {
        Document::read(path.rsplit('/').next()?, self.0.get(path)?)
    }

    fn edited(&self, path: &str, changes: &[Change]) -> Texts {
        let draft =
            Draft::new(&self.document(path).unwrap(), changes).expect("the note has what the fix names");
        let mut edited = self.clone();
        edited.0.insert(path.to_owned(), draft.text);
        edited
    }

    fn transacted(
        &self,
        path: &str,
        work: impl Fn(&mut Transaction, &Path) -> Result<(), Refusal>,
    ) -> Result<Texts, Refusal> {
        let (after, outcome) = self.on_disk(|root| {
            let path = root.join(path);
            transact(&Roots(vec![root.to_owned()]), &path, None, |transaction| work(transaction, &path))
                .map(drop)
        });
        outcome.map(|()| after)
    }
}
