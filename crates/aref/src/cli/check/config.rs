//! A project's settings: `aref.toml`, or `[tool.aref]` of `pyproject.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::baseline::{Identity, stem};
use crate::check::{Assumption, FaultKind, Finding};
use crate::ir::Position;
use crate::{Diagnostic, Session};

const PYPROJECT: &str = "pyproject.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub strict: bool,
    /// Once read, it is no longer relative to the file's folder.
    pub baseline: Option<PathBuf>,
    /// For every kernel that has such an input.
    pub assume: Vec<Condition>,
    /// By the name of the function.
    pub kernels: BTreeMap<String, KernelConfig>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KernelConfig {
    pub assume: Vec<Condition>,
    pub accept: Vec<Accepted>,
    pub effort: Option<NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Condition(pub Assumption);

impl TryFrom<String> for Condition {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error| error.to_string())
    }
}

/// The findings of one kind, on one buffer or barrier if it is named.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Accepted {
    pub kind: FaultKind,
    #[serde(default, deserialize_with = "accepted_name")]
    pub name: Option<String>,
    pub reason: Option<String>,
}

/// A name may be copied from a report, as `%tiles[0]`.
fn accepted_name<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    let name = String::deserialize(value)?;
    if !name.starts_with('%') {
        return Ok(Some(name));
    }
    let unnamed = || {
        D::Error::custom(format!(
            "'{name}' changes with each compilation; leave out the name"
        ))
    };
    stem(&name).map(Some).ok_or_else(unnamed)
}

impl Accepted {
    pub fn covers(&self, finding: &Finding, identity: &Identity) -> bool {
        self.kind == finding.fault.kind
            && self
                .name
                .as_ref()
                .is_none_or(|name| identity.names.contains(name))
    }
}

#[derive(Deserialize)]
struct Pyproject {
    tool: Option<Tools>,
}

#[derive(Deserialize)]
struct Tools {
    aref: Option<Config>,
}

impl Config {
    /// The nearest settings in the working directory or above it. In one folder, `aref.toml` comes first.
    pub fn find(session: &Session) -> Result<Self, Diagnostic> {
        for path in Self::places() {
            if let Some(config) = Self::read(session, &path)? {
                return Ok(config);
            }
        }
        Ok(Self::default())
    }

    /// The files that may hold them, the nearest first.
    pub fn places() -> Vec<PathBuf> {
        let here = std::env::current_dir().unwrap_or_default();
        let paths = here
            .ancestors()
            .flat_map(|folder| ["aref.toml", PYPROJECT].map(|name| folder.join(name)));
        paths.filter(|path| path.is_file()).collect()
    }

    /// `None` for a `pyproject.toml` without `[tool.aref]`.
    pub fn read(session: &Session, path: &Path) -> Result<Option<Self>, Diagnostic> {
        let mut config = if path.ends_with(PYPROJECT) {
            let project: Pyproject = parse(session, path)?;
            project.tool.and_then(|tools| tools.aref)
        } else {
            Some(parse::<Self>(session, path)?)
        };
        if let Some(config) = &mut config {
            config.baseline = config.baseline.as_ref().map(|it| path.with_file_name(it));
        }
        Ok(config)
    }
}

fn parse<T: DeserializeOwned>(session: &Session, path: &Path) -> Result<T, Diagnostic> {
    let source = session.files().load(path)?;
    toml::from_str(source.text()).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Diagnostic::error(error.message()).at(Position::new(&source, offset))
    })
}
