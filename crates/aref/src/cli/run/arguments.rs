//! From the words of a command line to a launch.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::flags::Flags;
use crate::execute::{Array, DataType, Launch, Window};

/// Where one of a launch's arrays came from.
pub(super) struct Origin {
    /// What its output is called.
    pub name: OsString,
    /// The file that it was read from, with all links followed.
    pub file: Option<PathBuf>,
}

impl Origin {
    /// A pipe cannot.
    pub fn can_be_read_again(&self) -> bool {
        self.file.as_deref().is_none_or(Path::is_file)
    }
}

pub(super) struct Arguments {
    pub launch: Launch,
    /// One for each array of the launch.
    pub origins: Vec<Origin>,
}

impl Arguments {
    pub fn read(flags: &Flags) -> Result<Self, String> {
        let mut arguments = Self {
            launch: Launch::new(flags.grid),
            origins: Vec::new(),
        };
        for path in &flags.arrays {
            let added = arguments.add_file(path);
            added.map_err(|problem| format!("cannot read '{}': {problem}", path.display()))?;
        }
        for (position, word) in flags.arguments.iter().enumerate() {
            let pushed = arguments.push(position, word);
            pushed.map_err(|problem| {
                format!(
                    "cannot read argument {position}, '{}': {problem}",
                    word.display()
                )
            })?;
        }
        Ok(arguments)
    }

    fn push(&mut self, position: usize, word: &OsStr) -> Result<(), String> {
        let text = word.to_str().unwrap_or_default();
        if let Ok(integer) = text.parse::<i128>() {
            self.launch.push_int(integer);
        } else if let Ok(float) = text.parse() {
            self.launch.push_float(float);
        } else if let Ok(flag) = text.to_ascii_lowercase().parse::<bool>() {
            self.launch.push_int(flag);
        } else if let Some((fill @ ("random" | "zeros"), description)) = text.split_once(':') {
            self.launch
                .push_array(generate(fill, description, position)?);
            self.origins.push(Origin {
                name: format!("arg{position}.npy").into(),
                file: None,
            });
        } else if let Some((path, window)) = split_window(text) {
            let window =
                parse_window(window).ok_or("expected a window such as @64 or @0[30:128,100:1]")?;
            let array = self.add_file(path)?;
            self.launch.push_window(array, window);
        } else {
            let array = self.add_file(word.as_ref())?;
            self.launch.push_window(array, Window::default());
        }
        Ok(())
    }

    /// A file that is named twice is one array, as a tensor that is passed twice is.
    fn add_file(&mut self, path: &Path) -> Result<usize, String> {
        let reader = File::open(path).map_err(|error| error.to_string())?;
        let file = Some(fs::canonicalize(path).unwrap_or_else(|_| path.into()));
        let name = path.file_name().unwrap_or_default();
        let is_same = |origin: &Origin| origin.file == file && origin.name == name;
        if let Some(index) = self.origins.iter().position(is_same) {
            return Ok(index);
        }
        let array = Array::read_npy(reader).map_err(|error| error.to_string())?;
        self.origins.push(Origin {
            name: name.into(),
            file,
        });
        Ok(self.launch.add_array(array))
    }
}

/// `description` is such as `f16[256,448]`, with or without `:SEED`. The seed is otherwise the argument's position.
fn generate(fill: &str, description: &str, position: usize) -> Result<Array, String> {
    let parse = || {
        let (data_type, sizes, rest) = split_list(description)?;
        let shape: Option<Vec<usize>> = sizes.map(|size| size.parse().ok()).collect();
        let seed = match rest {
            "" => position as u64,
            _ => rest.strip_prefix(':')?.parse().ok()?,
        };
        Some((data_type, shape?, seed))
    };
    let (data_type, shape, seed) =
        parse().ok_or_else(|| format!("expected a type and a shape, as in {fill}:f16[256,448]"))?;
    let array = data_type
        .parse::<DataType>()
        .and_then(|data_type| match fill {
            "zeros" => Array::zeros(data_type, &shape),
            _ => Array::random(data_type, &shape, seed),
        });
    array.map_err(|error| error.to_string())
}

/// The file of `a.npy@64`, and what follows the `@`.
fn split_window(text: &str) -> Option<(&Path, &str)> {
    let (path, window) = text.rsplit_once('@')?;
    (path.ends_with(".npy") && !Path::new(text).exists()).then_some((Path::new(path), window))
}

fn parse_window(text: &str) -> Option<Window> {
    let mut window = Window::default();
    let Some((offset, axes, padding)) = split_list(text) else {
        window.offset = text.parse().ok()?;
        return Some(window);
    };
    let axis = |axis: &str| {
        let (size, stride) = axis.split_once(':')?;
        Some((size.parse().ok()?, stride.parse().ok()?))
    };
    window.offset = offset.parse().ok()?;
    window.axes = Some(axes.map(axis).collect::<Option<_>>()?);
    window.pads_with_nan = padding == "nan";
    (window.pads_with_nan || padding.is_empty()).then_some(window)
}

/// The three parts of `before[a, b]after`.
fn split_list(text: &str) -> Option<(&str, impl Iterator<Item = &str>, &str)> {
    let (before, rest) = text.split_once('[')?;
    let (list, after) = rest.split_once(']')?;
    Some((before, list.split_terminator(',').map(str::trim), after))
}
