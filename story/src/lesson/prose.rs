//! Reads a lesson's text in one language.

use partiscope_sim::document::Error;

use crate::text::Rich;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose {
    pub title: String,
    pub summary: String,
    /// What to do in production.
    pub takeaway: String,
    pub passages: Vec<Passage>,
    labels: Vec<(String, String)>,
}

/// The text of one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub step: String,
    pub heading: String,
    pub lines: Vec<Line>,
    /// In place of `lines`: a caption with nothing left to choose or fill in.
    pub finished: Option<Rich>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub number: usize,
    pub role: Role,
    /// The name in square brackets: a condition, `otherwise` or `missing`.
    pub tag: Option<String>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Caption,
    /// One answer to a question.
    Choice,
    /// Shown once the question is answered.
    Explanation,
}

impl Prose {
    pub fn read(markdown: &str) -> Result<Self, Error> {
        let mut prose = Self::default();
        let mut in_labels = false;
        for (number, text) in
            (1..).zip(markdown.lines().map(str::trim)).filter(|(_, text)| !text.is_empty())
        {
            let pair = |text: &str, form: &str| match text.split_once(": ") {
                Some((key, value)) => Ok((key.to_owned(), value.trim().to_owned())),
                None => Err(Error::new(Some(number), format!("write this line as `{form}`"))),
            };
            if text == "## labels" {
                in_labels = true;
            } else if let Some(heading) = text.strip_prefix("## ") {
                let (step, heading) = pair(heading, "## step-id: Heading")?;
                prose.passages.push(Passage { step, heading, lines: Vec::new(), finished: None });
                in_labels = false;
            } else if in_labels {
                prose.labels.push(pair(text, "name: Label")?);
            } else if let Some(passage) = prose.passages.last_mut() {
                passage.lines.push(Line::read(number, text));
            } else if let Some(title) = text.strip_prefix("# ") {
                title.clone_into(&mut prose.title);
            } else if let Some(takeaway) = text.strip_prefix("> ") {
                takeaway.clone_into(&mut prose.takeaway);
            } else {
                text.clone_into(&mut prose.summary);
            }
        }
        Ok(prose)
    }

    pub fn passage(&self, step: &str) -> Option<&Passage> {
        self.passages.iter().find(|passage| passage.step == step)
    }

    /// The name of a variant, a control (`<id>`) or one of its stops (`<id>.<value>`).
    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.iter().find(|(known, _)| known == key).map(|(_, label)| label.as_str())
    }
}

impl Passage {
    pub fn asks(&self) -> bool {
        self.lines.iter().any(|line| line.role == Role::Choice)
    }
}

impl Line {
    fn read(number: usize, text: &str) -> Self {
        let (role, text) = match text.split_at_checked(2) {
            Some(("- ", rest)) => (Role::Choice, rest),
            Some(("> ", rest)) => (Role::Explanation, rest),
            _ => (Role::Caption, text),
        };
        match text.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
            Some((tag, text)) => {
                Self { number, role, tag: Some(tag.to_owned()), text: text.to_owned() }
            }
            None => Self { number, role, tag: None, text: text.to_owned() },
        }
    }
}
