//! With `approvers`, an agent that can edit every file still cannot pass a gate.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::*;

const KEY: &str = "AGENT_NOTES_SIGNING_KEY";

fn approve_only(vault: &Vault, keys: &Keys, name: &str) {
    vault.write(".agent-notes.yaml", format!("approvers:\n  - {}\n", keys.public(name)));
}

fn with_key(vault: &Vault, key: &str, arguments: &[&str]) -> Command {
    let mut command = vault.command(arguments);
    command.env(KEY, key);
    command
}

fn editor_with<'v>(vault: &'v Vault, key: &str) -> Editor<'v> {
    Editor::start_command(vault, &mut with_key(vault, key, &["lsp"]), Some(&vault.root), true)
}

/// The plan waits at its gate, and the user's editor has the one approved key.
fn signing_team<'v>(vault: &'v Vault, keys: &Keys, algorithm: &str) -> Team<'v> {
    let key = keys.make("lead", algorithm, "");
    approve_only(vault, keys, "lead");
    Team { editor: editor_with(vault, &key), ..Team::submitted(vault, "manual") }
}

fn start(team: &mut Team) {
    team.editor.decide("approve", "WF001").unwrap();
    team.walk("WF001", &["running"]);
}

/// As an agent with an edit tool would pass the review of `T001`.
fn forge(vault: &Vault, from: &str, forged: Value) {
    vault.replace("T001", &format!("\"status\": \"{from}\""), "\"status\": \"verified\"");
    vault.replace("WF001", &format!("\"status\": \"{from}\"\n    }}"), "\"status\": \"verified\"\n    }");
    vault.append("T001", &event(forged));
}

#[test]
fn every_kind_of_key_signs_in_both_forms() {
    for (algorithm, form) in [("ed25519", "markdown"), ("ecdsa", "html"), ("rsa", "markdown")] {
        let (vault, keys) = (Vault::of_form(form), Keys::new());
        let mut team = signing_team(&vault, &keys, algorithm);
        start(&mut team);
        team.submit("T001");
        let key = keys.0.path("./lead");
        vault.at_terminal(with_key(&vault, key.to_str().unwrap(), &["approve", "T001"]), 1);
        team.walk("T003", &["ready"]);
        team.revise(json!({ "update": [{ "id": "T002", "title": "Write it all" }] }));
        team.editor.decide("approve", "T002").unwrap();
        team.editor.decide("undo", "T002").unwrap();
        assert_eq!(vault.faults(), ["T002 changed_since_approval T002"]);
        team.editor.decide("approve", "T002").unwrap();
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn ssh_keygen_verifies_the_message_that_the_manual_gives() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    team.editor.decide("approve", "WF001").unwrap();
    let (metadata, approval) = (vault.metadata("WF001"), vault.last_event("WF001"));
    let entry = |entry: &Value| {
        let mut fingerprints = entry["fingerprints"].clone();
        fingerprints.sort_all_objects();
        json!([entry["id"].as_str().unwrap_or_default(), fingerprints])
    };
    let message = json!({
        "version": 1, "workflow": "WF001", "note": ["workflow", "WF001", metadata["createdAt"]], "earlier": null,
        "type": "GateApproved", "actor": "user", "at": approval["at"], "status": "ready",
        "from": "awaiting_plan_approval", "gate": "plan", "mode": "manual", "task": null,
        "covers": approval["details"]["covers"].as_array().unwrap().iter().map(entry).collect::<Vec<_>>(),
    });
    let signature = approval["details"]["signature"].as_str().unwrap();
    keys.0.write("message.txt", message.to_string());
    keys.0.write(
        "message.sig",
        format!("-----BEGIN SSH SIGNATURE-----\n{signature}\n-----END SSH SIGNATURE-----\n"),
    );
    keys.0.write("signers.txt", format!("lead {}\n", keys.public("lead")));
    let verify = "ssh-keygen -Y verify -f signers.txt -I lead -n agent-notes -s message.sig < message.txt";
    keys.run("sh", &["-c", verify], None);
}

#[test]
fn no_forgery_frees_a_dependent() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    start(&mut team);
    team.submit("T002");
    team.editor.decide("approve", "T002").unwrap();
    let untouched = vault.read("T001");
    team.submit("T001");
    let files = ["T001", "WF001"].map(|name| (vault.name(name), vault.read(name)));
    let mut stolen = vault.last_event("T002");
    stolen["nodeId"] = json!("T001");
    let lenient = json!({ "from": "review", "mode": "autonomous" });
    let forgeries = [
        (json!({ "type": "GateApproved", "actor": "user", "status": "verified" }), "unsigned_approval"),
        (
            json!({ "type": "GateApproved", "actor": "user", "status": "verified", "details": lenient }),
            "unsigned_approval",
        ),
        (json!({ "type": "StateRepaired", "actor": "user", "status": "verified" }), "unsigned_approval"),
        (json!({ "type": "GateApproved", "status": "verified", "details": lenient }), "self_approved"),
        (json!({ "type": "TaskStatusChanged", "status": "verified", "details": lenient }), "illegal_history"),
        (stolen, "unsigned_approval"),
    ];
    for (forged, code) in forgeries {
        files.iter().for_each(|(name, text)| vault.write(name, text));
        forge(&vault, "review", forged.clone());
        let errors: Vec<_> =
            vault.diagnostics().into_iter().filter(|found| found["severity"] == "error").collect();
        assert_eq!(column(&json!(errors), "code"), [code], "{forged}");
        assert_eq!(team.held("T003", "ready"), "dependencies_unmet", "{forged}");
        assert_eq!(
            team.held("T001", "done"),
            if code == "unsigned_approval" { code } else { "illegal_history" }
        );
    }

    // Without a log, or without a note, there is nothing to be unsigned.
    vault.write("T001", untouched.replace("\"todo\"", "\"verified\""));
    assert_eq!(team.held("T003", "ready"), "dependencies_unmet");
    std::fs::remove_file(vault.path("T001")).unwrap();
    assert_eq!(team.held("T003", "ready"), "dependencies_unmet");
}

