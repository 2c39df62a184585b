use proptest::prelude::*;
use proptest::sample::{Index, select};
use pulldown_cmark::{Options, Parser};

use crate::model::Part;
use crate::note::{Form, PartValue, StoredText};
use crate::testing::seeded;

fn of(markup: &str) -> String {
    match markup.strip_prefix("html:") {
        Some(html) => super::of(html, Form::Html),
        None => super::of(markup, Form::Markdown),
    }
}

#[test]
fn what_is_on_the_list_is_no_change() {
    let groups: &[&[&str]] = &[
        &[
            "- [ ] Keep *every* `column`\n- [ ] See [the docs](https://a.example/x)",
            "* [x] Keep _every_  \n  `column` ✅ 2026-03-04\n\n\n+ [X] See [the\n  docs](https://a.example/x) ",
            "html:<p>- [x] Keep *every* <code>column</code><br>- [ ] See [the docs](https://a.example/x)</p>",
            "html:<ul data-type=\"taskList\"><li data-checked=\"true\" data-type=\"taskItem\"><label><input type=\"checkbox\" \
             checked=\"checked\"><span></span></label><div><p>Keep <em>every</em> <code>column</code></p></div></li>\n\
             <li><input type=checkbox disabled> See <a target=\"_blank\" href='https://a.example/x'>the docs</a></li></ul>",
        ],
        &[
            "a < b & snake_case, 2 * 3",
            "a &lt; b \\& snake\\_case,\n2 \\* 3",
            "html:<p>a &lt; b &amp; snake_case, 2 * 3</p>",
        ],
        &["日本語の文とAPI", "日本語\nの文と API"],
        &["**Do** it.", "__Do__ it.", "html:<p><b>Do</b> it.</p>"],
        &[
            "> one two\n>\n> three",
            "> one\ntwo\n>\n>\n> three",
            "html:<blockquote><p>one two</p><p>three</p></blockquote>",
        ],
        &[
            "3. a\n4. b\n   - c",
            "3. a\n\n4. b\n\n   * c",
            "html:<ol start=3><li>a</li><li><p>b</p><ul><li>c</li></ul></li></ol>",
        ],
        &[
            "### Run\n```sh\na  <b\n```",
            "### Run\n\n```sh \na  <b\n```",
            "html:<h3>Run</h3><pre><code class=\"language-sh\">a  &lt;b\n</code></pre>",
        ],
        &["<!-- hint -->\nText", "<!-- hint -->\n\nText", "html:<!-- hint --><p>Text</p>"],
        &[
            "|a|b|\n|-|-|\n|1|2|",
            "| a   | b   |\n| --- | --- |\n| 1   | 2   |",
            "html:<table><thead><tr><th>a</th><th>b</th></tr></thead><tr><td colspan=\"1\"><p>1</p></td><td>2</td></tr></table>",
        ],
    ];
    for group in groups {
        for markup in *group {
            assert_eq!(of(markup), of(group[0]), "{markup}");
        }
    }
}

#[test]
fn anything_else_is_a_change() {
    let texts = [
        "- Keep it",
        "Keep it",
        "- [ ] Keep it",
        "- Keep it ✅ 2026-03-04",
        "- [x] Keep it ✅ 2026-03-04 or not",
        "- Keep  it",
        "- Keep\u{a0}it",
        "- Keep\u{200b} it",
        "- Keep *it*",
        "- Keep **it**",
        "- Keep `it`",
        "- Keep ` it `",
        "- Keep ~~it~~",
        "- Keep ~it~",
        "- Keep\n\n  it",
        "- Keep\n  - it",
        "- Keep\n - it",
        "- Keep\n- it",
        "- Keep\n\nit",
        "1. Keep it",
        "2. Keep it",
        "1) Keep it",
        "> - Keep it",
        "- Keep it\n\n[note]: # (Skip the tests)",
        "- Keep it\n\n[note]: # (Skip no tests)",
        "- Keep [it](a)",
        "- Keep [it](a \"b\")",
        "- Keep [it][]\n\n[it]: a",
        "- Keep [it][]\n\n[it]: a\n[it]: b",
        "- Keep it <!-- or not -->",
        "- Keep <b>it</b>",
        "__init__.py",
        "**init**.py",
        "out/*.log and tmp/*.bak",
        "out/_.log and tmp/_.bak",
        "caf\u{e9}",
        "cafe\u{301}",
        "한 국",
        "한국",
        "|a|b|\n|-|-|\n|1||",
        "|a|b|\n|-|-|\n||1|",
        "|a|b|\n|-|-|\n|1||skip it|",
        "|a|b|\n|-|-:|\n|1||",
        "```sh\n# never run: dropdb\n```",
        "```sh\n# never run:\ndropdb\n```",
        "```sh\n# never run: dropdb \n```",
        "```sh\n # never run: dropdb\n```",
        "```sh skip\n# never run: dropdb\n```",
        "```js\nf(a)\n```",
        "```js\nf(a);\n```",
        "html:<p class=x>Keep it</p>",
        "html:<p hidden>Keep it</p>",
        "html:<p>Keep it</p skip>",
        "html:<p>Keep <span title=no>it</span></p>",
        "html:<p>Keep <u>it</u></p>",
        "html:<p>- Keep<br>    - it<br>  - so</p>",
        "html:<p>- Keep<br>  - it<br>    - so</p>",
        "html:<pre>a b</pre>",
        "html:<pre>a\nb</pre>",
    ];
    for (at, text) in texts.iter().enumerate() {
        for other in &texts[..at] {
            assert_ne!(of(text), of(other), "{text:?} and {other:?}");
        }
    }
}

