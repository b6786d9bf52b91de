//! The rules that keep a model to the API while it spells a call.

use namebound_entity::{
    EntityId, Fit, Grammar, Marked, Reader, Rendered, Request, Result, TextGrammar,
};

use crate::call::{Api, Stop};
use crate::document::NUMBER;
use crate::invalid;

/// Shows a stock model the form, on an API that is not the user's.
const LESSON: &str = r#"Each request is answered by one call of a function above it.

getInvoice(number: number)  # Show an invoice
findSongs(artist: text, count: number)  # Search for songs

Request: three songs by Nina Simone
Call: findSongs(artist="Nina Simone", count=3)

Request: open invoice 207
Call: getInvoice(number=207)

"#;

impl Grammar for Api {
    fn check(&self, code: &str) -> Result<()> {
        self.read_line(code).map(drop).map_err(invalid)
    }

    fn text(&self) -> Option<&dyn TextGrammar> {
        Some(self)
    }
}

impl TextGrammar for Api {
    fn prompt(&self, request: &Request, listed: &[EntityId], reader: Reader) -> Result<String> {
        let mut prompt = String::from(if reader == Reader::Pack { "" } else { LESSON });
        let mut shown = Vec::new();
        for &id in listed {
            let operation = self.entities[id].parent.unwrap_or(id);
            if self.operations.contains_key(&operation) && !shown.contains(&operation) {
                shown.push(operation);
                prompt += &self.signature(operation);
            }
        }
        Ok(format!("{prompt}\nRequest: {}\nCall:", one_line(request.text())))
    }

    fn mark(&self, _: &Request, code: &str) -> Result<Marked> {
        let call = self.read_line(code).map_err(invalid)?;
        let mut marked = Marked::new(" ");
        marked.push_name(call.operation, &self.entities[call.operation].name);
        marked.draft.push('(');
        for (at, (id, value)) in call.arguments.iter().enumerate() {
            marked.draft += if at == 0 { "" } else { ", " };
            marked.push_name(*id, &self.entities[*id].name);
            let quote = if self.entities[*id].has_tag(NUMBER) { "" } else { "\"" };
            marked.draft += &format!("={quote}{value}{quote}");
        }
        marked.draft.push(')');
        Ok(marked)
    }

    fn names(&self, _: &Request, draft: &str) -> Result<Vec<EntityId>> {
        Ok(if let Err(Stop::Short(names)) = self.read(draft) { names } else { Vec::new() })
    }

    fn fit(&self, _: &Request, draft: &str) -> Result<Fit> {
        Ok(match self.read(draft) {
            Ok((_, length)) if length < draft.len() => Fit::Ends(length),
            Ok(_) | Err(Stop::Short(_)) => Fit::Open,
            Err(Stop::Wrong(_)) => Fit::Dead,
        })
    }

    fn finish(&self, _: &Request, draft: &str) -> Result<Rendered> {
        let call = match self.read(draft) {
            Ok((call, length)) if length == draft.len() => call,
            Err(Stop::Wrong(cause)) => return Err(invalid(cause)),
            _ => return Err(invalid("the draft is not one whole call")),
        };
        let mut rendered = Rendered::new(self.write_line(&call));
        rendered.entities.push(call.operation);
        rendered.entities.extend(call.arguments.iter().map(|&(id, _)| id));
        Ok(rendered)
    }
}

impl Api {
    fn signature(&self, operation: EntityId) -> String {
        let parameter = |&id: &EntityId| {
            let entity = &self.entities[id];
            let kind = match &entity.values[..] {
                _ if entity.has_tag(NUMBER) => "number".into(),
                [] => "text".into(),
                values => format!("\"{}\"", values.join("\" | \"")),
            };
            format!("{}: {kind}", entity.name)
        };
        let parameters = Vec::from_iter(self.operations[&operation].iter().map(parameter));
        let entity = &self.entities[operation];
        format!("{}({})  # {}\n", entity.name, parameters.join(", "), one_line(&entity.description))
    }
}

fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shop() -> Api {
        let document = serde_json::from_str(include_str!("../petshop.json")).unwrap();
        Api::new(&crate::document::catalog(&document).unwrap())
    }

    #[test]
    fn a_call_becomes_a_line_and_back() {
        let api = shop();
        let request = Request::new("any");
        for (draft, code) in [
            (" listPets()", "GET /pets"),
            (" listPets(limit=5, status=\"sold\")", "GET /pets?limit=5&status=sold"),
            (" deletePet(petId=42)", "DELETE /pets/42"),
            (
                " get_owners(city=\"Łó & limit=1\")",
                "GET /owners?city=%C5%81%C3%B3%20%26%20limit%3D1",
            ),
        ] {
            assert_eq!(api.finish(&request, draft).unwrap().code, code);
            assert_eq!(api.mark(&request, code).unwrap().draft, draft);
            for (end, _) in draft.char_indices() {
                assert_eq!(api.fit(&request, &draft[..end]), Ok(Fit::Open), "{draft} {end}");
            }
            assert_eq!(api.fit(&request, &format!("{draft}\n")), Ok(Fit::Ends(draft.len())));
        }
    }

    #[test]
    fn what_the_api_lacks_is_refused_at_once() {
        let api = shop();
        let request = Request::new("any");
        for draft in [
            " listO",
            " listPets(c",
            " listPets(status=\"l",
            " listPets(limit=1, l",
            " showPet()",
            " showPet(petId=\"",
            " showPet(petId=1,",
        ] {
            assert_eq!(api.fit(&request, draft), Ok(Fit::Dead), "{draft}");
        }
        for code in
            ["PUT /pets", "GET /pets/rex", "GET /pets?age=1", "GET /owners", "GET /pets/1/x"]
        {
            assert!(api.check(code).is_err(), "{code}");
        }
    }
}
