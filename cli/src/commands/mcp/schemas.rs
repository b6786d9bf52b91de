//! What a client's model is told about the tools.

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use super::names::{MOST_NAMES, USUAL_NAMES};
use super::tools::{CHECK, GENERATE, NAMES, RUN, Served, Tools};

pub fn instructions(tools: &Tools) -> String {
    format!(
        "These tools know which names exist in: {}. Find them with `names` before you write code \
         for these sources, and pass what you wrote to `check` before you run or save it.",
        describe(&Vec::from_iter(&tools.sources))
    )
}

pub fn tools(tools: &Tools) -> Vec<Tool> {
    let all = Vec::from_iter(&tools.sources);
    let text = |description: &str| json!({ "type": "string", "description": description });
    let mut listed = vec![
        tool(
            GENERATE,
            "Write code from plain language with a small model, using only names that exist in the \
             source. It runs nothing, and may take seconds. The names are sure to be real, but the \
             logic may be wrong, so read the code, its confidence and its warnings.",
            &all,
            "request",
            json!({
                "request": text(
                    "What the code should do. For Python, a `def` line with its docstring."
                ),
                "place": text(
                    "Where the code belongs: the function `app/orders.py::Cart.total`, or the \
                     utility `tar`."
                ),
                "history": {
                    "type": "array",
                    "description": "For a follow-up about a database, such as \"and in Germany?\": \
                                    the earlier turns, oldest first.",
                    "items": {
                        "type": "object",
                        "properties": {
                            "request": text("What was asked."),
                            "code": text("The query that was used for it."),
                        },
                        "required": ["code"],
                    },
                },
            }),
        ),
        tool(
            CHECK,
            "Find every name in a query, a script or a module that does not exist in the source, \
             each with its line, column and the nearest real names. It runs nothing. The code \
             passes if `problems` is empty, and `warnings` say what is probably not meant.",
            &all,
            "code",
            json!({
                "code": text("The whole code, without a code fence."),
                "file": text(
                    "The path at which the code belongs, for relative imports. It is not read."
                ),
            }),
        ),
        tool(
            NAMES,
            "Search the source's tables and columns, utilities and flags, or modules and \
             definitions, by name and by description. Each comes with the names of its members.",
            &all,
            "query",
            json!({
                "query": text(
                    "A name, a part of one, or a few words. An empty one lists the top level."
                ),
                "limit": {
                    "type": "integer", "minimum": 1, "maximum": MOST_NAMES, "default": USUAL_NAMES,
                    "description": "The most names to give.",
                },
            }),
        ),
    ];
    let databases = Vec::from_iter(all.into_iter().filter(|it| it.database.is_some()));
    if !databases.is_empty() {
        let limits = &tools.engine.settings().limits;
        let description = format!(
            "Run one SELECT, read-only and for at most {} seconds, and give its columns and up to \
             {} rows. If `truncated` is true, rows or the end of a long cell were left out, so filter or aggregate.",
            limits.run_seconds, limits.run_rows
        );
        let properties = json!({ "code": text("The query, without a code fence.") });
        listed.push(tool(RUN, &description, &databases, "code", properties));
    }
    listed
}

fn tool(
    name: &'static str,
    description: &str,
    sources: &[&Served],
    required: &str,
    mut properties: Value,
) -> Tool {
    let labels = Vec::from_iter(sources.iter().map(|source| &source.label));
    properties["source"] = json!({ "type": "string", "enum": labels });
    let required = if sources.len() == 1 { vec![required] } else { vec![required, "source"] };
    let schema = Map::from_iter([
        ("type".into(), "object".into()),
        ("properties".into(), properties),
        ("required".into(), required.into()),
        ("additionalProperties".into(), false.into()),
    ]);
    // Not every client shows its model the server's instructions.
    Tool::new(name, format!("{description} Sources: {}.", describe(sources)), schema)
        .annotate(ToolAnnotations::new().read_only(true).open_world(false))
}

/// As in `sql:shop.db (sql, sqlite dialect); man: (shell)`.
fn describe(sources: &[&Served]) -> String {
    let one = |Served { label, language, dialect, .. }: &Served| match dialect {
        Some(dialect) => format!("{label} ({language}, {dialect} dialect)"),
        None => format!("{label} ({language})"),
    };
    Vec::from_iter(sources.iter().copied().map(one)).join("; ")
}