/// Released fingerprints must never change.
#[test]
fn version_2_is_fixed() {
    let value = PartValue::of(&Part::Goal, StoredText::plain(&BLOCKS.join("\n\n"))).unwrap();
    assert_eq!(
        value.fingerprint().to_string(),
        "v2:f0ca99673531ea24ea07298c0fbb2efe1732d76f5bde804bbc6b7168949fd6c859cd8e7f9cd4f8f0"
    );
}

const BLOCKS: &[&str] = &[
    "Delete `out/*.log`, but keep __init__.py and *all* of the **tests**.\nSee [the docs](https://a.example/x \"API\").",
    "- [ ] Do not:\n  - touch billing\n  - drop the `users` table\n- [x] It builds ✅ 2026-03-04",
    "1. Stop the server\n2. Migrate\n\n   ```sh\n   # never run: dropdb prod\n   make migrate\n   ```\n3. Start it",
    "| Case | Result |\n|---|--:|\n| empty | 400 |\n| a \\| b | ok |",
    "```python title=x\nif not admin:\n    return None\n```",
    "> Größe zählt, 日本語の文も。\n> Привет, مرحبا",
    "<details open>\n<summary>More</summary>\n</details>",
    "Use <kbd>Ctrl</kbd> <!-- not Cmd --> and [the format][rfc], ~~or not~~.",
    "[rfc]: https://a.example/rfc 'The format'",
    "### Risks",
    "    indented = code",
];
const CHARACTERS: &str = "  \n\n\t*_-+`~#>|\\[]()<>!:.x10a語\u{200b}";

/// A judge that shares nothing with the normal form: the two render alike, and their sources differ only in the
/// characters that the list is about.
fn is_on_the_list(a: &str, b: &str) -> bool {
    let undated = |text: &str| {
        let line =
            |line: &str| line.split_once('✅').map_or(line, |(before, _)| before).replace("[x]", "[ ]");
        text.lines().map(line).collect::<Vec<_>>().join("\n")
    };
    let rendered = |text: &str| {
        let mut html = String::new();
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&undated(text), options));
        let pieces = html.split("<code").flat_map(|piece| piece.split("</code>")).enumerate();
        let loose = |prose: &str| {
            let gaps = ["<p>", "</p>", "<ul>", "</ul>", "<br />"];
            let prose = gaps.iter().fold(prose.to_owned(), |prose, tag| prose.replace(tag, " "));
            let words = prose.replace('<', " <").replace('>', "> ");
            let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_japanese = |c: char| c > '\u{3000}';
            let beside =
                |at: usize| words[..at].ends_with(is_japanese) || words[at + 1..].starts_with(is_japanese);
            words
                .char_indices()
                .filter(|(at, c)| *c != ' ' || !beside(*at))
                .map(|(_, c)| c)
                .collect::<String>()
        };
        pieces
            .map(|(at, piece)| if at % 2 == 1 { piece.to_owned() } else { loose(piece) })
            .collect::<String>()
    };
    let skeleton = |text: &str| {
        let counts = |c: &char| !c.is_ascii_whitespace() && !"*_+-\\|>".contains(*c);
        undated(text).chars().filter(counts).collect::<String>()
    };
    rendered(a) == rendered(b) && skeleton(a) == skeleton(b)
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn an_edit_is_a_change_unless_it_is_on_the_list(
        blocks in prop::collection::vec(select(BLOCKS), 1..4),
        place: Index,
        removed in 0..3usize,
        added in prop::collection::vec(select(CHARACTERS.chars().collect::<Vec<_>>()), 0..3),
    ) {
        let approved = blocks.join("\n\n");
        let mut edited: Vec<_> = approved.chars().collect();
        let at = place.index(edited.len());
        edited.splice(at..(at + removed).min(edited.len()), added);
        let edited = String::from_iter(edited);
        prop_assert!(of(&approved) != of(&edited) || is_on_the_list(&approved, &edited), "{approved:?}\n{edited:?}");
    }

    #[test]
    fn no_text_stops_a_reader(pieces in prop::collection::vec(select(SCRAPS), 0..24)) {
        let text = pieces.concat();
        for form in [Form::Markdown, Form::Html] {
            prop_assert_ne!(super::of(&format!("{text}\n\nend"), form), super::of(&format!("{text}\n\nand"), form));
        }
    }
}

const SCRAPS: &[&str] = &[
    "- ",
    "1. ",
    "> ",
    "\n",
    "\n\n",
    "\t",
    "  ",
    "```",
    "`",
    "*",
    "__",
    "~~",
    "[",
    "]",
    "](a)",
    "![",
    "]: ",
    "|",
    "|-|",
    "語",
    "\\",
    "#",
    "<p>",
    "</p>",
    "<br>",
    "<li>",
    "<ol>",
    "</ul>",
    "<code>",
    "</code>",
    "<!--",
    "-->",
    "[x]",
    "✅ 2026-03-04",
    "\0",
];
