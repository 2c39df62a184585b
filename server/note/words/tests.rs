use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::note::StoredText;
use crate::testing::seeded;

fn of(markup: &str) -> Option<Fingerprint> {
    fingerprint(markup, if markup.starts_with("<") { Form::Html } else { Form::Markdown })
}

#[test]
fn formatting_is_no_change() {
    let groups: &[&[&str]] = &[
        &[
            "- [ ] Keep *every* column\n- [ ] See [the docs](https://a.example/x)",
            "* [x] Keep _every_\r\n  column\r\n\r\n* [X] See [the docs][d]\r\n\r\n[d]: https://a.example/x",
            "1. Keep **every** `column`\n1. See [the docs](<https://a.example/x>)\n\n---",
            "<p>- [x] Keep every column<br>- [ ] See <a target=_blank href='https://a.example/x'>the docs</a></p>",
            "<ul data-type=\"taskList\"><li data-checked=\"true\"><label><input type=\"checkbox\" checked><span></span></label>\
             <div><p>Keep&nbsp;<em>every</em> column</p></div></li><li>See <a href=\"https://a.example/x\">the docs</a></li></ul>",
        ],
        &["a < b & Vec<u8>", "a &lt; b \\& Vec&lt;u8>", "<p>a &lt; b &amp; Vec&lt;u8&gt;</p>"],
        &[
            "At https://a.example",
            "At <https://a.example>",
            "<p>At <a href=\"https://a.example\">https://a.example</a></p>",
        ],
        &["caf\u{e9} 日本語の文", "cafe\u{301} 日本語\nの文"],
        &["```js\nconst f = x=>'a'\n```", "~~~js\nconst f = (x) => \"a\";\n~~~"],
        &[
            "|a|b|\n|-|-|\n|1|2|",
            "| a   | b   |\n| --- | --- |\n| 1   | 2   |",
            "<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>",
        ],
        &["", " \n---\n", "<p></p>"],
    ];
    for group in groups {
        for markup in *group {
            assert_eq!(of(markup), of(group[0]), "{markup}");
        }
    }
}

#[test]
fn anything_that_is_said_is_a_change() {
    let texts = [
        "- Keep it",
        "- keep it",
        "- Keep it.",
        "- Keepit",
        "- ~~Keep it~~",
        "- Keep ~~it~~",
        "- Keep it <!-- or not -->",
        "- Keep it <!-- or do -->",
        "- Keep [it](a)",
        "- Keep [it](b)",
        "- Keep [it](b 'really')",
        "- Keep it<u8>",
        "- Keep it<u16>",
        "<p hidden>Keep it</p>",
        "<p style=\"text-decoration: line-through\">Keep it</p>",
        "```sh\nrm -r /tmp/x\n```",
        "```sh\nrm -r / tmp/x\n```",
        "```diff\n- x\n```",
        "```diff\n+ x\n```",
        "```js\nif (a) b\n```",
        "```js\nif (!a) b\n```",
    ];
    let distinct: std::collections::HashSet<_> = texts.iter().map(|text| of(text)).collect();
    assert_eq!(distinct.len(), texts.len());
}

/// Released fingerprints must never change.
#[test]
fn version_1_is_the_hash_of_the_words() {
    let hash = "v1:c8687a08aa5d6ed2044328fa6a697ab8e96dc34291e8c2034ae8c38e6fcc6d65";
    assert_eq!(of("- a\n- *b*").unwrap().to_string(), hash);
}

const WORDS: &[&str] = &["keep", "Größe", "42", "a_b", "x<3", "R&D", "(why)", "don't", "語", "50%", "a/b.rs"];

/// A list, in one of many styles. `style` is used up as it goes.
fn styled(items: &[Vec<&str>], mut style: u64) -> String {
    let mut next = |options: &[&'static str]| {
        style = style.rotate_right(7).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        options[(style >> 32) as usize % options.len()]
    };
    let bullet = next(&["- ", "* ", "+ ", "1. "]);
    let newline = next(&["\n", "\r\n"]);
    let mut text = String::new();
    for item in items {
        text += &format!("{bullet}{}", next(&["", "[ ] ", "[x] "]));
        for word in item {
            let mark = next(&["", "", "*", "__", "`"]);
            text += &format!("{mark}{word}{mark}{}", next(&[" ", " ", "\n   "]));
        }
        text = text.trim_end().to_owned() + next(&["\n", "\n\n"]);
    }
    text.replace('\n', newline)
}

fn both_forms(markdown: String) -> [Option<Fingerprint>; 2] {
    let stored = StoredText { text: markdown, form: Form::Markdown };
    [Form::Markdown, Form::Html].map(|form| fingerprint(&stored.markup_in(form), form))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn only_the_words_count(
        items in prop::collection::vec(prop::collection::vec(select(WORDS), 1..6), 1..5),
        styles: [u64; 2],
        places: [Index; 2],
        other in select(WORDS),
    ) {
        let [original, _] = both_forms(styled(&items, styles[0]));
        prop_assert_eq!(both_forms(styled(&items, styles[1])), [original; 2]);

        let mut changed = items.clone();
        let word = places[1].get_mut(&mut changed[places[0].index(items.len())]);
        *word = if *word == other { "other" } else { other };
        prop_assert!(!both_forms(styled(&changed, styles[1])).contains(&original));
    }
}
