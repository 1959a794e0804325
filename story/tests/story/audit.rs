//! The audit can fail: a small, sound lesson is broken in each way that it should catch.

use partiscope_story::audit::Edition;

use crate::support::assert_none;

const SCENARIO: &str = r#"version = 1
duration = "10s"
topics.orders.partitions = 2
groups.billing.members = ["A", "B"]
actions = [{ at = "2s", stop = "B" }]
expect.groups.billing.rebalances = 1
"#;

const CONTROL: &str =
    r#"what_if = [{ id = "size", set = "topics.orders.partitions", values = [2, 4], start = 2 }]"#;
const CLAIM: &str = r#"proves."B leaves" = "end.count.LeaveGroup == 1""#;

const SCRIPT: &str = r#"show = ["stage"]
figures = ["moved"]
what_if = [{ id = "size", set = "topics.orders.partitions", values = [2, 4], start = 2 }]
steps = [
  { id = "calm", at = "1s" },
  { id = "leaves", at = { event = "LeaveGroup" }, focus = ["B"] },
]
when.small = "set.size == 2"
proves."B leaves" = "end.count.LeaveGroup == 1"
"#;

const TEXT: &str = "# Leaving
B leaves.
> Close the consumer.
## calm: Calm
How many partitions will move?
- [small] One
- [otherwise] Two
> Those of B.
## leaves: B leaves
It leaves {now.paused} unread.
## labels
size: Partitions
";

/// A file, what to replace in it and with what, and the words that must then be reported.
type Breakage = (&'static str, &'static str, &'static str, &'static str);

fn edited(file: &str, from: &str, to: &str) -> Result<Edition, String> {
    Edition::read(&|name| {
        let text = match name {
            "scenario.toml" => SCENARIO,
            "lesson.toml" => SCRIPT,
            _ => TEXT,
        };
        assert!(name != file || text.contains(from), "{file} has no `{from}`");
        Ok(if name == file { text.replace(from, to) } else { text.to_owned() })
    })
}

fn assert_reported(breakages: &[Breakage]) {
    assert_none(breakages.iter().filter_map(|&(file, from, to, wanted)| {
        let report =
            edited(file, from, to).map_or_else(|error| error, |edition| edition.audit().join("; "));
        (!report.contains(wanted)).then(|| format!("wanted `{wanted}`, got `{report}`"))
    }));
}

#[test]
fn the_unbroken_lesson_passes() {
    assert_none(edited("", "", "").unwrap().audit());
}

#[test]
fn faults_in_the_script_are_caught() {
    let file = "lesson.toml";
    assert_reported(&[
        (file, "Group == 1", "Group == 2", "\"B leaves\" is false: end.count.LeaveGroup is"),
        (file, "end.count.LeaveGroup", "end.nonsense", "\"B leaves\": "),
        (file, CLAIM, "", "the lesson proves nothing"),
        (file, CONTROL, "", "the lesson has no \"what if\" control"),
        (file, "\"moved\"", "\"evictions\"", "the control `size` changes none"),
        (file, "start = 2", "start = 4", "`start` differs from what the scenario file says"),
        (file, "[2, 4]", "[2, 4, -1]", "(with size=-1)"),
        (file, "[\"B\"]", "[\"Z\"]", "`Z` cannot be in focus"),
        (file, "\"LeaveGroup\"", "\"crashed\"", "the event of step `leaves` does not happen"),
        (file, "{ event = \"LeaveGroup\" }", "\"1s\"", "`leaves` does not move the clock"),
        ("scenario.toml", "rebalances = 1", "rebalances = 7", "rebalances: expected 7, got 1"),
    ]);
}

#[test]
fn faults_in_the_text_are_caught() {
    let question = "- [small] One\n- [otherwise] Two\n";
    assert_reported(&[
        ("ko.md", "> Close the consumer.\n", "", "ko.md: it must open with"),
        ("ko.md", "## leaves:", "## goes:", "ko.md: its sections are not the lesson's steps"),
        ("ko.md", "It leaves", "[small] It leaves", "ko.md: its lines and [tags] differ"),
        ("ko.md", "size: Partitions", "", "ko.md: no label for `size`"),
        ("en.md", question, "", "en.md: no step asks a question"),
        ("en.md", "now.paused", "now.nonsense", "en.md: line 10: "),
        ("en.md", "now.paused", "now.paused|one", "as `{fact|noun|nouns}`"),
        ("en.md", "[small]", "[tiny]", "en.md: line 6: `[when]` has no condition `tiny`"),
        ("en.md", "It leaves", "[small] It leaves", "no caption that holds (with size=4)"),
        ("en.md", "[otherwise] Two", "[small] Two", "one right choice (it has 2)"),
        ("en.md", "[otherwise] Two", "Two", "(it has 0) and an explanation (with size=4)"),
        ("en.md", "> Those of B.\n", "", "(it has 1) and an explanation"),
    ]);
}

#[test]
fn an_error_in_a_file_names_the_file_the_line_and_the_cause() {
    let script = "lesson.toml";
    let errors = [
        (script, "figures", "figurs", 2, "`figures`"),
        (script, "\"stage\"", "\"stag\"", 1, "stage"),
        (script, "start = 2", "start = 3", 3, "one of `values`"),
        (script, "id = \"size\"", "id = \"lang\"", 3, "a name that addresses do not use"),
        (script, "id = \"calm\"", "id = \"now\"", 5, "the id `now` is taken"),
        (script, "\"1s\"", "\"1s\", lead = \"lanes\"", 5, "`show` does not list \"lanes\""),
        (script, "\"1s\"", "\"1s\", sides = [\"x\"]", 5, "no variant `x`"),
        (script, "\"LeaveGroup\"", "\"LeaveGrop\"", 6, "`LeaveGroup`"),
        (script, "size == 2", "size = 2", 8, "is not a comparison"),
        ("scenario.toml", "duration", "duraton", 2, "`duration`"),
        ("ko.md", "## calm: Calm", "## Calm", 4, "`## step-id: Heading`"),
        ("en.md", "size: Partitions", "size", 12, "`name: Label`"),
    ];
    assert_none(errors.into_iter().filter_map(|(file, from, to, line, cause)| {
        let error =
            edited(file, from, to).map_or_else(|error| error, |edition| edition.audit().join("; "));
        let named = error.starts_with(&format!("{file}: line {line}: ")) && error.contains(cause);
        (!named).then(|| format!("wanted {file}, line {line} and {cause}, got `{error}`"))
    }));
}
