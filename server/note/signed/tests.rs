use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{HashAlg, LineEnding, PrivateKey};

use crate::model::approvers::{Approvers, NAMESPACE};
use crate::note::{Document, Fingerprint};
use crate::testing::seeded;

/// The metadata, then a rejection, then the approval that is signed.
fn blocks(words: &str) -> Value {
    let covers =
        |words: &str| json!([{ "id": "A", "fingerprints": { "#goal": Fingerprint::v1(words).to_string() } }]);
    let decision = |kind: &str, status: &str, at: &str, words: &str| {
        let details = json!({ "gate": "review", "from": "review", "mode": "manual", "task": "A", "covers": covers(words) });
        json!({ "type": kind, "actor": "user", "at": at, "status": status, "nodeId": null, "details": details })
    };
    json!([
        { "notedAgent": true, "type": "task", "id": "A", "workflowId": "W", "status": "verified", "createdAt": "2026-01-01T00:00:00Z" },
        decision("GateRejected", "blocked", "2026-01-02T00:00:00Z", "earlier"),
        decision("GateApproved", "verified", "2026-01-03T00:00:00Z", words),
    ])
}

fn last_message(blocks: &Value) -> String {
    let sections = blocks.as_array().unwrap().iter().enumerate().map(|(at, block)| {
        let heading = if at == 0 { "Agent Metadata" } else { "Event Decision" };
        format!("## {heading}\n\n```json\n{block}\n```\n\n")
    });
    let text: String = sections.collect();
    let note = Document::read("task-A.md", &text).unwrap().note();
    note.signed_messages().last().map(|(_, message)| message).unwrap_or_default()
}

fn tamperings() -> Vec<(String, Value)> {
    let of_note = [("id", "B"), ("workflowId", "V"), ("type", "run"), ("createdAt", "2026-01-01T00:00:01Z")];
    let of_event = [
        ("type", "StateRepaired"),
        ("actor", "cli"),
        ("at", "2027-01-01T00:00:00Z"),
        ("status", "done"),
        ("nodeId", "B"),
        ("details/gate", "plan"),
        ("details/from", "running"),
        ("details/mode", "autonomous"),
        ("details/task", "B"),
        ("details/covers", "none"),
        ("details/covers/0/id", "B"),
        ("details/covers/0/fingerprints/#goal", &Fingerprint::v1("\0other").to_string()),
    ];
    let mut all: Vec<_> = of_note.iter().map(|(key, value)| (format!("/0/{key}"), json!(value))).collect();
    for event in [1, 2] {
        all.extend(of_event.iter().map(|(key, value)| (format!("/{event}/{key}"), json!(value))));
    }
    // This takes the rejection out of the log.
    all.push(("/1".to_owned(), json!({})));
    all
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_signature_fits_nothing_but_what_was_signed(seed: [u8; 32], words in "[a-z ]{1,20}", (place, value) in select(tamperings())) {
        let key = PrivateKey::from(Ed25519Keypair::from_seed(&seed));
        let approvers = Approvers::new(vec![key.public_key().clone()]);
        let mut blocks = blocks(&words);
        let message = last_message(&blocks);
        let armoured = key.sign(NAMESPACE, HashAlg::Sha512, message.as_bytes()).unwrap().to_pem(LineEnding::LF).unwrap();
        let signature: String = armoured.lines().filter(|line| !line.starts_with("-----")).collect();
        prop_assert!(approvers.have_signed(&message, &signature));

        *blocks.pointer_mut(&place).unwrap() = value;
        prop_assert!(!approvers.have_signed(&last_message(&blocks), &signature), "{place}");
    }
}
