//! The `device` setting.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Where models run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
pub enum DeviceChoice {
    /// Generate on the CPU, and train on a discrete GPU if one works.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// A GPU behind Vulkan, Metal or DirectX 12. Needs the Cargo feature `wgpu`.
    Wgpu,
    /// An NVIDIA GPU. Needs the Cargo feature `cuda`.
    Cuda,
}

impl DeviceChoice {
    /// Every choice, whether or not this build has it.
    pub const ALL: &[Self] = &[Self::Auto, Self::Cpu, Self::Wgpu, Self::Cuda];

    /// Its spelling in settings and flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Wgpu => "wgpu",
            Self::Cuda => "cuda",
        }
    }
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for DeviceChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|choice| choice.name().eq_ignore_ascii_case(text.trim()));
        found.copied().ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|choice| choice.name()));
            format!("the device is {text:?}, and must be one of {}", names.join(", "))
        })
    }
}

impl TryFrom<String> for DeviceChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<DeviceChoice> for String {
    fn from(choice: DeviceChoice) -> Self {
        choice.name().into()
    }
}
