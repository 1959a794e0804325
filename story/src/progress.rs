//! What the reader has finished, in the form in which the browser keeps it.
//!
//! It is words with a space between them: the format's version, the lesson to go on with and its
//! step, and the path of each finished lesson and solved challenge.

const VERSION: &str = "1";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Progress {
    /// Empty if there is none to go on with.
    pub lesson: String,
    /// As it stands in an address.
    pub step: String,
    /// Each path has a space before it.
    finished: String,
}

impl Progress {
    /// `None` for another version's, which this one must neither trust nor overwrite.
    pub fn read(stored: &str) -> Option<Self> {
        let (mut words, mut progress) = (stored.split(' '), Self::default());
        words.next().filter(|&version| version == VERSION || stored.is_empty())?;
        progress.lesson += words.next().unwrap_or_default();
        progress.step += words.next().unwrap_or_default();
        words.for_each(|path| progress.add(path));
        Some(progress)
    }

    pub fn write(&self) -> String {
        format!("{VERSION} {} {}{}", self.lesson, self.step, self.finished)
    }

    /// `path` is a page's, such as `lesson/triggers` or `challenge/end-the-storm`.
    pub fn has_finished(&self, path: &str) -> bool {
        self.finished.split(' ').any(|finished| finished == path)
    }

    pub fn finish(&mut self, path: &str) {
        if !self.has_finished(path) {
            self.add(path);
        }
    }

    fn add(&mut self, path: &str) {
        self.finished += " ";
        self.finished += path;
    }
}