#[test]
fn a_signature_is_worthless_after_a_later_rejection() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    start(&mut team);
    team.submit("T001");
    team.editor.decide("approve", "T001").unwrap();
    let approval = vault.last_event("T001");
    team.walk("T001", &["blocked", "running", "review"]);
    team.editor.decide("reject", "T001").unwrap();
    team.walk("T001", &["running", "review"]);
    forge(&vault, "review", approval);
    assert_eq!(vault.faults(), ["T001 unsigned_approval user"]);

    team.editor.open("T001");
    team.editor.choose("T001", "Take it back");
    assert_eq!((vault.faults().len(), vault.waiting()), (0, vec!["T001 review".to_owned()]));
}

#[test]
fn a_forged_decision_on_the_plan_changes_nothing() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    start(&mut team);
    team.revise(json!({ "update": [{ "id": "T002", "title": "Write less" }] }));
    team.editor.decide("approve", "T002").unwrap();
    let signed = vault.read("WF001");
    let signature = vault.last_event("WF001")["details"]["signature"].as_str().unwrap().to_owned();

    vault.write("WF001", signed.replace(&signature, ""));
    assert_eq!(team.held("T002", "ready"), "gate_required");

    // A withdrawal would make the first title the approved one again.
    vault.write("WF001", signed.clone() + &event(json!({ "type": "DecisionWithdrawn", "actor": "user" })));
    vault.replace("T002", "Write less", "Write");
    assert_eq!(team.held("T002", "ready"), "gate_required");
    vault.replace("T002", "T002 Write", "T002 Write less");

    let details = json!({ "gate": "change", "mode": "autonomous", "covers": [] });
    let lowering = event(
        json!({ "type": "ChangeApproved", "actor": "user", "at": "2099-01-01T00:00:00Z", "details": details }),
    );
    vault.write(
        "WF001",
        signed.replace("\"approvalMode\": \"manual\"", "\"approvalMode\": \"autonomous\"") + &lowering,
    );
    team.walk("T001", &["ready", "claimed", "running"]);
    assert_eq!(team.held("T001", "verified"), "gate_required");
    assert_has(vault.faults().join(" "), &["WF001 unsigned_approval"]);
}

