//! The findings that a project knows of, kept in a file so that only new ones fail.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::check::{Finding, KernelReport};
use crate::cli::output::replaced_file;
use crate::render::printable;
use crate::{Diagnostic, Session};

/// Users store these files, so a change to [`Identity`] needs a new version, and a migration from each older one.
const VERSION: u32 = 1;

/// What makes two findings the same. It holds no line, path or hash, since those change while the fault stays.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Identity {
    pub kernel: String,
    /// As the JSON report spells it. It is text, so that a file with a later release's kinds still opens.
    pub kind: String,
    /// The ops of the culprits, sorted.
    ops: Vec<String>,
    /// The buffers and barriers, sorted.
    pub names: Vec<String>,
}

impl Identity {
    pub fn of(kernel: &KernelReport, Finding { fault, .. }: &Finding) -> Self {
        let origins = fault.culprits.iter().flat_map(|culprit| &culprit.origin);
        let barriers = fault.barriers.iter().map(|barrier| &barrier.name);
        let names = fault.buffers.iter().chain(barriers);
        Self {
            kernel: kernel.name.clone(),
            kind: serde_json::json!(fault.kind)
                .as_str()
                .unwrap_or_default()
                .into(),
            ops: sorted(origins.map(|origin| origin.op.clone())),
            names: sorted(names.filter_map(|name| stem(name))),
        }
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = format!("{} in @{}", self.kind, self.kernel);
        if !self.names.is_empty() {
            text += &format!(" on {}", self.names.join(", "));
        }
        f.write_str(&printable(&text))
    }
}

fn sorted(words: impl Iterator<Item = String>) -> Vec<String> {
    BTreeSet::from_iter(words).into_iter().collect()
}

/// `tiles.full` for `%tiles_14.full[2]`. The printer's numbers shift with every edit, and the slot with the counterexample.
pub(super) fn stem(name: &str) -> Option<String> {
    let name = name.trim_start_matches('%').split(['[', ' ', '#']).next()?;
    let (own, suffix) = name.split_at(name.find('.').unwrap_or(name.len()));
    let unnumbered = own.trim_end_matches(|it: char| it.is_ascii_digit());
    match unnumbered.strip_suffix('_') {
        Some(stem) if unnumbered != own => Some(format!("{stem}{suffix}")),
        _ if unnumbered.is_empty() => None,
        _ => Some(name.into()),
    }
}

/// How many findings of each identity one compilation of a kernel may have.
#[derive(Default)]
pub(super) struct Baseline {
    entries: BTreeMap<Identity, Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    identity: Identity,
    count: usize,
    /// For people who read the file. It is not compared.
    #[serde(default)]
    message: String,
}

#[derive(Serialize, Deserialize)]
struct File<Findings> {
    version: u32,
    findings: Findings,
}

impl Baseline {
    pub fn read(session: &Session, path: &Path) -> Result<Self, Diagnostic> {
        let source = session.files().load(path)?;
        let refuse = |problem: &dyn fmt::Display| {
            Diagnostic::error(format_args!(
                "cannot use the baseline '{}': {problem}",
                path.display()
            ))
        };
        // The version comes first, since a later one may spell its findings otherwise.
        let outline: File<serde::de::IgnoredAny> =
            serde_json::from_str(source.text()).map_err(|error| refuse(&error))?;
        if outline.version != VERSION {
            let version = outline.version;
            return Err(refuse(&format_args!(
                "it has format version {version}, and this aref reads {VERSION}"
            )));
        }
        let file: File<Vec<Entry>> =
            serde_json::from_str(source.text()).map_err(|error| refuse(&error))?;
        let mut baseline = Self::default();
        file.findings
            .into_iter()
            .for_each(|entry| baseline.allow(entry));
        Ok(baseline)
    }

    /// The baseline that writing to `path` would replace. Any other file is refused, so that it is not lost.
    pub fn read_former(session: &Session, path: &Path) -> Result<Self, Diagnostic> {
        let has_contents =
            replaced_file(path).is_some() && path.metadata().is_ok_and(|it| it.len() > 0);
        if !has_contents {
            return Ok(Self::default());
        }
        Self::read(session, path).map_err(|error| {
            error.with_hint(
                "--write-baseline replaces only a baseline; delete the file to start afresh",
            )
        })
    }

    pub fn to_json(&self) -> String {
        let findings: Vec<&Entry> = self.entries.values().collect();
        let file = File {
            version: VERSION,
            findings,
        };
        serde_json::to_string_pretty(&file).expect("it holds only text and numbers") + "\n"
    }

    /// Makes room for `findings`, which are all from one compilation of `kernel`.
    pub fn add<'a>(&mut self, kernel: &KernelReport, findings: impl Iterator<Item = &'a Finding>) {
        let mut counts = BTreeMap::<Identity, usize>::new();
        for finding in findings {
            let identity = Identity::of(kernel, finding);
            let count = counts.entry(identity.clone()).or_default();
            *count += 1;
            let message = finding.fault.message.clone();
            self.allow(Entry {
                identity,
                count: *count,
                message,
            });
        }
    }

    /// Takes over the entries of `former` whose kernels `is_kept` accepts.
    pub fn keep(&mut self, former: &Self, is_kept: impl Fn(&str) -> bool) {
        for entry in former.entries.values() {
            if is_kept(&entry.identity.kernel) {
                self.allow(entry.clone());
            }
        }
    }

    pub fn count(&self, identity: &Identity) -> usize {
        self.entries.get(identity).map_or(0, |entry| entry.count)
    }

    /// Its entries that allow more findings than `found` has.
    pub fn beyond<'a>(&'a self, found: &'a Self) -> impl Iterator<Item = &'a Identity> {
        let identities = self.entries.keys();
        identities.filter(|identity| self.count(identity) > found.count(identity))
    }

    pub fn len(&self) -> usize {
        self.entries.values().map(|entry| entry.count).sum()
    }

    fn allow(&mut self, entry: Entry) {
        match self.entries.get_mut(&entry.identity) {
            Some(known) => known.count = known.count.max(entry.count),
            None => _ = self.entries.insert(entry.identity.clone(), entry),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_stem_keeps_only_what_the_author_wrote() {
        let stems = ["%tiles_14[2]", "%rhs_20.empty[0]", "%k2", "%acc_", "%18[0]"].map(super::stem);
        let expected = [
            Some("tiles"),
            Some("rhs.empty"),
            Some("k2"),
            Some("acc_"),
            None,
        ];
        assert_eq!(stems.each_ref().map(Option::as_deref), expected);
    }
}
