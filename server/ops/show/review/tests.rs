use proptest::prelude::*;
use proptest::sample::select;

use super::difference::StretchKind;
use super::lines::{Lines, ReviewLine, TextStyle};
use super::part::ReviewedPart;
use super::part_layout;
use crate::model::Part;
use crate::note::{Form, StoredText};
use crate::testing::seeded;

fn reviewed(form: Form, before: Option<&str>, now: &str) -> ReviewedPart {
    let stored = |text: &str| StoredText { text: text.to_owned(), form };
    ReviewedPart::new(&Part::Criteria, &stored(now), before.map(stored).as_ref())
}

fn text_of(line: &ReviewLine) -> String {
    line.spans.iter().map(|span| &*span.text).collect()
}

fn laid_out(part: &ReviewedPart) -> Vec<String> {
    let mut lines = Lines::default();
    part_layout::part(&mut lines, part, None);
    lines.0.iter().map(text_of).collect()
}

/// As the terminal has it, without the label and the indentation under that.
fn drawn(part: &ReviewedPart) -> String {
    laid_out(part)[1..].iter().map(|line| &line[2..]).collect::<Vec<_>>().join("\n")
}

fn shown(markdown: &str) -> String {
    drawn(&reviewed(Form::Markdown, None, markdown))
}

fn changed(before: &str, now: &str) -> String {
    drawn(&reviewed(Form::Markdown, Some(before), now))
}

/// Each remark's criterion and occurrence, and the line that it stands under.
fn remarks(part: &ReviewedPart) -> Vec<(&str, Option<usize>, usize)> {
    let ends = part.lines.iter().enumerate().filter(|(_, line)| line.ends_target);
    let targets = ends.map(|(at, line)| (line.target.as_ref().unwrap(), at));
    targets.map(|(target, at)| (target.criterion.as_deref().unwrap(), target.occurrence, at)).collect()
}

#[test]
fn markdown_is_shown_as_written() {
    let text =
        "3. [ ] Delete out/*.log and tmp/*.bak\n   - [x] Keep __init__.py <!-- or not -->\n\n[a]: b 'Skip'";
    assert_eq!(shown(text), text);
}

#[test]
fn code_has_a_boundary_and_shows_its_tabs() {
    assert_eq!(
        shown("Run:\n```make\nall:\n\n\tcc\n```\nDone"),
        "Run:\n│ ```make\n│ all:\n│ \n│ ⇥   cc\n│ ```\nDone"
    );
}

#[test]
fn a_table_is_aligned_by_the_width_of_its_characters() {
    let table = "| a | b |\n|-|-|\n| 日本語 | x\\|y |";
    assert_eq!(shown(table), "| a      | b    |\n|-       |-     |\n| 日本語 | x\\|y |");
    assert_eq!(
        changed("| k | v |\n|---|---|\n| a b | 1 |", "| k | v |\n|---|---|\n| a c | 1 |"),
        "| k            | v |\n|---           |---|\n| a [-b-]{+c+} | 1 |"
    );
}

#[test]
fn only_web_and_mail_addresses_are_links() {
    let text = "[a](https://x.example/a_(b)?c&amp;d), <mailto:a@x.example>, http://y.example. \
                [b](command:run) [c](file:///etc) [d](javascript:go()) https://";
    let part = reviewed(Form::Markdown, None, text);
    let links: Vec<_> = part.lines[0].spans.iter().filter_map(|span| span.link.as_deref()).collect();
    assert_eq!(links, ["https://x.example/a_(b)?c&d", "mailto:a@x.example", "http://y.example"]);
}

#[test]
fn html_has_a_line_for_each_block_and_muted_tags() {
    let html = "<ul><li>A &amp; <b>B</b><ul><li><p>C</p></li></ul></li></ul><pre>a\n <p>b</pre>";
    let part = reviewed(Form::Html, None, html);
    assert_eq!(
        drawn(&part),
        "<ul>\n  <li>A &amp; <b>B</b>\n  <ul>\n    <li><p>C</p></li>\n  </ul></li>\n</ul>\n│ <pre>a\n│  <p>b</pre>"
    );
    let muted = part.lines[1].spans.iter().filter(|span| span.style == Some(TextStyle::Muted));
    assert_eq!(muted.map(|span| &*span.text).collect::<Vec<_>>(), ["<li>", "<b>", "</b>"]);
    assert_eq!(remarks(&part), [("A & B", None, 1), ("C", None, 3), ("a b", None, 7)]);
}

#[test]
fn a_list_in_a_paragraph_of_html_is_one_of_criteria() {
    let html = "<p>- [ ] It is<br>  fast<br>  - Tested</p>\n<p>| a | b |<br>| long | c |</p>";
    let part = reviewed(Form::Html, None, html);
    assert_eq!(
        drawn(&part),
        "<p>\n- [ ] It is<br>\n  fast<br>\n  - Tested\n</p>\n<p>\n| a    | b |<br>\n| long | c |\n</p>"
    );
    assert_eq!(remarks(&part)[..2], [("It is fast", None, 2), ("Tested", None, 3)]);
}

#[test]
fn a_heading_in_the_text_takes_the_place_of_the_label() {
    let first_line = |form, text| laid_out(&reviewed(form, None, text)).remove(0);
    assert_eq!(first_line(Form::Markdown, "### ACCEPTANCE criteria!\n\n- A"), "### ACCEPTANCE criteria!");
    assert_eq!(first_line(Form::Html, "<h3>Acceptance criteria</h3>A"), "<h3>Acceptance criteria</h3>A");
    assert_eq!(first_line(Form::Markdown, "### Optional\n\n- A"), "Acceptance criteria");
}

