//! The application's devices, and a language of two tokens: an action, then a device.

use std::sync::Arc;

use namebound::entity::{
    Catalog, Entity, EntitySource, Error, ErrorKind, Grammar, Keyword, Language, Mask, Options,
    Plugin, Rendered, Request, Result, Token,
};

pub const LANGUAGE: &str = "commands";

/// Each device's name, its description, and the actions that it takes.
const DEVICES: [(&str, &str, [&str; 2]); 4] = [
    ("kitchen_light", "ceiling lamp", ["on", "off"]),
    ("porch_light", "outside lamp", ["on", "off"]),
    ("kettle", "boils water", ["on", "off"]),
    ("garage_door", "gate", ["open", "close"]),
];

pub fn actions() -> Vec<Keyword> {
    let all = [("on", "on start"), ("off", "off stop"), ("open", "open"), ("close", "close shut")];
    all.into_iter().map(|(text, gloss)| Keyword::new(text, gloss)).collect()
}

pub struct House;

impl Plugin for House {
    fn name(&self) -> &str {
        "house"
    }

    fn open(&self, _: &str, _: &Options) -> Result<Box<dyn EntitySource>> {
        let mut catalog = Catalog::new(LANGUAGE);
        for (name, description, actions) in DEVICES {
            let mut device = Entity::new("device", name);
            (device.description, device.tags) =
                (description.into(), actions.map(Into::into).into());
            catalog.push(device);
        }
        Ok(Box::new(catalog))
    }

    fn language(&self) -> Option<Arc<dyn Language>> {
        Some(Arc::new(Commands { actions: actions(), devices: Vec::new() }))
    }
}

struct Commands {
    actions: Vec<Keyword>,
    devices: Vec<Entity>,
}

impl Commands {
    /// The devices that take an action.
    fn takers(&self, action: usize) -> impl Iterator<Item = usize> {
        let text = &self.actions[action].text;
        (0..self.devices.len()).filter(move |&id| self.devices[id].has_tag(text))
    }
}

impl Language for Commands {
    fn name(&self) -> &str {
        LANGUAGE
    }

    fn keywords(&self) -> &[Keyword] {
        &self.actions
    }

    fn bind(&self, catalog: &Catalog) -> Result<Box<dyn Grammar>> {
        Ok(Box::new(Self { actions: actions(), devices: catalog.entities.clone() }))
    }
}

impl Grammar for Commands {
    fn allowed(&self, _: &Request, prefix: &[Token]) -> Result<Mask> {
        Ok(match *prefix {
            [] => (0..self.actions.len()).map(Token::Keyword).collect(),
            [Token::Keyword(action)] => self.takers(action).map(Token::Entity).collect(),
            _ => [Token::End].into_iter().collect(),
        })
    }

    fn render(&self, _: &Request, tokens: &[Token]) -> Result<Rendered> {
        let [Token::Keyword(action), Token::Entity(device)] = *tokens else {
            return Err(Error::new(ErrorKind::Invalid, "a command is an action and a device"));
        };
        let action = &self.actions[action].text;
        let name = &self.devices[device].name;
        let mut rendered = Rendered::new(format!("{action}({name})"));
        rendered.entities.push(device);
        Ok(rendered)
    }

    fn check(&self, code: &str) -> Result<()> {
        let (action, name) = code.strip_suffix(')').and_then(|it| it.split_once('(')).unzip();
        let fits = |it: &Entity| name == Some(&it.name) && it.has_tag(action.unwrap_or_default());
        match self.devices.iter().any(fits) {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::Invalid, format!("no device can do {code}"))),
        }
    }
}
