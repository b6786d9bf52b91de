//! The text that a body continues.

use namebound_entity::{ChatOptions, ChatPrompt, EntityId};

use super::header::Header;
use super::imports;
use super::members::Value;
use super::scope::Scope;
use crate::schema::{self, kind, tag};

/// How much of each part a reader is shown.
struct Lengths {
    docstring_words: usize,
    paragraphs: usize,
    /// In bytes. A longer word of the docstring is left out.
    word: usize,
    /// In bytes. A longer signature loses its annotations, and then its defaults.
    signature: usize,
    /// The same, for a listed entity.
    parameters: usize,
    summary_words: usize,
    imports: usize,
}

const PACK: Lengths = Lengths {
    docstring_words: 60,
    paragraphs: 2,
    word: 40,
    signature: 120,
    parameters: 48,
    summary_words: 8,
    imports: 0,
};

const STOCK: Lengths = Lengths {
    docstring_words: 100,
    paragraphs: 6,
    word: 40,
    signature: 240,
    parameters: 64,
    summary_words: 10,
    imports: 6,
};

/// A model that follows instructions is shown all of any docstring that a person would write.
const CHAT: Lengths =
    Lengths { docstring_words: 1000, paragraphs: 50, word: 200, signature: 1000, ..STOCK };

const SYSTEM: &str = "Complete the Python function as its docstring says. \
    Call what is already defined where it helps, and invent no names. \
    Reply with the function alone, in a code block, without comments.";

pub(super) fn for_pack(scope: &Scope, listed: &[EntityId]) -> String {
    let lines = listed.iter().map(|&id| comment(scope, id, &PACK));
    lines.chain([function(scope, &PACK)]).collect()
}

pub(super) fn for_stock(scope: &Scope, listed: &[EntityId]) -> String {
    let mut text = module_head(scope, &STOCK);
    if !listed.is_empty() {
        text += "# These are already defined, and the function below uses some of them:\n";
        text.extend(listed.iter().map(|&id| comment(scope, id, &STOCK)));
        text.push('\n');
    }
    text + &function(scope, &STOCK)
}

pub(super) fn chat(scope: &Scope, listed: &[EntityId], options: ChatOptions) -> ChatPrompt {
    let mut user = String::new();
    if !listed.is_empty() {
        user += "Already defined:\n";
        user.extend(listed.iter().map(|&id| format!("- {}\n", describe(scope, id, &CHAT))));
        user.push('\n');
    }
    user += &format!("Complete `{}`.", scope.header.name);
    let start = format!("```python\n{}{}", module_head(scope, &CHAT), function(scope, &CHAT));
    // The function is shown once, because a model reads slowly.
    if options.prefills {
        ChatPrompt::new(SYSTEM, user, start)
    } else {
        ChatPrompt::new(SYSTEM, format!("{user}\n{start}\n```"), "")
    }
}

/// The file's name and its imports from outside the project, and then a blank line.
fn module_head(scope: &Scope, lengths: &Lengths) -> String {
    let Some(module) = scope.module else { return String::new() };
    let project = &scope.project;
    let imports = schema::imports(&project.catalog, module).filter(|it| {
        let top = it.target.split('.').next().unwrap_or_default();
        it.name != "*"
            && !["", "__future__", "typing"].contains(&top)
            && project.module(Some(module), top).is_none()
    });
    let mut text = format!("# {}\n", project.file(module));
    text.extend(imports.take(lengths.imports).map(|it| match it.path {
        Some(path) => format!("import {path}\n"),
        None => imports::statement(it.target, it.name) + "\n",
    }));
    text + "\n"
}

fn comment(scope: &Scope, id: EntityId, lengths: &Lengths) -> String {
    format!("# {}\n", describe(scope, id, lengths))
}

/// `self.save(path, force=False): Writes the cart`
fn describe(scope: &Scope, id: EntityId, lengths: &Lengths) -> String {
    let project = &scope.project;
    let entity = scope.project.entity(id);
    let callable = if project.is(id, kind::CLASS) {
        project.ancestry(id).classes.iter().find_map(|&class| project.definition(class, "__init__"))
    } else {
        Some(id).filter(|_| project.is_function(id) && !entity.has_tag(tag::PROPERTY))
    };
    let parameters = callable.map_or(String::new(), |it| parameters(scope, it, lengths.parameters));
    let wait = if entity.has_tag(tag::ASYNC) { "await " } else { "" };
    let summary = summary(schema::docstring(&project.catalog, id), lengths.summary_words);
    let colon = if summary.is_empty() { "" } else { ": " };
    format!("{wait}{}{}{parameters}{colon}{summary}", owner(scope, id), entity.name)
}