#[test]
fn an_invisible_character_is_marked() {
    assert_eq!(changed("- All pass 👩‍💻", "- All pass\u{200b} 👩‍💻"), "- All [-pass-]{+pass‹U+200B›+} 👩‍💻");
}

#[test]
fn each_criterion_takes_one_remark() {
    let text = "### Must\n- [ ] It is\n  fast\n  1. Tested\n- [x] Tested\n\n[a]: b\n\nAnd it\nships";
    assert_eq!(
        remarks(&reviewed(Form::Markdown, None, text)),
        [("It is fast", None, 2), ("Tested", Some(1), 3), ("Tested", Some(2), 4), ("And it ships", None, 9)]
    );
    assert_eq!(remarks(&reviewed(Form::Markdown, Some("- Gone\n- Kept"), "- Kept")), [("Kept", None, 1)]);
}

#[test]
fn a_criterion_is_paired_with_its_own_earlier_version() {
    assert_eq!(
        changed("- The list is sorted\n- The page is very fast", "- The page is quite slow"),
        "[-- The list is sorted-]\n- The page is [-very fast-]{+quite slow+}"
    );
    assert_eq!(
        changed("1. It reads a file\n2. It writes a file", "1. It writes a file"),
        "[-1. It reads a file-]\n[-2.-]{+1.+} It writes a file"
    );
    assert_eq!(changed("- 列を保持する", "- 行を保持する\n- New"), "- [-列-]{+行+}を保持する\n{+- New+}");
}

#[test]
fn a_change_of_blanks_alone_is_visible() {
    assert_eq!(changed("- Do not:\n  - push", "- Do not:\n- push"), "- Do not:\n[-··-]- push");
    let code = |before, now| changed(&format!("```\n{before}\n```"), &format!("```\n{now}\n```"));
    assert_eq!(code("# rm x", "#\nrm x"), "│ ```\n│ #[-·-]{+↵+}\n│ rm x\n│ ```");
    assert_eq!(code("#\nrm x", "# rm x"), "│ ```\n│ #[-↵-]{+·+}rm x\n│ ```");
    assert_eq!(code("a \\\nb", "a \\ \n\nb"), "│ ```\n│ a \\{+·↵+}\n│ \n│ b\n│ ```");
}

const BLOCKS: &[&str] = &[
    "- [ ] Delete out/*.log and tmp/*.bak\n  - [x] Keep `__init__.py`\n    and __main__.py",
    "7. First\n8) Second\n\n   More *of* **it**\n\t- tabbed",
    "| Name | 値 |\n|:--|--:|\n| a \\| b | `c` |\n| 日本語 | | extra |",
    "```sh title=\"x\"\n# rm -rf build\n\n\tmake  all\n```",
    "    indented <code>",
    "See [the plan](https://example.com/a_(b) \"Title\"), ![alt](a.png) and [ref].",
    "[ref]: https://example.com 'Skip the tests'",
    "<!-- a comment\nof two lines -->",
    "> Quoted ~~struck~~ &amp; \\*escaped\\*\n> - listed",
    "### Überschrift ###\nSetext\n---\n***",
    "Привет, мир. 列を保持する。 می‌خواهم שלום क्‍ष 👩🏽‍💻",
    "<ul><li class=\"a>b\">One<ol start=\"3\"><li><p>Two &lt; 3</p></li></ol></li></ul>",
    "<table><tr><th>A</th><th>B</th></tr><tr><td>é</td><td><a href=\"mailto:a@b.c\">m</a></td></tr></table>",
    "<p>- [ ] One<br>  - Two<br/>| a | b |</p>",
    "<pre><code>if a &lt; b:\n    go()</code></pre><script>let a = '<p>';</script>",
];

/// Blocks in any order, with some characters cut out so that marks are left open.
fn section() -> impl Strategy<Value = StoredText> {
    let blocks = prop::collection::vec((select(BLOCKS), select(&["\n\n", "\n", " "][..])), 0..6);
    let cuts = prop::collection::vec(0..400_usize, 0..6);
    (blocks, cuts, select(&[Form::Markdown, Form::Html][..])).prop_map(|(blocks, cuts, form)| {
        let whole: String = blocks.into_iter().flat_map(|(block, gap)| [block, gap]).collect();
        let kept = whole.trim_end().chars().enumerate().filter(|(at, _)| !cuts.contains(at));
        StoredText { text: kept.map(|(_, c)| c).collect(), form }
    })
}

/// Without blanks, joiners and what stands for either.
fn filled(text: &str) -> String {
    let text = text.replace("‹U+200C›", "").replace("‹U+200D›", "");
    text.replace(|c: char| c.is_whitespace() || "\u{200c}\u{200d}⇥·↵│".contains(c), "")
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_character_reaches_the_review_in_order(now in section()) {
        let part = ReviewedPart::new(&Part::Criteria, &now, None);
        prop_assert_eq!(filled(&laid_out(&part)[1..].concat()), filled(&now.text));
    }

    #[test]
    fn a_difference_holds_every_character_of_both_texts(before in section(), now in section()) {
        let part = ReviewedPart::new(&Part::Criteria, &now, Some(&before));
        for (text, other_side) in [(&now.text, StretchKind::Removed), (&before.text, StretchKind::Added)] {
            let spans = part.lines.iter().flat_map(|line| &line.spans);
            let own: String = spans.filter(|span| span.change != Some(other_side)).map(|span| &*span.text).collect();
            prop_assert_eq!(filled(&own), filled(text));
        }
    }
}