#[test]
fn a_key_that_fails_writes_nothing() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    Team::submitted(&vault, "manual");
    let (locked, stranger) =
        (keys.make("lead", "ed25519", "a passphrase"), keys.make("stranger", "ed25519", ""));
    approve_only(&vault, &keys, "lead");
    let before = vault.snapshot();
    let causes =
        [("", "no key is set"), ("absent", "ssh-keygen"), (&locked, "passphrase"), (&stranger, "not among")];
    for (key, cause) in causes {
        let mut command = with_key(&vault, key, &["lsp"]);
        let mut editor =
            Editor::start_command(&vault, command.env("SSH_ASKPASS", "false"), Some(&vault.root), true);
        assert_has(editor.decide("approve", "WF001").unwrap_err(), &["signing_failed", cause]);
        assert_eq!(vault.snapshot(), before);
    }
    // A rejection opens nothing, so it needs no key.
    editor_with(&vault, "").decide("reject", "WF001").unwrap();
}

#[test]
fn a_malformed_list_of_approvers_opens_no_gate() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    start(&mut team);
    team.submit("T001");
    forge(&vault, "review", json!({ "type": "GateApproved", "actor": "user", "status": "verified" }));
    for config in
        ["approvers: [ssh-ed25519 AAAA]", "approvers: []", "approvers:", "approvers: [", "approvers: {a: b}"]
    {
        vault.write(".agent-notes.yaml", config);
        assert_eq!(column(&json!(vault.diagnostics()), "code").first(), Some(&"invalid_config"), "{config}");
        assert_eq!(team.held("T003", "ready"), "dependencies_unmet", "{config}");
        assert_eq!(team.editor.decide("confirm", "T001").unwrap_err()["code"], "invalid_config");
    }
}

#[test]
fn the_key_of_gits_config_signs_through_an_ssh_agent() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    Team::submitted(&vault, "manual");
    let private = keys.make("lead", "ed25519", "");
    let agent = keys.agent_with("lead");
    std::fs::remove_file(&private).unwrap();
    approve_only(&vault, &keys, "lead");
    vault.git(&["init"]);
    for (setting, verb) in
        [(format!("key::{}", keys.public("lead")), "approve"), (format!("{private}.pub"), "undo")]
    {
        vault.git(&["config", "user.signingkey", &setting]);
        let mut command = vault.command(&[verb, "WF001"]);
        command.env("SSH_AUTH_SOCK", &agent.socket);
        vault.at_terminal(command, 1);
        assert!(vault.last_event("WF001")["details"]["signature"].is_string());
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn our_own_key_a_default_key_and_a_certificate_sign_beside_a_gpg_key() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    Team::submitted(&vault, "manual");
    let private = keys.make("lead", "ed25519", "");
    keys.make("authority", "ed25519", "");
    keys.run("ssh-keygen", &["-q", "-s", "authority", "-I", "lead", "-n", "lead", "lead.pub"], None);
    let agent = keys.agent_with("lead");
    approve_only(&vault, &keys, "lead");
    vault.git(&["init"]);
    vault.git(&["config", "user.signingkey", "0A46826A"]);
    let settings = [
        ("gpg.ssh.defaultKeyCommand", "ssh-add -L".to_owned()),
        ("agent-notes.signingkey", format!("{private}-cert.pub")),
        ("agent-notes.signingkey", format!("key::{}", keys.public("lead-cert"))),
        ("agent-notes.signingkey", private),
    ];
    for ((name, value), verb) in settings.iter().zip(["approve", "undo", "approve", "undo"]) {
        vault.git(&["config", name, value]);
        let mut command = vault.command(&[verb, "WF001"]);
        command.env("SSH_AUTH_SOCK", &agent.socket);
        let shown = vault.at_terminal(command, 1);
        assert!(
            !shown.contains("refused") && vault.last_event("WF001")["details"]["signature"].is_string(),
            "{shown}"
        );
        assert_eq!(vault.faults(), CLEAN);
        vault.git(&["config", "gpg.ssh.defaultKeyCommand", "false"]);
    }
}