/// What a body writes before the entity's name.
fn owner(scope: &Scope, id: EntityId) -> String {
    let project = &scope.project;
    let has = |owner| scope.members(owner).is_some_and(|it| it.entities.binary_search(&id).is_ok());
    let receiver = scope
        .header
        .parameters
        .first()
        .filter(|name| scope.binding(name).is_some_and(|it| it.value == Value::Receiver));
    match (receiver, project.entity(id).parent) {
        (Some(receiver), _) if has(Value::Receiver) => format!("{receiver}."),
        (Some(_), _) if has(Value::Super) => "super().".into(),
        (_, Some(parent)) if project.is(parent, kind::CLASS) => {
            format!("{}.", project.name(parent))
        }
        (_, Some(parent)) => {
            let binding =
                scope.binding(project.name(id)).filter(|it| it.value == Value::Entity(id));
            let imports =
                scope.module.into_iter().flat_map(|it| schema::imports(&project.catalog, it));
            let mut holders = imports.filter(|it| {
                project.module(scope.module, it.target).is_some_and(|it| has(Value::Entity(it)))
                    && it.name != "*"
            });
            match (binding, holders.next()) {
                (Some(binding), _) if !binding.is_missing => String::new(),
                (_, Some(import)) => format!("{}.", import.name),
                (Some(_), None) => String::new(),
                (None, None) => format!("{}.", project.name(parent)),
            }
        }
        (_, None) => String::new(),
    }
}

/// The parameters that a caller passes, in their brackets.
fn parameters(scope: &Scope, function: EntityId, most: usize) -> String {
    let project = &scope.project;
    let header = project.header(function);
    let is_bound =
        project.is(function, kind::METHOD) && !project.entity(function).has_tag(tag::STATIC_METHOD);
    let items = header.plain_parameters.get(usize::from(is_bound)..).unwrap_or_default();
    let mut room = most;
    let fitting = items.iter().take_while(|item| {
        room = room.saturating_sub(item.len() + 2);
        room > 0 && !item.contains('\n')
    });
    let mut shown: Vec<&str> = fitting.map(String::as_str).collect();
    shown.extend((shown.len() < items.len()).then_some("..."));
    format!("({})", shown.join(", "))
}

/// The start of the first sentence.
fn summary(docstring: &str, most: usize) -> String {
    let paragraph = docstring.split("\n\n").next().unwrap_or_default();
    let mut words = Vec::new();
    for word in paragraph.split_whitespace().take(most).take_while(|word| word.len() <= 40) {
        words.push(word.trim_end_matches('.'));
        if word.ends_with('.') {
            break;
        }
    }
    words.join(" ")
}

/// The request, under its class if it has one.
fn function(scope: &Scope, lengths: &Lengths) -> String {
    let project = &scope.project;
    let header = &scope.header;
    let mut text = String::new();
    let mut margin = "";
    if let Some(class) = scope.class.filter(|_| scope.is_method()) {
        let bases = schema::bases(&project.catalog, class).filter(|&base| base != "?").take(3);
        let bases = bases.collect::<Vec<_>>().join(", ");
        let bases = if bases.is_empty() { bases } else { format!("({bases})") };
        text = format!("class {}{bases}:\n", project.name(class));
        margin = "    ";
    }
    for decorator in header.decorators.iter().filter(|it| it.len() <= lengths.signature / 3) {
        text += &format!("{margin}{decorator}\n");
    }
    text += &format!("{margin}{}:", signature(header, lengths.signature));
    let docstring = shortened(&header.docstring, lengths).replace("\"\"\"", "'''");
    if !docstring.is_empty() {
        let margin = format!("\n{margin}    ");
        let lines = docstring.trim_end_matches('\\').replace('\n', &margin);
        let gap = if lines.ends_with('"') { " " } else { "" };
        text += &format!("{margin}\"\"\"{lines}{gap}\"\"\"");
    }
    text
}

fn signature(header: &Header, most: usize) -> String {
    if header.signature.len() <= most {
        return header.signature.clone();
    }
    let keyword = if header.is_async { "async def" } else { "def" };
    let mut list = header.plain_parameters.join(", ");
    if list.len() > most {
        let names = header.plain_parameters.iter().filter_map(|it| it.split('=').next());
        list = names.collect::<Vec<_>>().join(", ");
    }
    format!("{keyword} {}({list})", header.name)
}

/// The first paragraphs, each on one line.
fn shortened(docstring: &str, lengths: &Lengths) -> String {
    let mut left = lengths.docstring_words;
    let mut lines = Vec::new();
    for paragraph in docstring.split("\n\n").take(lengths.paragraphs) {
        // Rules under headings, and addresses, take many tokens and say little.
        let is_telling = |word: &&str| word.len() <= lengths.word && !word.starts_with("---");
        let words: Vec<_> = paragraph.split_whitespace().filter(is_telling).take(left).collect();
        left -= words.len();
        lines.extend((!words.is_empty()).then(|| words.join(" ")));
    }
    lines.join("\n")
}
