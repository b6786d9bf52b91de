//! The macros of mdoc(7).

use libmandoc_rs::{MacroToken, MdocMacro, Node, NodeKind};

use super::Role;
use super::writer::{Writer, part};

pub fn write(node: &Node, writer: &mut Writer) {
    if writer.shared(node) {
        return;
    }
    match (node.kind, &node.macro_token) {
        (NodeKind::Block, Some(MacroToken::Mdoc(name))) => block(*name, node, writer),
        (NodeKind::Element, Some(MacroToken::Mdoc(name))) => element(*name, node, writer),
        _ => write_all(&node.children, writer),
    }
}

fn write_all(nodes: &[Node], writer: &mut Writer) {
    for (index, node) in nodes.iter().enumerate() {
        write(node, writer);
        // A lone `Fl` is the dash of the macro that follows on its line: `Fl Ar n`.
        let is_dash = node.macro_token.as_deref() == Some("Fl") && node.children.is_empty();
        let is_macro = |next: &Node| next.kind != NodeKind::Text && !next.flags.line_start;
        if is_dash && nodes.get(index + 1).is_some_and(is_macro) {
            writer.join();
        }
    }
}

fn block(name: MdocMacro, node: &Node, writer: &mut Writer) {
    let head = part(node, NodeKind::Head);
    let body = part(node, NodeKind::Body);
    match name {
        MdocMacro::Sh => {
            writer.section(|writer| write_all(head, writer));
            writer.indented(|writer| write_all(body, writer));
        }
        MdocMacro::Ss => {
            writer.heading(|writer| write_all(head, writer));
            write_all(body, writer);
        }
        MdocMacro::It => item(node, writer),
        MdocMacro::Bl | MdocMacro::Bd => writer.indented(|writer| write_all(body, writer)),
        MdocMacro::Dl | MdocMacro::D1 => writer.indented(|writer| {
            writer.label(Role::Literal, |writer| write_all(body, writer));
        }),
        MdocMacro::Nm => {
            writer.new_paragraph();
            write_all(&node.children, writer);
        }
        MdocMacro::Nd => {
            writer.word("-");
            write_all(body, writer);
        }
        MdocMacro::Bk | MdocMacro::Bf => write_all(body, writer),
        _ => enclosure(name, node, writer),
    }
}

/// In a list of columns the head is empty, and the first column is the term.
fn item(node: &Node, writer: &mut Writer) {
    let has_columns = node.children.len() > 2;
    let (term, body) =
        node.children.split_at(node.children.len().min(1 + usize::from(has_columns)));
    writer.label(Role::Term, |writer| write_all(term, writer));
    writer.indented(|writer| write_all(body, writer));
}

fn enclosure(name: MdocMacro, node: &Node, writer: &mut Writer) {
    let (open, close) = match name {
        MdocMacro::Op | MdocMacro::Oo | MdocMacro::Bq | MdocMacro::Bo => ("[", "]"),
        MdocMacro::Pq | MdocMacro::Po => ("(", ")"),
        MdocMacro::Aq | MdocMacro::Ao => ("<", ">"),
        MdocMacro::Brq | MdocMacro::Bro => ("{", "}"),
        MdocMacro::Dq | MdocMacro::Do | MdocMacro::Qq | MdocMacro::Qo => ("\"", "\""),
        MdocMacro::Sq | MdocMacro::So | MdocMacro::Ql => ("'", "'"),
        _ => return write_all(&node.children, writer),
    };
    // Punctuation around the enclosure is a child of the block too.
    for child in &node.children {
        if child.kind == NodeKind::Body {
            writer.prefix(open);
            write_all(&child.children, writer);
            writer.suffix(close);
        } else {
            write(child, writer);
        }
    }
}

fn element(name: MdocMacro, node: &Node, writer: &mut Writer) {
    let arguments = &node.children[..];
    let text = |index: usize| arguments.get(index).and_then(|node| node.text.as_deref());
    match name {
        MdocMacro::Fl => writer.word(&format!("-{}", text(0).unwrap_or_default())),
        MdocMacro::Ar | MdocMacro::Em | MdocMacro::Pa | MdocMacro::Va => {
            writer.in_font(true, |writer| write_all(arguments, writer));
        }
        MdocMacro::Xr => match (text(0), text(1)) {
            (Some(page), Some(section)) => writer.word(&format!("{page}({section})")),
            _ => write_all(arguments, writer),
        },
        MdocMacro::Ns if !node.flags.line_start => writer.join(),
        MdocMacro::Pf => writer.prefix(text(0).unwrap_or_default()),
        MdocMacro::Ap => {
            writer.suffix("'");
            writer.join();
        }
        MdocMacro::Sm => writer.set_spacing(text(0).map(|mode| mode == "on")),
        MdocMacro::Pp | MdocMacro::Lp => writer.new_paragraph(),
        MdocMacro::Es | MdocMacro::Db => {}
        _ => write_all(arguments, writer),
    }
}
