//! What a person sees of a note is what an agent reads of it.

use crate::support::*;

#[test]
fn an_invisible_character_has_a_stand_in_for_people_and_stays_for_programs() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "plan");
    let title = "Im\u{200b}port\u{e0068}\u{e0069} ⚠\u{fe0f}";
    vault.ok(&["new", "workflow", title, "--id", "WF002", "--mode", "plan"]);
    vault.ok(&["new", "task", "WF002", "Read", "--id", "T201"]);
    vault.advance("WF002", "awaiting_plan_approval");
    let shown = "Im‹U+200B›port‹hidden: hi› ⚠\u{fe0f}";
    for command in [&["review", "WF002"][..], &["inbox"], &["board"], &["search", "WF002"], &["log"]] {
        assert_has(vault.ok(command), &[shown]);
    }
    assert_eq!(team.review("WF002")["title"], shown);
    assert_eq!(vault.json(&["review", "WF002", "--json"])["title"], title);
    assert_eq!(team.agent.call("get_context", json!({ "name": "WF002" }))["title"], title);
}

#[test]
fn the_order_of_work_puts_no_task_under_another() {
    let vault = Vault::empty();
    let _team = Team::submitted(&vault, "plan");
    let review = vault.ok(&["review", "WF001"]);
    let order = review.lines().skip_while(|line| *line != "Order of work").skip(1).take(3);
    assert_eq!(order.map(|line| &line[..9]).collect::<Vec<_>>(), ["  1. T001", "  1. T002", "  2. T003"]);
}

#[test]
fn a_resubmitted_plan_lists_what_changed_before_all_else() {
    let vault = Vault::empty();
    let mut team = Team::submitted(&vault, "plan");
    team.reject("WF001", "Nearly");
    team.revise(json!({
        "update": [{ "id": "T002", "title": "Store", "goal": "Keep it" }],
        "add": [{ "id": "T004", "title": "Report" }],
    }));
    team.walk("WF001", &["draft", "awaiting_plan_approval"]);
    let review = vault.ok(&["review", "WF001"]);
    let (top, _) = review.split_once("Your last rejection").unwrap();
    assert_has(top, &["  T002 Store: title, goal changed\n  T004 Report: added\n"]);
}

#[test]
fn a_section_is_shown_under_its_own_heading_once() {
    let vault = Vault::empty();
    let _team = Team::submitted(&vault, "plan");
    vault.replace("T001", "## Goal", "Loose words\n\n## Не делать!\n\n- Push\n\n## Goal");
    let review = vault.ok(&["review", "WF001"]);
    assert_has(&review, &["\n  ## Не делать!\n", "    - Push\n", "  Other text\n    Loose words\n"]);
    assert_eq!(review.matches("делать").count(), 1, "{review}");
}