#[test]
fn agents_write_while_the_key_is_asked_and_a_change_meanwhile_is_not_approved() {
    for (meanwhile, outcome) in [("advance T001 ready", "ready"), ("edit T001 --title Other", "stale")] {
        let (vault, keys) = (Vault::empty(), Keys::new());
        let mut team = signing_team(&vault, &keys, "ed25519");
        keys.0.write("slow.sh", format!("#!/bin/sh\n'{BINARY}' {meanwhile} && exec ssh-keygen \"$@\"\n"));
        std::fs::set_permissions(keys.0.path("slow.sh"), PermissionsExt::from_mode(0o755)).unwrap();
        vault.git(&["init"]);
        vault.git(&["config", "gpg.ssh.program", keys.0.path("slow.sh").to_str().unwrap()]);
        let decided = team.editor.decide("approve", "WF001");
        assert_eq!(
            decided.map_or_else(|refusal| refusal["code"].clone(), |moved| moved["status"].clone()),
            outcome
        );
        assert_eq!(vault.faults(), CLEAN);
    }
}

#[test]
fn the_editor_is_told_that_a_slow_key_is_awaited() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = signing_team(&vault, &keys, "ed25519");
    keys.0.write("slow.sh", "#!/bin/sh\nsleep 1 && exec ssh-keygen \"$@\"\n");
    std::fs::set_permissions(keys.0.path("slow.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    vault.git(&["init"]);
    vault.git(&["config", "gpg.ssh.program", keys.0.path("slow.sh").to_str().unwrap()]);
    team.editor.decide("approve", "WF001").unwrap();
    assert_has(json!(team.editor.heard).to_string(), &["Waiting for your signature"]);
}

#[test]
fn sign_shows_and_signs_the_approvals_from_before() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = Team::approved(&vault, "manual");
    team.submit("T001");
    team.editor.decide("approve", "T001").unwrap();
    let key = keys.make("lead", "ed25519", "");
    approve_only(&vault, &keys, "lead");
    assert_eq!(vault.faults(), ["T001 unsigned_approval user", "WF001 unsigned_approval user"]);
    assert_eq!(team.free(), CLEAN);
    assert_has(vault.output(&mut with_key(&vault, &key, &["sign"])).stderr, &["Only the user"]);

    let shown = vault.at_terminal(with_key(&vault, &key, &["sign"]), 2);
    assert_has(
        shown,
        &["Keeps every column", "WF001: signed the plan approval", "T001: signed the review approval"],
    );
    assert_eq!(vault.faults(), CLEAN);
    assert_eq!(team.free(), ["T002", "T003"]);

    vault.replace("T002", "Write the table", "Write nothing");
    assert_eq!(team.held("T002", "ready"), "gate_required");
}

#[test]
fn signing_accepts_no_change_that_waits() {
    let (vault, keys) = (Vault::empty(), Keys::new());
    let mut team = Team::approved(&vault, "manual");
    team.revise(
        json!({ "update": [{ "id": "T002", "goal": "Write nothing" }], "add": [{ "title": "More" }] }),
    );
    let key = keys.make("lead", "ed25519", "");
    approve_only(&vault, &keys, "lead");
    assert_has(
        vault.at_terminal(with_key(&vault, &key, &["sign"]), 1),
        &["signed the plan", "waiting for approval"],
    );
    assert_eq!(vault.waiting(), ["T002 change", "T004 change"]);
    editor_with(&vault, &key).decide("reject", "WF001").unwrap();
    assert_has(vault.read("T002"), &["Write the table"]);
}
