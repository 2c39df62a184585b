use crate::model::{Code, Severity};
use crate::rules::rule::{Rule, report_defects};

pub const RULE: Rule = Rule {
    code: Code::UnreadableNote,
    severity: Severity::Error,
    explanation: "\
        A file named like a note cannot be read, is not UTF-8, or ends in a comment that is never closed. It is never written.",
    check: report_defects,
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;
    use crate::vault::Loader;

    #[test]
    fn the_neighbours_of_a_note_that_is_not_utf8_stay_silent() {
        let folder = tempfile::tempdir().unwrap();
        Fixture::parse(r#"@item B queue "dependsOn": ["A"]"#).files.write_to(folder.path());
        std::fs::write(folder.path().join("item-A-a.md"), b"\xff").unwrap();
        let index = Loader::disk().notes_in(folder.path()).into_iter().collect::<crate::index::Index>();
        let found = index.groups().flat_map(|group| crate::rules::unconfigured(&group));
        assert_eq!(found.map(|found| found.code).collect::<Vec<_>>(), [RULE.code]);
    }
}
