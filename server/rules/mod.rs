//! Diagnostics. A rule asks the engine what is wrong, words it, and offers fixes.

pub mod base;
mod codes;
mod diagnostic;
mod facts;
mod fix;
mod links;
mod rule;
mod status;
#[cfg(test)]
pub mod testing;
mod violations;

pub use codes::RULES;
pub use diagnostic::Diagnostic;
pub use fix::{FixAction, FixCommand};
#[cfg(test)]
pub use rule::Rule;

use self::facts::Facts;
use self::rule::Findings;
use crate::engine::Group;
use crate::index::Rollback;
use crate::model::Code;

/// Everything that is wrong in one group, by path and position, at the levels that the config gives.
pub fn check<'a>(group: &Group<'a>) -> Vec<Diagnostic<'a>> {
    let mut diagnostics = unconfigured(group);
    diagnostics.retain_mut(|diagnostic| {
        let config = &diagnostic.file.settings.config;
        let Some(level) = config.level(diagnostic.code, diagnostic.severity) else { return false };
        diagnostic.severity = level;
        true
    });
    diagnostics
        .sort_by_key(|diagnostic| (diagnostic.file.path.as_os_str(), diagnostic.span, diagnostic.code));
    diagnostics
}

/// What every rule finds, also those that the config turns off.
pub fn unconfigured<'a>(group: &Group<'a>) -> Vec<Diagnostic<'a>> {
    let facts = Facts::of(group);
    let mut diagnostics = Vec::new();
    for rule in RULES {
        let mut findings = Findings::new(rule);
        (rule.check)(&facts, &mut findings);
        diagnostics.append(&mut findings.diagnostics);
    }
    // Its text is only the backup's.
    diagnostics
        .retain(|found| found.file.rollback != Some(Rollback::File) || found.code == Code::EventsRemoved);
    diagnostics
}
