//! Reads a licence from a wheel's `METADATA`.

/// Words that name a permissive licence, in an SPDX expression, a classifier or free text.
const PERMISSIVE: [&str; 12] = [
    "0bsd",
    "apache",
    "apache2",
    "bsd",
    "cc0",
    "isc",
    "mit",
    "psf",
    "psfl",
    "unlicense",
    "zlib",
    "zpl",
];

/// Likewise, for names of several words.
const PERMISSIVE_PHRASES: [&str; 3] =
    ["python software foundation", "public domain", "zope public"];

/// Parts of words that rule a licence out, whatever else is named beside them.
const RESTRICTIVE: [&str; 5] = ["gpl", "gnu", "mozilla", "proprietary", "commercial"];

pub(super) struct Licence {
    pub name: String,
    pub is_permissive: bool,
}

impl Licence {
    /// Takes the first that is there: the SPDX expression, the classifiers, the `License` field.
    pub fn of(metadata: &str) -> Self {
        let values = |field: &str| -> Vec<&str> {
            let headers = metadata.lines().take_while(|line| !line.is_empty());
            let values = headers.filter_map(|line| line.strip_prefix(field));
            let names = values.filter_map(|value| value.rsplit("::").next()).map(str::trim);
            names.filter(|name| !["", "OSI Approved", "UNKNOWN"].contains(name)).collect()
        };
        let fields = ["License-Expression:", "Classifier: License ::", "License:"].map(values);
        let names = fields.iter().find(|names| !names.is_empty()).cloned().unwrap_or_default();
        let name = names.join("; ").replace('\t', " ");
        let is_permissive = !name.is_empty()
            && !fields.iter().flatten().any(|it| is_restrictive(it))
            && names.iter().all(|it| is_permissive(it));
        Self { name, is_permissive }
    }
}

/// Every licence of an expression must be permissive, even where it offers a choice.
fn is_permissive(expression: &str) -> bool {
    let expression = expression.to_lowercase();
    expression.split(" and ").flat_map(|part| part.split(" or ")).all(|name| {
        name.split(|it: char| !it.is_alphanumeric()).any(|word| PERMISSIVE.contains(&word))
            || PERMISSIVE_PHRASES.iter().any(|phrase| name.contains(phrase))
    })
}

fn is_restrictive(name: &str) -> bool {
    let name = name.to_lowercase();
    RESTRICTIVE.iter().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_case_is_permissive() {
        for (metadata, expected) in [
            ("License-Expression: MIT OR Apache-2.0", true),
            ("License-Expression: MIT AND MPL-2.0", false),
            ("License: UNKNOWN\nClassifier: License :: OSI Approved :: BSD License", true),
            ("Classifier: License :: OSI Approved\nLicense: BSD-3-Clause", true),
            ("License: LGPL\nClassifier: License :: OSI Approved :: MIT License", false),
            ("License: Copyright Jo Smith", false),
            ("Name: quiet\n\nLicense: MIT", false),
        ] {
            assert_eq!(Licence::of(metadata).is_permissive, expected, "{metadata}");
        }
    }
}
