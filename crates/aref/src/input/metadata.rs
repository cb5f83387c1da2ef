//! What Triton records about a kernel that it has compiled. Its cache and tritonparse's logs both hold it.

use std::fmt::{self, Display};

use aref_dialects::Release;
use serde_json::Value;

/// The settings that tell one compilation of a function from another.
const CONFIGURATION: [&str; 4] = ["num_warps", "num_ctas", "num_stages", "shared"];

/// It displays as `matmul[sm90, num_warps=4, num_ctas=1, num_stages=3, shared=49152]`.
#[derive(Clone, Debug)]
pub(crate) struct KernelMetadata {
    pub function: String,
    pub configuration: String,
    /// `None` if it is not one that is supported.
    pub release: Option<Release>,
}

impl KernelMetadata {
    /// `None` unless `json` is such a record.
    pub fn of(json: &Value) -> Option<Self> {
        json.get("num_warps")?;
        let mut settings = Vec::from_iter(json["arch"].as_str().map(String::from));
        for key in CONFIGURATION {
            settings.extend(json[key].as_u64().map(|value| format!("{key}={value}")));
        }
        Some(Self {
            function: json["name"].as_str()?.into(),
            configuration: settings.join(", "),
            release: json["triton_version"]
                .as_str()
                .and_then(|version| version.parse().ok()),
        })
    }

    /// That of the file at `path` in Triton's cache, from the JSON file of the same name.
    #[cfg(feature = "cli")]
    pub fn beside(path: &std::path::Path, files: &super::FilePool) -> Option<Self> {
        // Opening a pipe could block.
        let path = Some(path.with_extension("json")).filter(|path| path.is_file())?;
        Self::of(&serde_json::from_str(files.load(path).ok()?.text()).ok()?)
    }
}

impl Display for KernelMetadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.function, self.configuration)
    }
}
