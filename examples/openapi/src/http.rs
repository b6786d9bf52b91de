//! The code's form: `GET /pets?status=sold&limit=5`.

use namebound_entity::EntityId;

use crate::call::{Api, Call};
use crate::document::{METHOD, PATH};

impl Api {
    pub fn write_line(&self, call: &Call) -> String {
        let mut path = self.property(call.operation, PATH).to_owned();
        let mut query = Vec::new();
        for (id, value) in &call.arguments {
            let name = &self.entities[*id].name;
            match format!("{{{name}}}") {
                slot if path.contains(&slot) => path = path.replace(&slot, &escape(value)),
                _ => query.push(format!("{}={}", escape(name), escape(value))),
            }
        }
        let mark = if query.is_empty() { "" } else { "?" };
        format!("{} {path}{mark}{}", self.property(call.operation, METHOD), query.join("&"))
    }

    pub fn read_line(&self, line: &str) -> Result<Call, String> {
        let (method, target) = line.split_once(' ').ok_or("write it as METHOD /path")?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let routes = self.operations.keys().filter(|&&id| self.property(id, METHOD) == method);
        // `/pets/mine` wins over `/pets/{id}`.
        let (operation, mut pairs) = routes
            .filter_map(|&id| Some((id, slots(self.property(id, PATH), path)?)))
            .min_by_key(|(_, pairs)| pairs.len())
            .ok_or_else(|| format!("the API has no {method} {path}"))?;
        pairs.extend(query.split_terminator('&').map(|it| it.split_once('=').unwrap_or((it, ""))));
        let mut call = Call { operation, arguments: Vec::new() };
        for (name, value) in pairs {
            let name = unescape(name)?;
            let value = unescape(value)?;
            let id = self.unused(&call).into_iter().find(|&id| self.entities[id].name == name);
            call.arguments
                .push((id.ok_or_else(|| format!("the API has no {name:?} here"))?, value));
        }
        self.complete(&call)?;
        Ok(call)
    }

    fn property(&self, operation: EntityId, name: &str) -> &str {
        self.entities[operation].properties.get(name).map_or("", String::as_str)
    }
}

/// What stands in each `{slot}` of the template, if the path fits it.
fn slots<'a>(template: &'a str, path: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let mut pairs = Vec::new();
    for (wanted, found) in template.split('/').zip(path.split('/')) {
        match wanted
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            Some((before, (name, after))) => {
                pairs.push((name, found.strip_prefix(before)?.strip_suffix(after)?));
            }
            None if wanted == found => {}
            None => return None,
        }
    }
    (template.matches('/').count() == path.matches('/').count()).then_some(pairs)
}

/// A value must stay a value, whatever it holds.
fn escape(text: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(byte).collect()
}

fn unescape(text: &str) -> Result<String, String> {
    let malformed = || format!("{text:?} is not escaped as a URL is");
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).ok_or_else(malformed)?;
        bytes.push(u8::from_str_radix(digits, 16).map_err(|_| malformed())?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).map_err(|_| malformed())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slot_may_be_part_of_a_segment() {
        assert_eq!(super::slots("/reports/{id}.pdf", "/reports/42.pdf"), Some(vec![("id", "42")]));
        assert_eq!(super::slots("/reports/{id}.pdf", "/reports/42.csv"), None);
    }
}
